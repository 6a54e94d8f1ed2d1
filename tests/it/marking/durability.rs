//! Manual marks survive regrades, kills, full disks, other markers and new releases.

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use super::http::{Site, review};
use super::{SQUARES, graded_class, mark, score, stored_marks};
use crate::support::{TestDir, repository};

const KILLS: u32 = 100;

#[test]
fn a_regrade_keeps_marks_with_or_without_the_cache() {
    let dir = graded_class();
    mark(&dir, "out ann essay 4").exits(0);
    mark(&dir, "out bob code 9").exits(0);
    dir.run(&["grade", "a", "class", "--out", "out", "--no-cache"]).exits(0);
    std::fs::remove_dir_all(dir.path("out/.markwell")).unwrap();
    dir.grade();
    assert_eq!([score(&dir, "ann", "essay"), score(&dir, "bob", "code")], [4, 9]);
}

#[test]
fn new_work_makes_only_its_own_mark_stale_and_the_old_work_brings_it_back() {
    let dir = graded_class();
    mark(&dir, "out ann essay 4 --by kim").exits(0);
    dir.write("class/ann/double.py", SQUARES).grade();
    assert_eq!(score(&dir, "ann", "essay"), 4);

    let first = dir.read("class/ann/essay.txt");
    dir.write("class/ann/essay.txt", "A second thought.").grade();
    assert!(score(&dir, "ann", "essay").is_null());
    dir.run(&["explain", "out", "ann"]).exits(0).says("The mark of 4 by kim is stale");
    dir.write("class/ann/essay.txt", first).grade();
    assert_eq!(score(&dir, "ann", "essay"), 4);
}

#[test]
fn a_student_who_is_left_out_of_one_regrade_keeps_their_marks() {
    let dir = graded_class();
    mark(&dir, "out ann essay 4").exits(0);
    std::fs::rename(dir.path("class/ann"), dir.path("away")).unwrap();
    dir.grade();
    std::fs::rename(dir.path("away"), dir.path("class/ann")).unwrap();
    dir.grade();
    assert_eq!(score(&dir, "ann", "essay"), 4);
}

#[test]
fn concurrent_markers_lose_nothing_and_leave_the_reports_current() {
    let dir = graded_class();
    let ids = ["ann", "bob", "cat", "dan"];
    thread::scope(|scope| {
        for (id, item) in ids.iter().flat_map(|id| [(id, "essay"), (id, "code")]) {
            let dir = &dir;
            scope.spawn(move || mark(dir, &format!("out {id} {item} 2")).exits(0));
        }
    });
    for id in ids {
        assert_eq!([score(&dir, id, "essay"), score(&dir, id, "code")], [2, 2]);
    }
}

/// Each acknowledged mark has its own comment, by which it is looked for.
fn assert_all_stored(dir: &TestDir, acknowledged: &[String]) {
    let stored = stored_marks(dir);
    for comment in acknowledged {
        assert!(stored.iter().any(|mark| mark["comment"] == *comment), "lost: {comment}");
    }
    mark(dir, "out ann essay 1").exits(0);
    assert_eq!(score(dir, "ann", "essay"), 1);
}

#[test]
fn a_hundred_kills_of_the_marking_page_lose_no_acknowledged_mark() {
    let dir = graded_class();
    let mut random = fastrand::Rng::with_seed(6);
    let mut acknowledged = Vec::new();
    for round in 0..KILLS {
        let (server, site) = review(&dir, "kim");
        // The first mark measures the speed, so that kills happen during later ones on any machine.
        let answer = site.answer("ann", "essay");
        let start = Instant::now();
        assert_eq!(site.give(&answer, "3", &round.to_string()).unwrap().status, 200);
        let delay = start.elapsed().mul_f64(3.0 * random.f64());
        let marker = thread::spawn(move || mark_until_killed(&site, &answer, round));
        thread::sleep(delay);
        drop(server);
        acknowledged.push(round.to_string());
        acknowledged.extend(marker.join().unwrap());
    }
    assert_all_stored(&dir, &acknowledged);
}

fn mark_until_killed(site: &Site, answer: &serde_json::Value, round: u32) -> Vec<String> {
    let saved = |comment: &String| match site.give(answer, "3", comment) {
        Ok(reply) if reply.status == 200 => true,
        Ok(reply) => panic!("{reply:?}"),
        Err(_) => false,
    };
    (0..).map(|number| format!("{round}.{number}")).take_while(saved).collect()
}

#[test]
fn a_hundred_kills_of_the_command_lose_no_acknowledged_mark_and_corrupt_no_report() {
    let dir = graded_class();
    let mut random = fastrand::Rng::with_seed(7);
    let mut acknowledged = Vec::new();
    // The window widens after a kill that came before the mark, and narrows after one that
    // came too late, so it adapts to the command's whole run time on any machine.
    let mut window = Duration::from_millis(20);
    for round in 0..KILLS {
        let comment = round.to_string();
        let mut command = dir.command(&["mark", "out", "ann", "essay", "3", "--comment", &comment]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        thread::sleep(window.mul_f64(random.f64()));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        if output.stdout.is_empty() {
            window = window.mul_f64(1.1);
        } else {
            acknowledged.push(comment);
        }
        if output.status.success() {
            window = window.mul_f64(0.8);
        }
        assert_eq!(dir.json("out/results.json")["format"], 1);
        assert!(dir.read("out/index.html").ends_with("</html>"));
    }
    assert!(!acknowledged.is_empty());
    assert_all_stored(&dir, &acknowledged);
}

/// A limit on the size of files simulates a full disk: a write stops part way, with an error.
#[cfg(unix)]
#[test]
fn a_full_disk_refuses_the_new_mark_and_keeps_the_old() {
    let dir = graded_class();
    mark(&dir, "out ann essay 4").exits(0);
    let limited = |args: &[&str]| {
        let mut command = std::process::Command::new("sh");
        command.args([
            "-c",
            "trap '' XFSZ; ulimit -f 2; exec \"$@\"",
            "sh",
            crate::support::BINARY,
        ]);
        command.args(args).current_dir(dir.path("."));
        command
    };
    let run = |args: &[&str]| crate::support::CommandOutput::of(&mut limited(args));
    let long = "x".repeat(5000);
    run(&["mark", "out", "ann", "essay", "1", "--comment", &long]).exits(3).says("was not saved");
    let (_server, site) = super::http::serve(&mut limited(&["review", "out"]));
    let reply = site.give(&site.answer("ann", "essay"), "1", &long).unwrap();
    assert!(reply.status == 507 && reply.body.contains("was not saved"), "{reply:?}");
    run(&["mark", "out", "bob", "essay", "2"]).exits(3).says("the marks are saved, but");

    dir.grade();
    assert_eq!([score(&dir, "ann", "essay"), score(&dir, "bob", "essay")], [4, 2]);
}

#[test]
fn a_file_of_marks_that_cannot_be_read_stops_commands_with_its_name() {
    let dir = graded_class();
    dir.write("out/marks/truncated.json", "{\"format\": 1, \"marks\": [");
    mark(&dir, "out ann essay 4").exits(2).says("truncated.json").says("restore it from a copy");
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(2).says("truncated.json");
    dir.write("out/marks/truncated.json", "{\"format\": 3, \"rulings\": 0}");
    mark(&dir, "out ann essay 4").exits(2).says("use a newer Markwell");
}

/// The fixture also pins the digest of the work: a change to that would make old marks stale.
#[test]
fn marks_stored_in_format_1_still_apply() {
    let dir = graded_class();
    dir.copy(repository("tests/it/marking/data/marks-format-1"), "out/marks").grade();
    assert_eq!(score(&dir, "ann", "essay"), 3.33);
    assert_eq!(score(&dir, "bob", "code"), 9);
    assert_eq!(score(&dir, "cat", "code"), 0);
    assert_eq!(score(&dir, "ann", "style"), -1);
    assert_eq!(crate::support::student(&dir.json("out/results.json"), "dan")["score"], 0);
}

#[test]
fn marks_stored_in_format_2_still_apply() {
    let dir = graded_class();
    dir.copy(repository("tests/it/marking/data/marks-format-2"), "out/marks").grade();
    assert_eq!(super::scores(&dir, "essay"), "2.5 3.5 4 null");
    let page = dir.read("out/feedback/ann.html");
    assert!(page.contains("No reason is given (-2)") && page.contains("Why this many?"));
}
