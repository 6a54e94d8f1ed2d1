//! Reads source code without running it: trees, and the facts and tokens drawn from them.
//!
//! Nothing here recurses over a tree, so no depth of nesting can overflow the stack.

mod comments;
mod tree;

pub use comments::{Comment, comments};
pub use tree::Tree;
