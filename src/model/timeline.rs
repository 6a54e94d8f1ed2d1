//! What happened in a dialogue, in order.

use serde::{Deserialize, Serialize};

pub type Timeline = Vec<Event>;

/// One step of a dialogue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Event {
    /// The program printed this.
    Text { text: String },
    /// The program waited for input. `text` is the prompt given to the call that `via` names.
    Prompt { text: String, via: String },
    /// What was typed, and the id of the rule that chose it.
    Answer { text: String, rule: Option<String> },
    /// A picture was shown.
    Picture {
        /// The key in the submission's files; `None` for a blank canvas or a missing file.
        file: Option<String>,
        /// The name that the program asked for.
        name: Option<String>,
        /// The text drawn on it by then.
        captions: Vec<String>,
        /// Equal for pictures that look the same.
        identity: String,
    },
    /// A sound was played; the fields are those of a picture.
    Sound { file: Option<String>, name: Option<String>, identity: String },
    /// The program asked for a file that was not submitted.
    Missing { name: String },
    /// A note from Markwell: the entry point that was called, a crash, lines left out.
    Note { text: String },
}
