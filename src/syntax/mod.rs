//! Reads source code without running it: syntax trees, and the facts and tokens in them.
//!
//! Nothing here recurses over a tree, so no depth of nesting can overflow the stack.

pub mod blank;
mod braces;
pub mod cells;
mod comment_runs;
mod comments;
mod construct;
pub mod declarations;
mod grammar;
pub mod measure;
pub mod mutations;
pub mod names;
pub mod outline;
pub mod patterns;
pub mod project;
mod python;
pub mod statements;
pub mod titles;
pub mod tokens;
mod tree;
pub mod work;

pub use comments::{Comment, Follows, comments};
pub use construct::Construct;
pub use grammar::{Grammar, OTHER_SOURCE};
pub use tree::{MAX_BYTES, ParseError, Tree};
