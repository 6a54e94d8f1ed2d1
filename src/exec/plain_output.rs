//! Takes out of a program's output what differs between cells and between systems.

use std::path::MAIN_SEPARATOR;

use super::{Answer, Partner};
use crate::sandbox::Sandbox;

/// Messages read the same whichever cell they came from.
pub fn without_paths(message: Vec<u8>, cell: &dyn Sandbox) -> Vec<u8> {
    if message.is_empty() {
        return message;
    }
    let work = format!("{}{MAIN_SEPARATOR}", cell.work().inside.display());
    let message = replace(&message, work.as_bytes(), b"");
    let message = replace(&message, cell.temp().inside.as_os_str().as_encoded_bytes(), b"/tmp");
    // The JVM under Jython announces the options that it was given.
    let announcement = |line: &&[u8]| line.starts_with(b"Picked up JAVA_TOOL_OPTIONS");
    let lines = message.split_inclusive(|&byte| byte == b'\n').skip_while(announcement);
    plain_line_ends(lines.flatten().copied().collect())
}

/// Undoes Windows' translation of `\n` to `\r\n`.
pub fn plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    if cfg!(windows) { replace(&bytes, b"\r\n", b"\n") } else { bytes }
}

pub struct PlainLineEnds<'a>(pub &'a mut dyn Partner);

impl Partner for PlainLineEnds<'_> {
    fn answer(&mut self, stdout: &[u8], reply: &[u8]) -> Answer {
        self.0.answer(&plain_line_ends(stdout.to_vec()), reply)
    }
}

fn replace(mut bytes: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(bytes.len());
    while let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
        result.extend_from_slice(&bytes[..at]);
        result.extend_from_slice(to);
        bytes = &bytes[at + from.len()..];
    }
    result.extend_from_slice(bytes);
    result
}
