//! `markwell explain`: for an appeal, how a student's total came about, or one case run again.

mod account;
mod replay;

use std::path::PathBuf;

use anstream::print;

use super::common::{Exit, Global};
use super::engine;
use crate::review::ResultsDir;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// The student's id
    student: String,
    /// Run this case again on the stored work; the suite may be left out where it is clear
    #[arg(long, value_name = "SUITE/NAME")]
    case: Option<String>,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let ledger = ResultsDir::open(&args.dir)?;
    let student = ledger.student(&args.student)?;
    match &args.case {
        Some(case) => replay::replay(&args, global, ledger.results(), &student.record, case),
        None => {
            print!("{}", account::account(&ledger, student));
            Ok(Exit::Done)
        }
    }
}
