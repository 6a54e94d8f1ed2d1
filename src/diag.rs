//! An error in a user's input, with its location and a suggested fix.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::model::text::sentence;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Bad input. The command line prints it and exits with status 2.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    help: String,
    file: Option<String>,
    /// The file's text, and the bytes to point at.
    snippet: Option<(String, Range<usize>)>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self(Box::new(Details { message, help, file: None, snippet: None }))
    }

    pub fn unreadable(path: &Path, error: impl fmt::Display) -> Self {
        Self::new(format!("can't be read: {error}"), "check the path and its permissions")
            .in_file(path.display())
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = help.into();
        self
    }

    /// Names the file that has the error.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file = Some(file.to_string());
        self
    }

    /// Names the file, and the bytes of its `text` to point at.
    pub fn at(mut self, file: impl fmt::Display, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end));
        self.0.snippet = Some((text.to_owned(), start..end));
        self.in_file(file)
    }

    /// The message and the fix as two sentences, for a web page.
    pub fn sentences(&self) -> String {
        let Details { message, help, file, .. } = &*self.0;
        let place = file.as_ref().map(|file| format!("In {file}: ")).unwrap_or_default();
        format!("{} {}", sentence(&(place + message)), sentence(help))
    }

    /// The whole report, with colour codes if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let Details { message, help, file, snippet } = &*self.0;
        let group = match (file, snippet) {
            (Some(file), Some((text, span))) => {
                let annotation = AnnotationKind::Primary.span(span.clone());
                let snippet = Snippet::source(text).path(file).annotation(annotation);
                Level::ERROR.primary_title(message).element(snippet)
            }
            (Some(file), None) => {
                Group::with_title(Level::ERROR.primary_title(format!("{file}: {message}")))
            }
            (None, _) => Group::with_title(Level::ERROR.primary_title(message)),
        };
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.element(Level::HELP.message(help))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// The help for an unknown `word`: the most similar `known` word, or else a list of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let similarity = |other: &str| {
        let (word, other) = (word.to_lowercase(), other.to_lowercase());
        let typo = strsim::normalized_damerau_levenshtein(&word, &other);
        if typo >= 0.6 { 1.0 + typo } else { strsim::jaro_winkler(&word, &other) }
    };
    let nearest = known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    match nearest {
        Some(other) if similarity(other) >= 0.85 => format!("did you mean `{other}`?"),
        Some(_) if known.len() > 60 => {
            format!("examples of valid values: {}", known[..10].join(", "))
        }
        Some(_) => format!("use one of: {}", known.join(", ")),
        None => "none is defined yet".to_owned(),
    }
}
