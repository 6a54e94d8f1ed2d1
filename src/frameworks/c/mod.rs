//! The frameworks for C and C++. Each test file is linked as a program of its own.

mod catch2;
mod googletest;
mod includes;
mod link;
mod macros;
mod own_build;
mod unity;

pub use catch2::Catch2;
pub use googletest::GoogleTest;
pub use own_build::give_way_to_test_main;
pub use unity::Unity;
