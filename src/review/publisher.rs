//! Rewrites the results, the gradebook and the pages while the marker carries on.
//!
//! A mark is safe once it is stored, so the marker never waits for this. It has a low
//! priority, because a large class would otherwise take every core from the browser.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

/// A burst of marks is published once, after this long without another...
const PAUSE: Duration = Duration::from_millis(400);
/// ...or this long after its first, for a marker who never pauses.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

enum Message {
    Changed,
    /// The thread drops the sender once all earlier changes are published.
    Flush(Sender<()>),
}

#[derive(Clone)]
pub struct Publisher {
    messages: Sender<Message>,
    error: Arc<Mutex<Option<String>>>,
}

impl Publisher {
    pub fn start(
        publish: impl Fn() -> Result<(), String> + Send + Sync + 'static,
    ) -> Result<Self, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new().start_handler(|_| lower_priority()).build()?;
        let (messages, inbox) = mpsc::channel();
        let error = Arc::new(Mutex::new(None));
        let outcome = Arc::clone(&error);
        thread::spawn(move || {
            for message in &inbox {
                if let Message::Changed = message {
                    let flush = await_pause(&inbox);
                    let failure = pool.install(&publish).err();
                    *outcome.lock() = failure;
                    drop(flush);
                }
            }
        });
        Ok(Self { messages, error })
    }

    pub fn notify(&self) {
        // The thread ends only with the process.
        let _ = self.messages.send(Message::Changed);
    }

    /// Returns when every change so far has been published, or has failed to be.
    pub fn flush(&self) {
        let (done, wait) = mpsc::channel();
        let _ = self.messages.send(Message::Flush(done));
        let _ = wait.recv();
    }

    /// Why the last attempt failed, if it did.
    pub fn error(&self) -> Option<String> {
        self.error.lock().clone()
    }
}

/// Only on Linux does `nice` apply to one thread. If it fails, the page is slower but still right.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

/// Gives the request to flush that cut the wait short, if one did.
fn await_pause(inbox: &Receiver<Message>) -> Option<Sender<()>> {
    let start = Instant::now();
    while start.elapsed() < LONGEST_WAIT {
        if let Message::Flush(done) = inbox.recv_timeout(PAUSE).ok()? {
            return Some(done);
        }
    }
    None
}
