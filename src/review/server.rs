//! Starts the web server, and holds what its requests share.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::files::Shelf;
use super::publisher::Publisher;
use super::{ScoredClass, guard, routes};
use crate::diag::Diagnostic;
use crate::results::{ResultsDir, unique_id};

pub struct Settings {
    pub dir: ResultsDir,
    /// The marker's name, stored with each mark.
    pub by: String,
    pub hide_names: bool,
}

pub(super) struct Session {
    pub settings: Settings,
    pub shelf: Shelf,
    pub publisher: Publisher,
    class: Mutex<ScoredClass>,
}

impl Session {
    /// The class, with the latest changes to the folder loaded.
    pub fn class(&self) -> Result<MutexGuard<'_, ScoredClass>, Diagnostic> {
        let mut class = self.class.lock();
        class.refresh()?;
        Ok(class)
    }
}

pub struct Server {
    listener: TcpListener,
    token: Arc<str>,
    session: Arc<Session>,
}

impl Server {
    pub fn new(
        listener: TcpListener,
        class: ScoredClass,
        settings: Settings,
        publisher: Publisher,
    ) -> Self {
        // An earlier server may have been killed before it published its last marks.
        if class.marks().next().is_some() {
            publisher.notify();
        }
        let shelf = Shelf::new(settings.dir.clone());
        let session = Session { settings, shelf, publisher, class: Mutex::new(class) };
        Self { listener, token: unique_id().into(), session: Arc::new(session) }
    }

    /// The address to open, with its secret.
    pub fn address(&self) -> io::Result<String> {
        Ok(format!("http://{}/?token={}", self.listener.local_addr()?, self.token))
    }

    /// Answers requests until the process ends.
    pub fn serve(self) -> io::Result<()> {
        let guard = axum::middleware::from_fn_with_state(self.token, guard::guard);
        let router = routes::router(self.session).layer(guard);
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
        })
    }
}
