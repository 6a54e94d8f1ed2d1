//! Reads the YAML of other graders, within limits.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{ScanError, Yaml, YamlLoader};

const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 16;

pub struct YamlError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
    pub help: &'static str,
}

impl From<ScanError> for YamlError {
    fn from(error: ScanError) -> Self {
        let (line, message) = (error.marker().line(), error.info().to_owned());
        Self { line, message, help: "fix the YAML here" }
    }
}

/// The first document, or null if there is none.
pub fn load(text: &str) -> Result<Yaml, YamlError> {
    // The loader expands aliases and is recursive, so limit both before it runs.
    let (mut parser, mut depth, mut aliases) = (Parser::new_from_str(text), 0, 0);
    loop {
        let (event, marker) = parser.next_token()?;
        match event {
            Event::StreamEnd => break,
            Event::Alias(_) => aliases += 1,
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            _ => {}
        }
        if depth > MAX_DEPTH || aliases > MAX_ALIASES {
            let message = "the YAML has too many aliases, or is nested too deeply".to_owned();
            return Err(YamlError {
                line: marker.line(),
                message,
                help: "write the values out in full",
            });
        }
    }
    Ok(YamlLoader::load_from_str(text)?.into_iter().next().unwrap_or(Yaml::Null))
}

/// A scalar as text.
pub fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// A boolean, in any of the spellings of YAML 1.1, which Python's tools read.
pub fn flag(value: &Yaml) -> Option<bool> {
    match &*scalar(value)?.to_lowercase() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
