//! Confines and ends process trees.

/// Does the work of a helper process, if this process was started as one.
pub fn helper() -> Option<std::process::ExitCode> {
    None
}
