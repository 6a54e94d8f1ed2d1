//! Reads the text of what students write in editors and word processors.

/// Does the work of a helper process, if this process was started as one.
pub fn helper() -> Option<std::process::ExitCode> {
    None
}
