//! `markwell review`: serves the marking page until it is stopped.

use std::net::{Ipv4Addr, TcpListener};

use anstream::{eprintln, println};

use super::common::Exit;
use super::mark::Marker;
use super::publish;
use crate::diag::Diagnostic;
use crate::results::ResultsDir;
use crate::review::{Publisher, Session, Settings, serve};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` wrote
    dir: ResultsDir,
    /// The port on 127.0.0.1 to listen on [default: the one you used last, or any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Start with students' names hidden
    #[arg(long)]
    hide_names: bool,
    #[command(flatten)]
    marker: Marker,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { dir, port, hide_names, marker } = args;
    let class = dir.load()?;
    let settings = Settings { dir: dir.clone(), by: marker.name()?, hide_names };
    let listener = listen(port, &dir, &settings.by)?;

    let publisher = Publisher::start(dir, publish::RENDERERS)?;
    let last = publisher.clone();
    ctrlc::set_handler(move || std::process::exit(finish(&last) as i32))?;

    eprintln!("Marking as {}. Open this address in a browser; Ctrl-C stops.", settings.by);
    let session = Session::new(class, settings, publisher);
    serve(listener, session, |address| println!("{address}"))?;
    Ok(Exit::Done)
}

fn listen(port: Option<u16>, dir: &ResultsDir, by: &str) -> Result<TcpListener, Diagnostic> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port) => bind(port),
        None => bind(dir.last_port(by).unwrap_or(0)).or_else(|_| bind(0)),
    };
    let listener = listener.map_err(|error| {
        let help = "choose another --port, or omit it to use a free one";
        Diagnostic::new(format!("can't listen on port {}: {error}", port.unwrap_or(0)), help)
    })?;
    // A read-only folder can still be viewed.
    if let Err(error) = listener.local_addr().and_then(|address| dir.save_port(by, address.port()))
    {
        log::warn!("can't save the port: {error}");
    }
    Ok(listener)
}

/// Updates the reports with the last marks.
fn finish(publisher: &Publisher) -> Exit {
    publisher.flush();
    publisher.error().map_or(Exit::Done, |error| {
        eprintln!("error: the marks are saved, but the reports were not rewritten: {error}");
        Exit::NotGraded
    })
}
