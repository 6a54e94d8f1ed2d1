//! Rewrites the results, the gradebook and the pages in the background.
//!
//! A mark is safe once it is stored, so the marker never waits for this. It has a low
//! priority, because a large class would otherwise take every core from the browser.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;

use crate::diag::Diagnostic;
use crate::results::{Renderers, ResultsDir};

/// A series of marks is published once, when there has been no new mark for this long.
const PAUSE: Duration = Duration::from_millis(400);
/// The longest delay for a marker who never pauses.
const MAX_DELAY: Duration = Duration::from_secs(5);

enum Message {
    Changed,
    /// The thread drops the sender once all earlier changes are published.
    Flush(Sender<()>),
}

#[derive(Clone)]
pub struct Publisher {
    messages: Sender<Message>,
    error: Arc<Mutex<Option<anyhow::Error>>>,
}

impl Publisher {
    pub fn start(dir: ResultsDir, renderers: Renderers) -> anyhow::Result<Self> {
        let pool = ThreadPoolBuilder::new().start_handler(|_| lower_priority()).build()?;
        let (messages, inbox) = mpsc::channel();
        let error = Arc::new(Mutex::new(None));
        let last_error = Arc::clone(&error);
        thread::spawn(move || {
            for _ in inbox.iter().filter(|message| matches!(message, Message::Changed)) {
                let flush = await_pause(&inbox);
                let result = pool.install(|| dir.republish(&renderers));
                *last_error.lock() = result.err();
                drop(flush);
            }
        });
        Ok(Self { messages, error })
    }

    pub fn notify(&self) {
        // This cannot fail, because the thread runs until the process ends.
        let _ = self.messages.send(Message::Changed);
    }

    /// Returns when every change so far is published, or publishing has failed.
    pub fn flush(&self) {
        let (done, wait) = mpsc::channel();
        let _ = self.messages.send(Message::Flush(done));
        let _ = wait.recv();
    }

    /// Why the last attempt failed, if it did.
    pub fn error(&self) -> Option<String> {
        self.error.lock().as_ref().map(|error| {
            error.downcast_ref().map_or_else(|| format!("{error:#}"), Diagnostic::sentences)
        })
    }
}

/// `nice` applies to a single thread only on Linux. Without it the page is only slower.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(10) {
        log::debug!("can't lower the priority of publishing: {error}");
    }
}

/// Returns the flush request that ended the wait early, if there was one.
fn await_pause(inbox: &Receiver<Message>) -> Option<Sender<()>> {
    let start = Instant::now();
    while start.elapsed() < MAX_DELAY {
        if let Message::Flush(done) = inbox.recv_timeout(PAUSE).ok()? {
            return Some(done);
        }
    }
    None
}
