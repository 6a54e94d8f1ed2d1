//! The pictures that were pasted into a text cell: as attachments by Jupyter, or inline by Colab.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::{Regex, regex};
use serde_json::Value as Json;

use super::file::{Cell, CellKind};
use crate::model::media_type;

fn inline_picture() -> &'static Regex {
    regex!(r"data:image/[\w+.-]+;base64,([A-Za-z0-9+/=]+)")
}

impl Cell {
    /// The source, line for line, without the data of a text cell's inline pictures.
    pub fn text(&self) -> Cow<'_, str> {
        match self.kind {
            CellKind::Code => Cow::Borrowed(&self.source),
            _ => inline_picture().replace_all(&self.source, "…"),
        }
    }

    /// Each picture with its media type. The bytes decide whether a picture is safe to show.
    pub fn pictures(&self) -> Vec<(&'static str, Vec<u8>)> {
        if self.kind == CellKind::Code {
            return Vec::new();
        }
        let text = |data: &Json| match data {
            Json::Array(lines) => lines.iter().filter_map(Json::as_str).collect(),
            _ => data.as_str().unwrap_or_default().to_owned(),
        };
        let picture = |data: String| {
            let bytes = BASE64_STANDARD.decode(data.replace(char::is_whitespace, "")).ok()?;
            Some((media_type(&bytes).filter(|it| it.starts_with("image/"))?, bytes))
        };
        let attached =
            values(&self.attachments).filter_map(|it| values(it).map(text).find_map(picture));
        let inline = inline_picture().captures_iter(&self.source).map(|it| it[1].to_owned());
        attached.chain(inline.filter_map(picture)).collect()
    }
}

fn values(object: &Json) -> impl Iterator<Item = &Json> {
    object.as_object().into_iter().flat_map(|object| object.values())
}
