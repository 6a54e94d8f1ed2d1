//! Drives a headless Chromium or Firefox by the W3C WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::http::{Process, eventually, send, wait_for};

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const CONTROL: &str = "\u{e009}";
pub const ALT: &str = "\u{e00a}";
pub const ESCAPE: &str = "\u{e00c}";
pub const PAGE_DOWN: &str = "\u{e00f}";

const DRIVER_STARTS: usize = 10;

/// The driver and its port, unless it exits before it listens.
fn start_driver(name: &str, prefix: &str) -> Option<(Process, String)> {
    let driver = Command::new(name).arg("--port=0").stdout(Stdio::piped()).spawn();
    let mut driver = Process(driver.unwrap_or_else(|why| panic!("{name} can't start: {why}")));
    let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let port = lines.find_map(|line| {
        println!("{name}: {line}");
        Some(line.split_once(prefix)?.1.trim_end_matches('.').to_owned())
    })?;
    Some((driver, port))
}

pub struct Browser {
    host: String,
    session: String,
    _driver: Process,
}

impl Browser {
    /// Chromium.
    pub fn start() -> Self {
        // CI runs as root, where Chromium's own sandbox refuses to start.
        let args =
            ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1400,900"];
        let capabilities = json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        Self::with_driver("chromedriver", "successfully on port ", &capabilities)
    }

    pub fn firefox() -> Self {
        let binary = ["firefox-esr", "firefox"].into_iter().find_map(|it| which::which(it).ok());
        let args = ["-headless", "-width", "1400", "-height", "900"];
        let options = json!({"binary": binary.expect("Firefox is installed"), "args": args});
        let capabilities = json!({"moz:firefoxOptions": options});
        Self::with_driver("geckodriver", "Listening on 127.0.0.1:", &capabilities)
    }

    /// The driver prints its port after `prefix`.
    fn with_driver(name: &str, prefix: &str, capabilities: &Value) -> Self {
        // ChromeDriver chooses a port that is free for IPv6, and exits if it is in use for IPv4.
        let started = (0..DRIVER_STARTS).find_map(|_| start_driver(name, prefix));
        let (driver, port) = started.unwrap_or_else(|| panic!("{name} exits at every start"));
        let host = format!("127.0.0.1:{port}");
        let session =
            call(&host, "/session", &json!({"capabilities": {"alwaysMatch": capabilities}}));
        Self { host, session: session["sessionId"].as_str().unwrap().to_owned(), _driver: driver }
    }

    #[track_caller]
    fn post(&self, path: &str, body: &Value) -> Value {
        call(&self.host, &format!("/session/{}/{path}", self.session), body)
    }

    pub fn open(&self, address: &str) {
        self.post("url", &json!({"url": address}));
        self.wait_until_idle();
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
        let found = wait_for(|| self.text(selector).contains(text));
        assert!(found, "{selector} shows {:?}, not {text:?}", self.text(selector));
    }

    /// What a field holds.
    pub fn field(&self, selector: &str) -> String {
        self.value(&format!("{}.value", element(selector))).as_str().unwrap().to_owned()
    }

    /// Whether the top and the bottom of an element are on screen, with nothing over them.
    pub fn is_in_view(&self, selector: &str) -> bool {
        let check = "(it => { const { x, width, top, bottom } = it.getBoundingClientRect(); \
            return [top + 2, bottom - 2].every(y => it.contains(document.elementFromPoint(x + width / 2, y))) })";
        self.value(&format!("{check}({})", element(selector))) == true
    }

    pub fn reload(&self) {
        self.post("refresh", &json!({}));
        self.wait_until_idle();
    }

    /// Sets the size of the page itself. Chromium only.
    pub fn resize(&self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.post("goog/cdp/execute", &command);
    }

    /// A point just inside the left edge of an element, which is brought into view.
    fn edge(&self, selector: &str) -> Value {
        let locate = "(it => { it.scrollIntoView({ block: 'nearest' }); \
            const { x, y, height } = it.getBoundingClientRect(); return [x + 18, y + height / 2].map(Math.round) })";
        self.value(&format!("{locate}({})", element(selector)))
    }

    /// Clicks a line's number, or a player's Play button.
    pub fn click_edge(&self, selector: &str) {
        let point = self.edge(selector);
        let actions = json!([
            {"type": "pointerMove", "x": point[0], "y": point[1]},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        self.post(
            "actions",
            &json!({"actions": [{"type": "pointer", "id": "m", "actions": actions}]}),
        );
        self.wait_until_idle();
    }

    /// The page finishes with the first click before the second comes. Chromium only, as
    /// WebDriver would count the clicks by the clock.
    pub fn double_click(&self, selector: &str) {
        let point = self.edge(selector);
        for count in [1, 2] {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": count});
                self.post(
                    "goog/cdp/execute",
                    &json!({"cmd": "Input.dispatchMouseEvent", "params": event}),
                );
            }
            self.wait_until_idle();
        }
    }

    pub fn chord(&self, modifier: &str, key: &str) {
        let strokes =
            [("keyDown", modifier), ("keyDown", key), ("keyUp", key), ("keyUp", modifier)];
        self.send_keys(&strokes.map(|(kind, key)| json!({"type": kind, "value": key})));
    }

    fn send_keys(&self, strokes: &[Value]) {
        self.post("actions", &json!({"actions": [{"type": "key", "id": "k", "actions": strokes}]}));
        self.wait_until_idle();
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let found = self.post("element", &json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("element/{id}/click"), &json!({}));
        self.wait_until_idle();
    }

    /// Types each of `runs`, and waits for the page after each.
    pub fn press(&self, runs: &[&str]) {
        for keys in runs {
            let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
            self.send_keys(&keys.chars().flat_map(stroke).collect::<Vec<_>>());
        }
    }

    /// What the page's scripts threw, and what its policy blocked.
    pub fn errors(&self) -> Value {
        self.post("se/log", &json!({"type": "browser"}))
    }

    fn wait_until_idle(&self) {
        eventually("the page is idle", || self.value("'busy' in document.body.dataset") == false);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = send(&self.host, &format!("DELETE /session/{}", self.session), &[], "");
    }
}

fn element(selector: &str) -> String {
    format!("document.querySelector({selector:?})")
}

#[track_caller]
fn call(host: &str, path: &str, body: &Value) -> Value {
    let reply = send(host, &format!("POST {path}"), &[], &body.to_string()).unwrap();
    assert_eq!(reply.status, 200, "{path} {body}: {}", reply.body);
    serde_json::from_str::<Value>(&reply.body).unwrap()["value"].take()
}
