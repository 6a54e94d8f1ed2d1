//! Drives a headless Chromium through `chromedriver`, by the W3C WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::http::{Process, eventually, send};

pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";

pub struct Browser {
    host: String,
    session: String,
    _driver: Process,
}

impl Browser {
    pub fn start() -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = Process(driver.expect("chromedriver and Chromium are installed"));
        let lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines();
        let port = lines.map(Result::unwrap).find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        });
        let host = format!("127.0.0.1:{}", port.expect("chromedriver starts"));
        // CI runs as root, where Chromium's own sandbox refuses to start.
        let args =
            ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1400,900"];
        let wishes = json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = call(&host, "/session", &json!({"capabilities": {"alwaysMatch": wishes}}));
        Self { host, session: session["sessionId"].as_str().unwrap().to_owned(), _driver: driver }
    }

    #[track_caller]
    fn post(&self, path: &str, body: &Value) -> Value {
        call(&self.host, &format!("/session/{}/{path}", self.session), body)
    }

    pub fn open(&self, address: &str) {
        self.post("url", &json!({"url": address}));
        self.settle();
    }

    /// The value of a JavaScript expression in the page.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        self.post("execute/sync", &json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text that can be seen in all that `selector` matches.
    pub fn text(&self, selector: &str) -> String {
        let all = format!("[...document.querySelectorAll({selector:?})]");
        let texts = format!("{all}.filter(it => it.checkVisibility()).map(it => it.innerText)");
        self.value(&format!("{texts}.join('|')")).as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn shows(&self, selector: &str, text: &str) {
        eventually(&format!("{selector} shows {text:?}"), || self.text(selector).contains(text));
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post("element", &json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("element/{id}/click"), &json!({}));
        self.settle();
    }

    /// Types each of `runs`, and lets the page answer one before the next.
    pub fn press(&self, runs: &[&str]) {
        for keys in runs {
            let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
            let strokes: Vec<Value> = keys.chars().flat_map(stroke).collect();
            self.post(
                "actions",
                &json!({"actions": [{"type": "key", "id": "k", "actions": strokes}]}),
            );
            self.settle();
        }
    }

    /// What the page's scripts threw, and what its policy blocked.
    pub fn errors(&self) -> Value {
        self.post("se/log", &json!({"type": "browser"}))
    }

    fn settle(&self) {
        eventually("the page is idle", || self.value("'busy' in document.body.dataset") == false);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = send(&self.host, &format!("DELETE /session/{}", self.session), &[], "");
    }
}

#[track_caller]
fn call(host: &str, path: &str, body: &Value) -> Value {
    let reply = send(host, &format!("POST {path}"), &[], &body.to_string()).unwrap();
    assert_eq!(reply.status, 200, "{path} {body}: {}", reply.body);
    serde_json::from_str::<Value>(&reply.body).unwrap()["value"].take()
}
