//! What the class report and the feedback pages contain, and what they must not.

use super::{course, graded_class, mark, submit};

#[test]
fn a_feedback_page_has_nothing_of_a_hidden_case_a_classmate_or_the_marking_points() {
    let dir = graded_class();
    submit(&dir, "eve", "raise ValueError('read ' + input())\n");
    submit(&dir, "fay", "import sys\nline = input()\nprint(line)\nprint(line, file=sys.stderr)\n");
    dir.grade();
    mark(&dir, "out dan code 6 --comment Close").exits(0);
    for id in ["bob", "dan", "eve", "fay"] {
        let page = dir.read(&format!("out/feedback/{id}.html"));
        for secret in ["31337", "62674", "982007569", "doubling is addition", ">ann<"] {
            assert!(!page.contains(secret), "{secret} is on the page of {id}");
        }
    }
    assert!(dir.read("out/feedback/eve.html").contains("ValueError: read 2"));
    let report = dir.read("out/index.html");
    assert!(report.contains("31337") && report.contains("ValueError: read 31337"));
}

#[test]
fn the_report_has_the_histogram_and_each_cases_failure_rate() {
    let report = graded_class().read("out/index.html");
    assert!(report.contains("0 to 1.5: 2 students; 1.5 to 3: 0 students"));
    assert!(report.contains("75% ") && report.contains("3 of 4"));
    assert!(report.contains("50% ") && report.contains("extra line feed at the end"));
}

#[test]
fn pages_load_nothing_from_elsewhere_and_keep_students_markup_as_text() {
    let dir = course();
    submit(&dir, "ann", "print('</script><img src=//marks.example>')\n");
    dir.grade();
    mark(&dir, "out ann essay 1 --comment <img> --by <img>").exits(0);
    for page in ["out/index.html", "out/feedback/ann.html"].map(|path| dir.read(path)) {
        assert!(page.contains("&lt;img&gt;") && page.contains("marks.example"));
        assert!(!page.contains("<img") && !page.contains("http:") && !page.contains("https:"));
        assert!(page.contains("default-src 'none'"));
    }
}
