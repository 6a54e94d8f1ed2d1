//! Reusable deductions and comments on lines, as the server stores and merges them.

use serde_json::{Value, json};

use super::http::{Reply, Site, review, serve};
use super::{graded_class, scores};

fn listed(site: &Site) -> Vec<Value> {
    site.json("/api/queue?item=essay")["deductions"].as_array().unwrap().clone()
}

fn add(site: &Site, cost: &str, text: &str) -> Reply {
    site.try_post("deduction", &json!({"item": "essay", "cost": cost, "text": text}))
}

fn edit(site: &Site, deduction: &Value, cost: Option<&str>) -> Reply {
    let mut edit = deduction.clone();
    (edit["item"], edit["cost"]) = ("essay".into(), cost.into());
    site.try_post("deduction", &edit)
}

fn apply(site: &Site, student: &str, marks: &str, deductions: &[Value]) -> Reply {
    let mut request = site.answer(student, "essay")["basis"].take();
    request["marks"] = marks.into();
    request["deductions"] = deductions.iter().map(|it| it["key"].clone()).collect();
    request["versions"] = deductions.iter().map(|it| it["seen"][0].clone()).collect();
    site.try_post("marks", &json!([request]))
}

#[test]
fn an_edit_updates_every_mark_that_has_the_deduction_and_keeps_it_in_range() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    add(&site, "1", "Vague");
    add(&site, "-2", "Wrong");
    let both = listed(&site);
    apply(&site, "ann", "2", &both);
    apply(&site, "bob", "4.5", &both[..1]);
    apply(&site, "cat", "4", &[]);
    assert_eq!(scores(&dir, "essay"), "2 4.5 4 null");

    assert!(edit(&site, &both[0], Some("4")).body.contains(r#""before":"2 / 5","now":"0 / 5""#));
    assert_eq!(scores(&dir, "essay"), "0 1.5 4 null");
    assert!(dir.read("out/feedback/ann.html").contains("The mark stays between 0 and 5."));
    assert!(dir.read("out/feedback/bob.html").contains("Adjustment for this answer (+0.5)"));
    dir.run(&["explain", "out", "bob"]).says("Edited deductions").says("-4 by kim");

    assert_eq!(apply(&site, "dan", "4", &both[..1]).status, 409);
    assert_eq!(edit(&site, &both[0], Some("3")).status, 409);
    edit(&site, &listed(&site)[0], None);
    assert_eq!(scores(&dir, "essay"), "3 5 4 null");
    assert_eq!(listed(&site)[0]["number"], 2);
}

#[test]
fn a_deduction_needs_a_reason_and_a_cost_in_range() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    for (cost, text, message) in [
        ("6", "Wrong", "6 is out of range. `essay` takes deductions of 0 to 5."),
        ("half", "Wrong", "is not a number"),
        ("1", " ", "The deduction has no text."),
    ] {
        let reply = add(&site, cost, text);
        assert!(reply.status == 422 && reply.body.contains(message), "{reply:?}");
    }
    assert!(listed(&site).is_empty());
}

#[test]
fn edits_in_two_copies_merge_and_different_costs_need_review() {
    let dir = graded_class();
    let (_server, kim) = review(&dir, "kim");
    add(&kim, "1", "Vague");
    dir.copy(dir.path("out"), "lee");
    let (_other, lee) = serve(&mut dir.command(&["review", "lee", "--by", "lee"]));
    apply(&kim, "ann", "4", &listed(&kim));
    edit(&lee, &listed(&lee)[0], Some("2"));
    let merge = || dir.run(&["merge-marks", "out", "lee"]).exits(0);
    merge().says("ann essay: 4 became 3");

    edit(&kim, &listed(&kim)[0], Some("3"));
    edit(&lee, &listed(&lee)[0], Some("4"));
    merge().says("conflict: a deduction of essay");
    assert_eq!(scores(&dir, "essay"), "null null null null");
    edit(&kim, &listed(&kim)[0], Some("2.5"));
    assert_eq!(scores(&dir, "essay"), "2.5 null null null");
}

#[test]
fn a_comment_on_a_line_is_shown_only_on_the_file_that_it_was_written_for() {
    let dir = graded_class();
    dir.write("class/ann/essay.txt", "one\r\ntwo <b>\r\nthree\r\n").grade();
    let (_server, site) = review(&dir, "kim");
    let files = site.answer("ann", "essay")["files"].take();
    let work = &files.as_str().unwrap().split_once("data-digest=\"").unwrap().1[..64];
    let item = format!("line:{work}:2");
    let comment =
        json!({"student": "ann", "item": item, "work": work, "seen": [], "comment": "<i>"});
    site.post("marks", &json!([comment]));
    dir.grade();
    let at_line = "data-line=\"2\">two &lt;b&gt;</span><q class=\"line-comment\">&lt;i&gt;</q>";
    assert!(dir.read("out/feedback/ann.html").contains(at_line));
    assert!(!dir.read("out/feedback/bob.html").contains("&lt;i&gt;"));
    dir.run(&["explain", "out", "ann"]).says("essay.txt:2");

    dir.write("class/ann/essay.txt", "Rewritten.\nAgain.\n").grade();
    assert!(!dir.read("out/feedback/ann.html").contains("&lt;i&gt;"));
    assert!(
        site.answer("ann", "essay")["evidence"].as_str().unwrap().contains("Line 2: &lt;i&gt;")
    );
}
