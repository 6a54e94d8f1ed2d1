//! `markwell review`: serves the marking page until it is stopped.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anstream::{eprintln, println};

use super::common::{Exit, Global};
use super::mark::Marker;
use super::publish;
use crate::diag::Diagnostic;
use crate::results::drafts;
use crate::review::{Publisher, ScoredClass, Server, Settings};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// The port on 127.0.0.1 to listen on [default: the one you had last, or any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Start with students' names hidden
    #[arg(long)]
    hide_names: bool,
    #[command(flatten)]
    marker: Marker,
}

pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    let Args { dir, port, hide_names, marker } = args;
    let class = ScoredClass::open(&dir)?;
    let settings = Settings { dir: dir.clone(), by: marker.name()?, hide_names };
    let listener = listen(port, &settings)?;

    let publisher = Publisher::start(move || {
        publish::refresh(&dir).map(drop).map_err(|error| {
            error.downcast_ref().map_or_else(|| format!("{error:#}"), Diagnostic::sentences)
        })
    })?;
    let last = publisher.clone();
    ctrlc::set_handler(move || std::process::exit(finish(&last) as i32))?;

    eprintln!("Marking as {}. Open this address in a browser; Ctrl-C stops.", settings.by);
    let server = Server::new(listener, class, settings, publisher);
    println!("{}", server.address()?);
    server.serve()?;
    Ok(Exit::Done)
}

fn listen(
    port: Option<u16>,
    Settings { dir, by, .. }: &Settings,
) -> Result<TcpListener, Diagnostic> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port) => bind(port),
        None => bind(drafts::last_port(dir, by).unwrap_or(0)).or_else(|_| bind(0)),
    };
    let listener = listener.map_err(|error| {
        let help = "choose another --port, or leave it out to take a free one";
        Diagnostic::new(format!("can't listen on port {}: {error}", port.unwrap_or(0)), help)
    })?;
    // A folder that is read-only can still be looked at.
    let _ = listener.local_addr().and_then(|address| drafts::keep_port(dir, by, address.port()));
    Ok(listener)
}

/// Leaves the reports up to date with the last marks.
fn finish(publisher: &Publisher) -> Exit {
    publisher.flush();
    publisher.error().map_or(Exit::Done, |error| {
        eprintln!("error: the marks are saved, but the reports were not rewritten: {error}");
        Exit::NotGraded
    })
}
