//! The links and the filter of the reports, in a browser.

use crate::marking::webdriver::Browser;
use crate::support::{TestDir, repository};

fn open(dir: &TestDir, page: &str) -> Browser {
    let browser = Browser::start();
    browser.open(&format!("file://{}", dir.path(page).display()));
    browser
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn cases_and_causes_link_to_their_students_and_the_filter_matches_within_a_cell() {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nname = 'only'\nstdout = 'x'\n");
    dir.write("class/s1/main.py", "print(end='y')").write("class/s10/main.py", "print(end='x')");
    dir.write("class/s2/main.py", "1 / 0").grade();
    let browser = open(&dir, "out/index.html");
    let shown = || browser.text("#students tbody th");

    browser.click("#cases a[data-students]");
    assert_eq!(shown(), "s1|s2");
    browser.click(".bars a[data-who*=ZeroDivisionError]");
    assert_eq!(shown(), "s2");
    browser.click("#students .selection button");
    assert_eq!(shown(), "s1|s10|s2");

    // The row of s1 reads "s1", "0".
    browser.click("#students input");
    browser.press(&["s10"]);
    assert_eq!(shown(), "s10");
    assert_eq!(browser.errors(), serde_json::json!([]));
}

#[test]
#[ignore = "needs Chromium, chromedriver and Python 2"]
fn an_item_links_to_its_transcript() {
    let dir = TestDir::new();
    dir.copy(repository("reference/rps"), "class/s");
    dir.run(&["grade", "rps", "class", "--out", "out"]).exits(0);
    for page in ["out/feedback/s.html", "out/index.html#student-1"] {
        let browser = open(&dir, page);
        assert_eq!(browser.text(".transcript"), "");
        browser.click("a.jump");
        browser.shows(".transcript", "asks");
    }
}
