//! The Python code that runs in the sandbox, and the wire format for talking to it.

mod bundle;
pub mod prompts;
pub mod value;
pub mod wire;

pub use bundle::{SYNTAX_CHECK, driver, file, host_scripts, identity, syntax_check};
pub use value::Value;
