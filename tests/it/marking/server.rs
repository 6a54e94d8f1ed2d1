//! The marking page's server: access control, what it sends, and what it refuses to store.

use serde_json::{Value, json};

use super::http::{eventually, mark_request, review, send};
use super::{RIGHT, course, graded_class, mark, score, stored_marks, submit};

#[test]
fn only_the_printed_address_from_its_own_page_is_served() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    assert!(site.host.starts_with("127.0.0.1:"));
    let body = mark_request(&site.answer("ann", "essay"), "4", "");
    let statuses = |token: &str, headers: &[&str]| {
        [("GET /", ""), ("GET /api/overview", ""), ("POST /api/marks", &body)].map(
            |(line, body)| {
                send(&site.host, &format!("{line}?token={token}"), headers, body).unwrap().status
            },
        )
    };
    assert_eq!(statuses("", &[]), [403; 3]);
    assert_eq!(statuses(&site.token[1..], &[]), [403; 3]);
    for header in [
        "Host: marks.example",
        "Host: localhost.example:80",
        "Origin: http://marks.example",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
    ] {
        assert_eq!(statuses(&site.token, &[header]), [403; 3], "{header}");
    }
    assert!(stored_marks(&dir).is_empty());
    assert_eq!(statuses(&site.token, &[&format!("Origin: http://{}", site.host)]), [200; 3]);
    assert_ne!(review(&dir, "lee").1.token, site.token);
}

#[test]
fn a_students_markup_is_shown_as_text_and_served_as_a_download() {
    let dir = course();
    submit(&dir, "ann", RIGHT);
    let markup = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
    dir.write("class/ann/essay.txt", markup).write("class/ann/drawing.svg", markup).grade();
    let (_server, site) = review(&dir, "kim");
    let answer = site.answer("ann", "style");
    let files = answer["files"].as_str().unwrap();
    assert!(files.contains("&lt;script&gt;"));
    assert!(!files.contains("<script") && !files.contains("<svg") && !files.contains("<img"));

    let digest = files.split("data-digest=\"").nth(2).unwrap().split('"').next().unwrap();
    let file = site.get(&format!("/file?digest={digest}"));
    assert_eq!(file.body, markup);
    for header in ["application/octet-stream", "attachment", "nosniff", "sandbox"] {
        assert!(file.head.contains(header), "{header}");
    }
    assert_eq!(site.get("/file?digest=../run.json").status, 400);
}

#[test]
fn a_mark_on_the_page_reaches_the_reports() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    let answer = site.answer("ann", "essay");
    assert_eq!(site.give(&answer, "6", "").unwrap().status, 422);
    assert_eq!(site.give(&answer, "4", "Clear").unwrap().status, 200);
    eventually("the results have the mark", || score(&dir, "ann", "essay") == 4);
    let reusable = &site.json("/api/queue?item=essay")["comments"];
    assert_eq!(*reusable, json!([{"marks": "4", "comment": "Clear"}]));
}

#[cfg(unix)]
#[test]
fn stopping_the_server_first_brings_the_reports_up_to_date() {
    use rustix::process::{Pid, Signal, kill_process};
    let dir = graded_class();
    let (mut server, site) = review(&dir, "kim");
    assert_eq!(site.give(&site.answer("ann", "essay"), "4", "").unwrap().status, 200);
    kill_process(Pid::from_child(&server.0), Signal::INT).unwrap();
    assert!(server.0.wait().unwrap().success());
    assert_eq!(score(&dir, "ann", "essay"), 4);
}

#[test]
fn a_mark_never_replaces_one_that_its_marker_did_not_see() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    let on_screen = site.answer("ann", "essay");
    mark(&dir, "out ann essay 2 --by lee").exits(0);
    assert!(site.give(&on_screen, "4", "").unwrap().body.contains("\"conflicts\":1"));
    eventually("the item needs manual review", || score(&dir, "ann", "essay").is_null());

    site.give(&site.answer("ann", "essay"), "3", "").unwrap();
    eventually("the conflict is resolved", || score(&dir, "ann", "essay") == 3);
}

#[test]
fn a_mark_never_applies_to_work_that_its_marker_did_not_see() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    let on_screen = site.answer("ann", "essay");
    dir.write("class/ann/essay.txt", "Rewritten.").grade();
    assert_eq!(site.give(&on_screen, "4", "").unwrap().status, 409);
    assert!(stored_marks(&dir).is_empty());
    assert!(site.answer("ann", "essay")["files"].as_str().unwrap().contains("Rewritten."));
}

#[test]
fn a_port_in_use_is_a_usage_error() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    let port = site.host.split_once(':').unwrap().1;
    dir.run(&["review", "out", "--port", port]).exits(2).says("choose another --port");
}

#[test]
fn a_reusable_comment_keeps_its_position_and_its_mark() {
    let dir = graded_class();
    for args in [
        "out ann essay 3 --comment Short",
        "out bob essay 4 --comment Clear",
        "out cat essay 1 --comment Short",
        "out ann essay 5",
        "out cat essay --withdraw",
    ] {
        mark(&dir, args).exits(0);
    }
    let (_server, site) = review(&dir, "kim");
    let expected = json!([{"marks": "3", "comment": "Short"}, {"marks": "4", "comment": "Clear"}]);
    assert_eq!(site.json("/api/queue?item=essay")["comments"], expected);
}

#[test]
fn the_list_sends_only_the_rows_that_changed_and_all_after_a_regrade() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    let mut revision = site.json("/api/queue?item=essay")["revision"].take();
    let mut changed = || {
        let mut queue = site.json(&format!("/api/queue?item=essay&after={revision}"));
        revision = queue["revision"].take();
        let row = |row: &Value| format!("{} {}", row["student"], row["words"]).replace('"', "");
        queue["rows"].as_array().unwrap().iter().map(row).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(changed(), "");
    site.give(&site.answer("ann", "essay"), "4", "").unwrap();
    mark(&dir, "out cat essay 2 --by lee").exits(0);
    assert_eq!(changed(), "ann 4 / 5, cat 2 / 5");
    assert_eq!(changed(), "");
    dir.write("class/ann/essay.txt", "Rewritten.").grade();
    assert_eq!(changed(), "ann manual review, bob manual review, cat 2 / 5, dan manual review");
}

#[test]
fn drafts_are_kept_for_each_marker_and_change_no_mark() {
    let dir = graded_class();
    let (server, site) = review(&dir, "kim");
    site.post("drafts", &json!({"../a": {"marks": "2"}, "b": "text"}));
    site.post("drafts", &json!({"b": null, "never stored": null}));
    drop(server);
    dir.grade();
    for (by, drafts) in [("kim", json!({"../a": {"marks": "2"}})), ("lee", json!({}))] {
        let (_server, site) = review(&dir, by);
        assert_eq!(site.json("/api/drafts?"), drafts);
    }
    assert!(stored_marks(&dir).is_empty());
}
