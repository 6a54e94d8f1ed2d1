//! Hidden names are nowhere in the page or its downloads.

use super::super::course;
use super::super::http::{eventually, review};
use super::super::webdriver::Browser;
use super::page;

const SECRETS: [&str; 7] = ["zelda", "quixote", "zq48213", "xavier", "okonkwo", "xo77120", "zeldy"];

#[track_caller]
fn assert_anonymous(text: &str) {
    let text = text.to_lowercase();
    for secret in SECRETS {
        assert!(!text.contains(secret), "{secret} is in {text}");
    }
}

fn check_page(browser: &Browser) {
    browser.value("document.querySelectorAll('details').forEach(it => { it.open = true })");
    let unread = "document.querySelectorAll('.file[data-digest]:not(:has(.contents))').length";
    eventually("every file is open", || browser.value(unread) == 0);
    let parts = "[...document.querySelectorAll('#top, main, #status, dialog')]";
    for side in ["innerHTML", "textContent"] {
        assert_anonymous(&browser.value(&format!("{parts}.map(it => it.{side})")).to_string());
    }
}

#[test]
#[ignore = "needs Chromium"]
fn names_stay_hidden_in_every_view_and_download_after_a_reload_and_a_restart() {
    let dir = course();
    dir.write("roster.csv", "id,name\nzq48213,Zelda Quixote\nxo77120,Xavier Okonkwo\n");
    let program =
        "# By Zelda Quixote, ZQ48213\nzeldaTotal = int(input()) * 2\nprint('4Zelda', zeldaTotal)\n";
    dir.write("class/zq48213/double.py", program).write(
        "class/xo77120/double.py",
        program
            .replace("Zelda Quixote, ZQ48213", "xavier")
            .replace("Zelda", "Xavier")
            .replace("zelda", "xavier"),
    );
    dir.write("class/zq48213/essay.txt", "QUIXOTE, Zelda\nSee zeldy-notes.txt\n");
    dir.write("class/zq48213/zeldy-notes.txt", "Notes of zelda_quixote\n");
    dir.write("class/xo77120/essay.txt", "An essay by X. Okonkwo\n");
    let document = "<w:document><w:p><w:t>Report of Xavier Okonkwo</w:t></w:p></w:document>";
    dir.write(
        "class/xo77120/Okonkwo.docx",
        crate::support::zip(&[("word/document.xml", document)]),
    );
    dir.run(&["grade", "a", "class", "--out", "out", "--roster", "roster.csv"]).exits(0);
    dir.run(&["similarity", "a", "class", "--out", "out"]).exits(0);
    let (_server, site, browser) = page(&dir);
    browser.press(&["4", super::ENTER]);
    for view in ["causes", "pairs", "answers"] {
        browser.click(&format!("[data-view={view}]"));
    }
    browser.shows("#files", "QUIXOTE, Zelda");
    browser.click("#hide-names");
    check_page(&browser);

    browser.reload();
    let mut downloads = String::new();
    for step in [
        "#queue button:first-child",
        "#queue button:last-child",
        "#item [value=code]",
        "#queue button:last-child",
    ] {
        browser.click(step);
        check_page(&browser);
        let links =
            browser.value("[...document.querySelectorAll('#files a')].map(it => it.search)");
        for query in links.as_array().unwrap() {
            downloads += &site.get(&format!("/file{}", query.as_str().unwrap())).body;
        }
    }
    assert_anonymous(&downloads);
    for kept in ["Notes of ANONYMOUS", "Report of ANONYMOUS", "ANONYMOUSTotal = int"] {
        assert!(downloads.contains(kept), "{kept} is not in {downloads}");
    }

    let (_server, site) = review(&dir, "kim");
    browser.open(&site.address());
    for view in ["answers", "causes", "pairs"] {
        browser.click(&format!("[data-view={view}]"));
        check_page(&browser);
    }
    browser.shows("#left", "# By ANONYMOUS");
    browser.click("#hide-names");
    browser.shows("#pair", "By Zelda Quixote");
}
