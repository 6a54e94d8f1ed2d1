//! `markwell completions`: prints the tab-completion script for a shell.

use super::common::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "markwell", &mut script);
    anstream::print!("{}", String::from_utf8_lossy(&script));
    Ok(Exit::Done)
}
