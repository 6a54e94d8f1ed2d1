//! What Undo stores and reports, especially when other markers have acted since.

use serde_json::{Value, json};

use super::http::{Site, review};
use super::{graded_class, mark, scores, stored_marks};

/// Gives a mark on an essay in its current state, and returns the report.
fn give(site: &Site, student: &str, marks: Option<&str>) -> Value {
    let mut request = site.answer(student, "essay")["basis"].take();
    request["marks"] = marks.into();
    site.post("marks", &json!([request]))
}

fn undo(site: &Site, report: &Value) -> Value {
    site.post("undo", &report["ids"])
}

#[test]
fn random_marks_undos_and_redos_behave_like_an_undo_stack() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    let mut random = fastrand::Rng::with_seed(14);
    let students = ["ann", "bob"];
    // Each step holds its report and the marks that reversing it must bring back.
    let (mut done, mut undone, mut expected) = (Vec::new(), Vec::new(), [None; 2]);
    for _ in 0..120 {
        let (from, to) = match random.u8(..5) {
            0 | 1 => (&mut done, &mut undone),
            2 => (&mut undone, &mut done),
            _ => {
                let (who, marks) =
                    (random.usize(..2), [None, Some("1"), Some("2")][random.usize(..3)]);
                done.push((give(&site, students[who], marks), expected));
                undone.clear();
                expected[who] = marks;
                continue;
            }
        };
        let Some((report, earlier)) = from.pop() else { continue };
        to.push((undo(&site, &report), std::mem::replace(&mut expected, earlier)));
        let shown = students.map(|id| site.answer(id, "essay")["basis"]["given"]["marks"].take());
        assert_eq!(json!(shown), json!(expected));
    }
}

#[test]
fn undo_restores_another_markers_mark_under_their_name() {
    let dir = graded_class();
    mark(&dir, "out ann essay 2 --by lee --comment Thin").exits(0);
    let (_server, site) = review(&dir, "kim");
    let report = undo(&site, &give(&site, "ann", Some("4")));
    let change = &report["changes"][0];
    assert_eq!(json!([change["before"], change["now"]]), json!(["4 / 5", "2 / 5 by lee"]));
    dir.run(&["explain", "out", "ann"]).says("Thin (restored by kim with Undo)");
}

#[test]
fn undo_leaves_a_later_mark_alone() {
    let dir = graded_class();
    let (_server, site) = review(&dir, "kim");
    let given = give(&site, "ann", Some("4"));
    mark(&dir, "out ann essay 2 --by lee").exits(0);
    let report = undo(&site, &given);
    assert_eq!(report["ids"], json!([]));
    assert_eq!(report["skipped"][0]["now"], "2 / 5 by lee");
    assert_eq!(stored_marks(&dir).len(), 2);
    assert_eq!(site.try_post("undo", &json!(["unknown"])).status, 422);
}

#[test]
fn undo_does_not_restore_a_mark_that_another_marker_also_replaced() {
    let dir = graded_class();
    mark(&dir, "out ann essay 1 --by head").exits(0);
    dir.copy(dir.path("out"), "lee");
    let (_server, site) = review(&dir, "kim");
    let given = give(&site, "ann", Some("4"));
    mark(&dir, "lee ann essay 2 --by lee").exits(0);
    dir.run(&["merge-marks", "out", "lee"]).exits(0).says("conflict");

    let undone = undo(&site, &given);
    assert_eq!(undone["changes"][0]["others"], true);
    assert_eq!(scores(&dir, "essay"), "2 null null null");
    assert_eq!(undo(&site, &undone)["conflicts"], 1);
}
