//! A running `markwell review`, and a minimal HTTP client that can send any headers.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::TestDir;

/// How long anything may take on a loaded machine before the test fails.
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

/// One request to `host`. `headers` are whole lines, and may name another Host.
pub fn send(host: &str, line: &str, headers: &[&str], body: &str) -> io::Result<Reply> {
    let mut request = format!("{line} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
    if !headers.iter().any(|header| header.starts_with("Host:")) {
        request += &format!("Host: {host}\r\n");
    }
    for header in headers.iter().chain(&["Content-Type: application/json", ""]) {
        request += &format!("{header}\r\n");
    }
    let mut stream = TcpStream::connect(host)?;
    // The slowest request starts Firefox, which takes minutes on a loaded machine.
    stream.set_read_timeout(Some(5 * TIMEOUT))?;
    stream.write_all((request + body).as_bytes())?;

    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length:"));
    let mut body = vec![0; length.unwrap().trim().parse().unwrap()];
    reader.read_exact(&mut body)?;
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    Ok(Reply { status, head, body: String::from_utf8_lossy(&body).into_owned() })
}

/// Waits until `condition` holds.
#[track_caller]
pub fn eventually(what: &str, condition: impl FnMut() -> bool) {
    assert!(wait_for(condition), "timed out waiting until {what}");
}

/// Whether `condition` became true before the timeout.
pub fn wait_for(mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > TIMEOUT {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

/// A child process that is killed when it goes out of scope.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Where a marking page is served.
#[derive(Clone)]
pub struct Site {
    pub host: String,
    pub token: String,
}

/// Starts `markwell review` on the folder `out`.
pub fn review(dir: &TestDir, by: &str) -> (Process, Site) {
    serve(&mut dir.command(&["review", "out", "--by", by]))
}

pub fn serve(command: &mut Command) -> (Process, Site) {
    let mut child = Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut address = String::new();
    BufReader::new(child.0.stdout.take().unwrap()).read_line(&mut address).unwrap();
    let rest = address.trim().strip_prefix("http://").expect("review prints its address");
    let (host, token) = rest.split_once("/?token=").unwrap();
    (child, Site { host: host.to_owned(), token: token.to_owned() })
}

impl Site {
    pub fn address(&self) -> String {
        format!("http://{}/?token={}", self.host, self.token)
    }

    /// `path` ends in its query, which may be just the `?`.
    pub fn get(&self, path: &str) -> Reply {
        send(&self.host, &format!("GET {path}&token={}", self.token), &[], "").unwrap()
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        let reply = self.get(path);
        assert_eq!(reply.status, 200, "{reply:?}");
        serde_json::from_str(&reply.body).unwrap()
    }

    pub fn answer(&self, student: &str, item: &str) -> Value {
        self.json(&format!("/api/answer?student={student}&item={item}"))
    }

    /// Posts to a route of the API, which must accept it.
    #[track_caller]
    pub fn post(&self, route: &str, body: &Value) -> Value {
        let reply = self.try_post(route, body);
        assert_eq!(reply.status, 200, "{reply:?}");
        serde_json::from_str(&reply.body).unwrap()
    }

    pub fn try_post(&self, route: &str, body: &Value) -> Reply {
        let line = format!("POST /api/{route}?token={}", self.token);
        send(&self.host, &line, &[], &body.to_string()).unwrap()
    }

    /// Gives a mark on an `answer` that was fetched earlier, as the page does.
    pub fn give(&self, answer: &Value, marks: &str, comment: &str) -> io::Result<Reply> {
        let line = format!("POST /api/marks?token={}", self.token);
        send(&self.host, &line, &[], &mark_request(answer, marks, comment))
    }
}

/// The body of a request that gives one mark.
pub fn mark_request(answer: &Value, marks: &str, comment: &str) -> String {
    let mut mark = answer["basis"].clone();
    mark["marks"] = marks.into();
    mark["comment"] = comment.into();
    json!([mark]).to_string()
}
