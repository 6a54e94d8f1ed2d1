//! The frame of every page: its head, its inline style and script, and the policy on them.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

/// Colours, type, tables and buttons.
pub const BASE_STYLE: &str = include_str!("assets/base.css");
/// Items, cases, differences and transcripts.
pub const EVIDENCE_STYLE: &str = include_str!("assets/evidence.css");
/// Puts pictures and sounds in their places.
pub const MEDIA_SCRIPT: &str = include_str!("assets/media.js");
/// Leads from an item to its cases.
pub const JUMP_SCRIPT: &str = include_str!("assets/jump.js");

/// What pages of one kind have in common.
pub struct Frame {
    style: String,
    script: String,
    policy: String,
}

impl Frame {
    /// `sources` is where pictures, sounds and requests may come from, in the policy's words.
    pub fn new(styles: &[&str], scripts: &[&str], sources: &str) -> Self {
        // A browser hashes the text after it has made every line end a line feed.
        let [style, script] = [styles, scripts].map(|parts| parts.join("\n").replace('\r', ""));
        let scripting = if script.is_empty() { "'none'".to_owned() } else { hash(&script) };
        let policy = format!(
            "default-src 'none'; style-src {}; script-src {scripting}; {sources}; \
             base-uri 'none'; form-action 'none'",
            hash(&style)
        );
        Self { style, script, policy }
    }

    pub fn around(&self, title: &str, body: &Markup) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(self.policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="referrer" content="no-referrer";
                    title { (title) }
                    link rel="icon" href="data:,";
                    style { (PreEscaped(&self.style)) }
                }
                body {
                    (body)
                    @if !self.script.is_empty() {
                        script type="module" { (PreEscaped(&self.script)) }
                    }
                }
            }
        };
        page.into_string()
    }
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
