//! The page in a narrow window, with many comments, and with large pictures and sounds.

use std::io::Write;

use super::super::http::eventually;
use super::super::webdriver::{Browser, ENTER, ESCAPE, PAGE_DOWN};
use super::super::{course, graded_class, submit};
use super::page;
use crate::support::CommandOutput;

const CONTROLS: [&str; 4] = ["#mark-value", "#marking .primary", "#withdraw", "#points li"];

#[track_caller]
fn assert_controls_in_view(browser: &Browser) {
    for control in CONTROLS {
        assert!(browser.is_in_view(control), "{control} is covered or off the screen");
    }
    assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true);
}

#[test]
#[ignore = "needs Chromium"]
fn a_narrow_window_shows_the_top_of_the_next_answer_and_scrolls_by_key() {
    let dir = graded_class();
    for id in ["ann", "bob"] {
        dir.write(&format!("class/{id}/essay.txt"), "A line of a long essay.\n".repeat(200));
    }
    dir.grade();
    let (_server, site, browser) = page(&dir);
    for number in 0..40 {
        let comment = format!("Comment {number}, which is long enough to take two lines or more");
        site.give(&site.answer("dan", "essay"), "1", &comment).unwrap();
    }
    browser.reload();
    browser.shows("#comments", "Comment 39");
    assert_controls_in_view(&browser);

    browser.resize(640, 600);
    let first_line = "#files [data-line='1']";
    browser.press(&[PAGE_DOWN]);
    assert!(!browser.is_in_view(first_line));
    let scrolled = || browser.value("document.getElementById('answer').scrollTop").as_f64();
    let before = scrolled();
    browser.press(&["9", PAGE_DOWN, ENTER]);
    assert!(scrolled() > before, "the keys scroll from the Mark box too");
    assert_eq!(browser.text(".error"), "9 is out of range. essay takes 0 to 5.");
    browser.press(&["3", ENTER]);
    assert_eq!(browser.text("#who"), "bob");
    assert!(browser.is_in_view("#who") && browser.is_in_view(first_line));
    browser.click("#comments > :last-child");
    assert_controls_in_view(&browser);

    for place in [
        "#comments > :first-child",
        "#files summary",
        "#hide-names",
        "#hide-names",
        "#filter [value=lost]",
    ] {
        browser.click("#queue button:nth-child(2)");
        browser.click(place);
        let start = browser.text("#who");
        let keys = if browser.text("#queue button:last-child[aria-current]").is_empty() {
            ["j", "k"]
        } else {
            ["k", "j"]
        };
        browser.press(&keys[..1]);
        assert_ne!(browser.text("#who"), start, "after a click on {place}");
        browser.press(&keys[1..]);
        assert_eq!(browser.text("#who"), start, "after a click on {place}");
    }
}

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(14).fill(&mut bytes);
    bytes
}

/// A grey PNG of 2400 by 1600 pixels and 3.8 MB, like a photograph from a phone.
fn photograph() -> Vec<u8> {
    let mut pixels = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    for row in noise(2400 * 1600).chunks(2400) {
        pixels.write_all(&[&[0], row].concat()).unwrap();
    }
    let header = [&2400_u32.to_be_bytes()[..], &1600_u32.to_be_bytes(), &[8, 0, 0, 0, 0]].concat();
    let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in [(b"IHDR", header), (b"IDAT", pixels.finish().unwrap()), (b"IEND", vec![])]
    {
        let (body, mut sum) = ([&kind[..], &data].concat(), flate2::Crc::new());
        sum.update(&body);
        png.extend(
            [&(data.len() as u32).to_be_bytes()[..], &body, &sum.sum().to_be_bytes()].concat(),
        );
    }
    png
}

/// A WAV of 30 seconds in 16 bits at 44.1 kHz: 2.6 MB.
fn recording() -> Vec<u8> {
    let samples = noise(30 * 88_200);
    let length = samples.len() as u32;
    let format = [16, 0x1_0001, 44_100, 88_200, 0x10_0002].map(u32::to_le_bytes).concat();
    let sizes = [length + 36, length].map(u32::to_le_bytes);
    [&b"RIFF"[..], &sizes[0], b"WAVEfmt ", &format, b"data", &sizes[1], &samples].concat()
}

const SHOW: &str = r#"
program = "double.py"
jes = true

[[case]]
name = "media"
expect = [{ picture = "png" }, { sound = "wav" }, { prints = "The end" }]
"#;

#[test]
#[ignore = "needs Chromium and CPython 2.7"]
fn large_pictures_and_sounds_fit_play_and_cover_nothing() {
    let dir = course();
    dir.write("testcases/a/double.toml", SHOW);
    std::fs::remove_dir_all(dir.path("reference")).unwrap();
    let points = "suite = \"double\"\nmarking_points = [\"The picture fits the sound\"]";
    dir.write("rubrics/a.toml", super::super::RUBRIC.replace("suite = \"double\"", points));
    let (picture, sound) = (photograph(), recording());
    for id in ["quincy", "ursula"] {
        let scene = format!("show(makePicture('{id}.png'))\nplay(makeSound('{id}.wav'))\n");
        submit(&dir, id, &format!("print 'I am {id}'\n{}", scene.repeat(4)));
        dir.write(&format!("class/{id}/{id}.png"), &picture);
        dir.write(&format!("class/{id}/{id}.wav"), &sound);
    }
    let python = std::env::var("MARKWELL_TEST_PYTHON2").expect("it names CPython 2.7");
    let mut grade = dir.command(&["grade", "a", "class", "--out", "out"]);
    CommandOutput::of(grade.env("MARKWELL_PYTHON2", python)).exits(0);

    let (_server, _, browser) = page(&dir);
    browser.press(&["["]);
    for (width, height) in [(1400, 800), (640, 600)] {
        browser.resize(width, height);
        browser.value(
            "document.querySelectorAll('#answer details').forEach(it => { it.open = true })",
        );
        for place in [".transcript", "#files"] {
            let image = format!("document.querySelector('#answer {place} img')");
            let loaded = format!("({image}?.scrollIntoView(), {image}?.naturalWidth)");
            eventually("the picture loads", || browser.value(&loaded) == 2400);
            assert_eq!(browser.value(&format!("{image}.width < innerWidth")), true);
            assert_controls_in_view(&browser);
        }
        let player = "document.querySelector('#answer audio')";
        browser.click_edge("#answer audio");
        eventually("the sound loads", || browser.value(&format!("{player}.duration")) == 30);
        assert_eq!(browser.value(&format!("{player}.seekable.end(0)")), 30);
        assert_controls_in_view(&browser);
        browser.press(&["j"]);
        assert_eq!(browser.text("#who"), "ursula");
        browser.press(&["k", ESCAPE]);
    }

    browser.click("#hide-names");
    browser.shows(".transcript", "I am ANONYMOUS");
    assert!(
        !browser.value("document.querySelector('main').innerHTML").to_string().contains("quincy")
    );
    assert_eq!(browser.errors(), serde_json::json!([]));
}
