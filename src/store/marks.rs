//! The marks that people gave.
