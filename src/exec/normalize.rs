//! Removes from a program's output what differs between sandboxes and between systems.

use std::path::MAIN_SEPARATOR;

use crate::languages::STARTUP_NOTICE;
use crate::sandbox::{Answer, Partner, Sandbox};

/// Makes a message the same in every sandbox.
pub fn without_paths(message: Vec<u8>, sandbox: &dyn Sandbox) -> Vec<u8> {
    if message.is_empty() {
        return message;
    }
    let work = format!("{}{MAIN_SEPARATOR}", sandbox.work().inside.display());
    let message = replace(&message, work.as_bytes(), b"");
    let message = replace(&message, sandbox.temp().inside.as_os_str().as_encoded_bytes(), b"/tmp");
    let lines = message.split_inclusive(|&byte| byte == b'\n');
    let lines = lines.skip_while(|line| line.starts_with(STARTUP_NOTICE));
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
