//! Reads the text of a PDF in a helper process, since the parser may panic, loop or
//! decompress endlessly on a bad file.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use super::error::{DocumentError, MAX_TEXT_BYTES};

/// The argument that makes this executable the helper process.
const FLAG: &str = "--read-pdf";
/// The only time limit on systems with no CPU limit, and a fallback on the others.
const WALL_TIME: Duration = Duration::from_secs(60);

pub fn text(bytes: &[u8]) -> Result<String, DocumentError> {
    let text = run_helper(bytes).map_err(|error| DocumentError::PdfReader(error.to_string()))?;
    let text = text.ok_or(DocumentError::UnreadablePdf)?;
    if text.trim().is_empty() { Err(DocumentError::Scan) } else { Ok(text) }
}

/// `None` if the helper failed. Files are used instead of pipes, so that neither side can block.
fn run_helper(bytes: &[u8]) -> io::Result<Option<String>> {
    let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(bytes)?;
    input.rewind()?;
    let mut command = Command::new(std::env::current_exe()?);
    let mut child =
        command.arg(FLAG).stdin(input).stdout(output.try_clone()?).stderr(Stdio::null()).spawn()?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > WALL_TIME {
            child.kill()?;
        }
        let pause = started.elapsed() / 8;
        std::thread::sleep(pause.clamp(Duration::from_millis(1), Duration::from_millis(100)));
    };
    let mut text = Vec::new();
    output.rewind()?;
    output.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut text)?;
    Ok(status.success().then(|| String::from_utf8_lossy(&text).into_owned()))
}

/// Runs as the helper, if this process was started as one.
pub fn helper() -> Option<ExitCode> {
    std::env::args_os().nth(1).filter(|first| first == FLAG)?;
    #[cfg(unix)]
    limit_self();
    let mut bytes = Vec::new();
    let read = io::stdin().read_to_end(&mut bytes).ok();
    let text = read.and_then(|_| pdf_extract::extract_text_from_mem(&bytes).ok());
    let written = text.and_then(|text| io::stdout().write_all(text.as_bytes()).ok());
    Some(if written.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(unix)]
fn limit_self() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let limits = [
        (Resource::Cpu, 10),
        (Resource::Data, 1 << 30),
        (Resource::Fsize, 64 << 20),
        (Resource::Core, 0),
    ];
    for (resource, limit) in limits {
        // It fails only if a lower limit is already set.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}
