//! The marking page's fixed markup, which its scripts fill in.

use std::sync::LazyLock;

use maud::{Markup, html};

use super::Settings;
use crate::report::html::page::{BASE_STYLE, EVIDENCE_STYLE, Frame, MEDIA_SCRIPT};

/// They share one scope, in this order.
const SCRIPTS: [&str; 7] = [
    MEDIA_SCRIPT,
    include_str!("assets/session.js"),
    include_str!("assets/elements.js"),
    include_str!("assets/answers.js"),
    include_str!("assets/causes.js"),
    include_str!("assets/pairs.js"),
    include_str!("assets/main.js"),
];

const KEYS: [(&str, &str); 15] = [
    ("Enter", "Save the mark and move on"),
    ("j k", "Next and previous"),
    ("n", "Next answer that waits"),
    ("] [", "Next and previous item"),
    ("↓ ↑", "Scroll the answer; also Page Down and Page Up"),
    ("f z", "Fill in full marks, or the lowest"),
    ("c m", "Go to the comment, or to the mark"),
    ("r 1…9", "Reuse a comment, with its mark"),
    ("y d", "Confirm or dismiss a pair"),
    ("p", "Next matching part of a pair"),
    ("u", "Undo"),
    ("v", "Next view"),
    ("h", "Hide or show names"),
    ("Esc", "Leave the comment"),
    ("?", "These keys"),
];

static FRAME: LazyLock<Frame> = LazyLock::new(|| {
    let styles = [BASE_STYLE, EVIDENCE_STYLE, include_str!("assets/review.css")];
    Frame::new(&styles, &SCRIPTS, "img-src 'self' data:; media-src 'self'; connect-src 'self'")
});

pub fn page(title: &str, settings: &Settings) -> String {
    let body = html! {
        header #top {
            h1 { (title) }
            nav aria-label="Views" {
                button type="button" data-view="answers" { "Answers" }
                button type="button" data-view="causes" { "Causes" }
                button type="button" data-view="pairs" { "Similarity" }
            }
            span.quiet { "Marking as " (settings.by) }
            label { input #hide-names type="checkbox" checked[settings.hide_names]; " Hide names" }
            button #undo type="button" disabled { "Undo " kbd { "u" } }
            button #show-keys type="button" { "Keys " kbd { "?" } }
        }
        p #alarm .bad role="alert" hidden {}
        main { (answers()) (causes()) (pairs()) }
        p #news role="status" {}
        (keys())
    };
    FRAME.around(&format!("Marking: {title}"), &body)
}

fn answers() -> Markup {
    html! {
        div #answers .view hidden {
            div.side {
                div.controls {
                    select #item aria-label="Item" {}
                    select #filter aria-label="Which students" {
                        option value="all" { "All students" }
                        option value="waiting" { "Waiting for a person" }
                        option value="lost" { "Less than full marks" }
                        option value="marked" { "Marked by a person" }
                    }
                    progress #progress .good aria-labelledby="progress-words" {}
                    small #progress-words {}
                }
                nav #queue .list aria-label="Students" {}
            }
            section #answer .pane tabindex="0" aria-labelledby="who" {
                p #question .eyebrow {}
                header { h2 #who aria-live="polite" {} span #standing {} }
                div #evidence {}
                div #files {}
            }
            section.aside aria-label="Mark and reference" {
                form #marking {
                    (fields("mark", "Comment"))
                    div.buttons {
                        button.primary type="submit" { "Save and next " kbd { "Enter" } }
                        button #withdraw type="button" { "Withdraw" }
                    }
                }
                div.pane tabindex="0" {
                    div #comments-part { h3 { "Comments used so far" } div #comments .list {} }
                    div #points-part { h3 { "Marking points" } ul #points {} }
                    div #reference-part { h3 { "Reference" } div #reference {} }
                }
            }
        }
    }
}

fn causes() -> Markup {
    html! {
        div #causes .view hidden {
            div.side { nav #groups .list aria-label="Groups" {} }
            section.pane tabindex="0" aria-labelledby="cause" {
                header { h2 #cause {} }
                p #example-of .eyebrow {}
                div #example {}
            }
            section #group .aside aria-label="Ruling" {
                form #ruling {
                    (fields("ruling", "Reason"))
                    div.buttons { button #rule .primary type="submit" {} }
                }
                div #members .pane role="group" aria-label="Students that the ruling covers" {}
            }
        }
    }
}

/// A mark and its comment, with ids that start with `name`.
fn fields(name: &str, comment: &str) -> Markup {
    html! {
        label {
            "Mark " small id={ (name) "-scale" } {}
            input id={ (name) "-value" } name="marks" autocomplete="off";
        }
        label {
            (comment) " " small { "the student will read it" }
            textarea id={ (name) "-comment" } name="comment" rows="2" {}
        }
        p.problem role="alert" {}
    }
}

fn pairs() -> Markup {
    html! {
        div #pairs .view hidden {
            div.side { nav #pair-list .list aria-label="Pairs" {} }
            p #no-pairs .pane {
                "No pairs to show. To compare the class, run "
                code { "markwell similarity ID SUBMISSIONS --out DIR" } " on this results folder."
            }
            section #pair aria-label="A pair side by side" {
                form #verdict {
                    p #pair-words {}
                    div.buttons {
                        input name="comment" placeholder="Comment" aria-label="Comment" autocomplete="off";
                        button #confirm type="button" { "Confirm copying " kbd { "y" } }
                        button #dismiss type="button" { "Dismiss " kbd { "d" } }
                        button #reopen type="button" { "Undo the ruling" }
                        button #next-part type="button" { "Next match " kbd { "p" } }
                    }
                    p.problem role="alert" {}
                    ol #pair-history .quiet {}
                }
                @for side in ["left", "right"] {
                    section.pane id=(side) tabindex="0" { header { h2 {} } div {} }
                }
            }
        }
    }
}

fn keys() -> Markup {
    html! {
        dialog #keys .card aria-label="Keys" {
            h2 { "Keys" }
            dl {
                @for (keys, words) in KEYS {
                    dt { @for key in keys.split(' ') { kbd { (key) } " " } }
                    dd { (words) }
                }
            }
            button #close-keys type="button" { "Close" }
        }
    }
}
