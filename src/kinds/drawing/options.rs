//! What a comparison may leave out.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

/// A property of a drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    /// The colours of lines, fills, text and the background.
    #[serde(alias = "colour")]
    Color,
    /// Where the whole drawing is in the window.
    Position,
    /// The width of the pen.
    Width,
    /// What `begin_fill` and `end_fill` paint.
    Fills,
    /// What `write` shows.
    Text,
    /// The colour of the window.
    Background,
}

pub type Ignored = BTreeSet<Aspect>;
