//! A compiler that stays up between builds, as a language describes it.

use super::command::Args;
use crate::model::{Blob, Files};

/// Compiles these files with these arguments. With `None`, the build has to run cold.
pub type RunWarm<'a> = &'a dyn Fn(&WarmCompiler, &Files, &[String]) -> Option<Compiled>;

/// It builds for every student, so it must run none of their code and keep nothing of a build.
pub struct WarmCompiler {
    /// The path of `script` is added as the last argument.
    pub command: Args,
    /// The name and the source of the program that answers requests.
    pub script: (&'static str, Blob),
}

/// The result of one request.
pub struct Compiled {
    pub status: u32,
    pub output: Vec<u8>,
    /// All files of the working folder, if the status is 0.
    pub files: Files,
}
