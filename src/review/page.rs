//! The marking page's fixed markup, which its scripts fill in.

use std::sync::LazyLock;

use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse};
use maud::{Markup, html};

use super::api::{Params, Reply, Session};
use crate::model::Digest;
use crate::report::html::template::Template;

/// The scripts share one scope, and run in this order.
const SCRIPTS: [&str; 12] = [
    include_str!("assets/session.js"),
    include_str!("assets/elements.js"),
    include_str!("assets/drafts.js"),
    include_str!("assets/changes.js"),
    include_str!("assets/form.js"),
    include_str!("assets/deductions.js"),
    include_str!("assets/lines.js"),
    include_str!("assets/answers.js"),
    include_str!("assets/causes.js"),
    include_str!("assets/pairs.js"),
    include_str!("assets/keyboard.js"),
    include_str!("assets/main.js"),
];

const STYLES: [&str; 2] = [include_str!("assets/review.css"), include_str!("assets/narrow.css")];

const KEYS: [(&str, &str); 19] = [
    ("0…9", "Start typing a mark"),
    ("Enter", "Save the mark and move on. In a comment, start a new line"),
    ("Ctrl+Enter", "Save from a comment or a dialog"),
    ("Esc", "Leave a field, so that the keys below work"),
    ("j k", "Next and previous"),
    ("n", "Next answer that needs manual review"),
    ("] [", "Next and previous item"),
    ("↓ ↑", "Scroll the answer; also Page Down and Page Up"),
    ("d 1…9", "Apply or remove a deduction"),
    ("r 1…9", "Reuse a comment, with its mark"),
    ("p", "Next matching part of a pair"),
    ("Ctrl+Z Ctrl+Y", "Undo and redo"),
    ("Alt+F Alt+Z", "Fill in the highest or the lowest mark"),
    ("Alt+M Alt+C", "Go to the mark, or to the comment"),
    ("Alt+L", "Comment on a line"),
    ("Alt+D", "New deduction. In Similarity, dismiss the pair"),
    ("Alt+Y", "Confirm copying in a pair (asks first)"),
    ("Alt+V Alt+H", "Next view; hide or show names"),
    ("?", "Show these keys"),
];

static TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    Template::new(&STYLES, &SCRIPTS, "img-src 'self' data:; media-src 'self'; connect-src 'self'")
});

/// Every element with `data-personal` is emptied when names are hidden or shown.
pub fn page(session: &Session, _: Params) -> Reply {
    let (title, settings) = (session.class()?.rubric().title.clone(), &session.settings);
    let dir = std::path::absolute(settings.dir.path()).unwrap_or_default();
    let scope = Digest::of_value(&(dir.to_string_lossy(), &settings.by));
    let body = html! {
        header #top .row {
            h1 { (title) }
            nav.row aria-label="Views" {
                button type="button" data-view="answers" { "Answers" }
                button type="button" data-view="causes" { "Causes" }
                button type="button" data-view="pairs" { "Similarity" }
            }
            span.quiet { "Marking as " (settings.by) }
            label {
                input #hide-names type="checkbox" autocomplete="off" checked[settings.hide_names];
                " Hide names"
            }
            button #undo type="button" disabled { "Undo " kbd { "Ctrl+Z" } }
            button #redo type="button" disabled { "Redo" }
            button #show-keys type="button" { "Keys " kbd { "?" } }
        }
        p #alert .notice.bad role="alert" hidden {}
        main data-scope=(scope) { (answers()) (causes()) (pairs()) }
        div #status role="status" { p #message {} ul #changes tabindex="0" {} }
        (deduction()) (penalty()) (keys())
    };
    let page = TEMPLATE.render(&format!("Marking: {title}"), &body);
    Ok(([(CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(page)).into_response())
}

fn answers() -> Markup {
    html! {
        div #answers .view hidden {
            div.side {
                div.controls {
                    select #item aria-label="Item" {}
                    select #filter aria-label="Which students" autocomplete="off" {
                        option value="all" { "All students" }
                        option value="waiting" { "Needs manual review" }
                        option value="lost" { "Less than full marks" }
                        option value="marked" { "Marked manually" }
                        option value="unsaved" { "With unsaved changes" }
                    }
                    progress #progress .good aria-labelledby="progress-text" {}
                    small #progress-text {}
                }
                nav #queue .list aria-label="Students" data-personal {}
            }
            section #answer .pane tabindex="0" aria-labelledby="who" {
                p #question .overline {}
                header.row { h2 #who aria-live="polite" data-personal {} span #score {} }
                div #evidence data-personal {}
                div #old-comments data-personal {}
                div #files data-personal {}
            }
            section.aside aria-label="Mark and reference" {
                form #marking {
                    p #changed-notice .notice hidden { span {} button type="button" { "Show it" } }
                    (fields("mark", "Comment"))
                    div.row {
                        button.primary type="submit" { "Save and next " kbd { "Enter" } }
                        button #withdraw type="button" { "Withdraw" }
                        (draft_notice("mark"))
                    }
                }
                div #points-part tabindex="0" { h3 { "Marking points" } ul #points {} }
                div.pane tabindex="0" {
                    div #deductions-part {
                        h3 { "Deductions" }
                        div #deductions {}
                        p #adjustment .quiet hidden {}
                        button #add-deduction type="button" { "New deduction" }
                    }
                    div #comments-part hidden { h3 { "Comments used so far" } div #comments .list {} }
                    div #reference-part { h3 { "Reference" } div #reference {} }
                }
            }
        }
    }
}

fn causes() -> Markup {
    html! {
        div #causes .view hidden {
            div.side { nav #groups .list aria-label="Groups" data-personal {} }
            section #example-pane .pane tabindex="0" aria-labelledby="cause" {
                header.row { h2 #cause data-personal {} }
                p #example-of .overline data-personal {}
                div #example data-personal {}
            }
            section #group .aside aria-label="Mark for the group" {
                form #group-form {
                    (fields("group", "Reason"))
                    div.row { button #apply .primary type="submit" {} (draft_notice("group")) }
                }
                div.pane {
                    div #group-marks-part { h3 { "Manual marks in this group" } div #group-marks data-personal {} }
                    h3 { "Students" }
                    div #members role="group" aria-label="Students who get this mark" data-personal {}
                }
            }
        }
    }
}

/// A mark and its comment, with ids that start with `name`.
fn fields(name: &str, comment: &str) -> Markup {
    html! {
        label.mark {
            span { "Mark " small id={ (name) "-scale" } {} }
            input id={ (name) "-value" } name="marks" autocomplete="off";
        }
        label {
            (comment) " " small { "the student will read it; Ctrl+Enter saves" }
            textarea id={ (name) "-comment" } name="comment" rows="2" autocomplete="off" {}
        }
        p.error role="alert" {}
    }
}

fn draft_notice(name: &str) -> Markup {
    html! {
        span.draft id={ (name) "-draft" } hidden {
            span.badge.unsaved { "unsaved" } " " button type="button" { "Discard" }
        }
    }
}

fn pairs() -> Markup {
    html! {
        div #pairs .view hidden {
            div.side { nav #pair-list .list aria-label="Pairs" data-personal {} }
            p #no-pairs .pane {
                "No pairs to show. To compare the class, run "
                code { "markwell similarity ID SUBMISSIONS --out DIR" } " on this results folder."
            }
            section #pair aria-label="A pair side by side" {
                form #pair-form {
                    p #pair-text {}
                    div.row {
                        textarea #pair-comment name="comment" rows="1" placeholder="Comment"
                            aria-label="Comment" autocomplete="off" {}
                        button #save-comment type="submit" { "Save comment" }
                    }
                    div.row {
                        button #confirm .danger type="button" { "Confirm copying…" }
                        button #dismiss type="button" { "Dismiss" }
                        button #reopen type="button" { "Withdraw the decision" }
                        button #next-part type="button" { "Next match " kbd { "p" } }
                    }
                    p.error role="alert" {}
                    ol #pair-history .caption data-personal {}
                }
                @for side in ["left", "right"] {
                    section.pane id=(side) tabindex="0" aria-labelledby={ (side) "-name" } {
                        header.row { h2 id={ (side) "-name" } data-personal {} }
                        div data-personal {}
                    }
                }
            }
        }
    }
}

/// In a dialog, Ctrl+Enter presses the button that has the class `default`.
fn deduction() -> Markup {
    html! {
        dialog #deduction .card aria-labelledby="deduction-title" {
            h2 #deduction-title {}
            p #deduction-help .quiet {}
            label { "Marks to deduct" input #deduction-cost autocomplete="off"; }
            label {
                "Reason " small { "the student will read it" }
                input #deduction-text autocomplete="off";
            }
            p.error role="alert" {}
            div.row {
                button #deduction-save .primary.default type="button" { "Save " kbd { "Ctrl+Enter" } }
                button #deduction-cancel type="button" { "Cancel" }
                button #deduction-remove .danger.end type="button" { "Remove from everyone" }
            }
        }
    }
}

fn penalty() -> Markup {
    html! {
        dialog #penalty .card aria-labelledby="penalty-title" {
            h2 #penalty-title { "Confirm copying?" }
            p #penalty-text data-personal {}
            div.row {
                button #penalty-cancel type="button" autofocus { "Cancel" }
                button #penalty-confirm .danger.default type="button" {
                    "Apply the penalty " kbd { "Ctrl+Enter" }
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
                @for (keys, action) in KEYS {
                    dt { @for key in keys.split(' ') { kbd { (key) } " " } }
                    dd { (action) }
                }
            }
            button #close-keys .default type="button" { "Close" }
        }
    }
}
