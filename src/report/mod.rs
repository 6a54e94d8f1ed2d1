//! Shows results. It computes no mark.

pub mod html;
