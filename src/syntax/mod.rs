//! Reads source code without running it: trees, and the facts and tokens drawn from them.
//!
//! Nothing here recurses over a tree, so no depth of nesting can overflow the stack.

mod braces;
mod comment_runs;
mod comments;
pub mod measure;
pub mod names;
pub mod outline;
pub mod project;
mod python;
pub mod tokens;
mod tree;
pub mod work;

pub use comments::comments;
pub use tree::{MAX_BYTES, Tree};
