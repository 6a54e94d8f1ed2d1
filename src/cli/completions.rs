//! `markwell completions`: a script that teaches a shell the commands and flags.

use clap::CommandFactory;

use super::Cli;
use super::common::{Exit, Global};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "markwell", &mut script);
    anstream::print!("{}", String::from_utf8_lossy(&script));
    Ok(Exit::Done)
}
