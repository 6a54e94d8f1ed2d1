//! The template of every page: its head, inline style and script, and Content-Security-Policy.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

const COMMON_STYLES: [&str; 2] =
    [include_str!("assets/base.css"), include_str!("assets/evidence.css")];
const COMMON_SCRIPT: &str = include_str!("assets/evidence.js");

pub struct Template {
    style: String,
    script: String,
    policy: String,
}

impl Template {
    /// `sources` holds the policy's directives for pictures, sounds and requests.
    pub fn new(styles: &[&str], scripts: &[&str], sources: &str) -> Self {
        let parts = [[&COMMON_STYLES, styles].concat(), [&[COMMON_SCRIPT], scripts].concat()];
        // A browser hashes the text after converting all line ends to line feeds.
        let [style, script] = parts.map(|parts| parts.join("\n").replace('\r', ""));
        let hashes = format!("style-src {}; script-src {}", hash(&style), hash(&script));
        let policy =
            format!("default-src 'none'; {hashes}; {sources}; base-uri 'none'; form-action 'none'");
        Self { style, script, policy }
    }

    pub fn render(&self, title: &str, body: &Markup) -> String {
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
                body { (body) script type="module" { (PreEscaped(&self.script)) } }
            }
        };
        page.into_string()
    }
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
