//! Reads the text of what students write in editors and word processors.

/// Does the work of a helper process, if this process was started as one.
pub fn helper() -> Option<std::process::ExitCode> {
    None
}

/// The text of a document, or why it can't be read.
pub fn text(_name: &str, bytes: &[u8]) -> Result<String, String> {
    let text = crate::encoding::guess(bytes);
    if text.contains('\0') {
        return Err("it is not a text file".to_owned());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
