//! Dialogue cases, the headless JES, and the assignment that is built on them.

mod documents;
mod examine;
mod jes;
mod menus;
mod rps;
mod rules;
mod toolkit;
mod wording;
