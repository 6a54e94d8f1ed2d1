//! `markwell hunt`.

use super::{Exit, Global};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> anyhow::Result<Exit> {
    anyhow::bail!("this command is not built yet")
}
