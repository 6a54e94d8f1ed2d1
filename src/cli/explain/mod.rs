//! `markwell explain`: for an appeal, how a student's total came about, or one case run again.

mod account;
mod replay;

use anstream::print;

use super::common::{Exit, Global};
use super::engine;
use crate::results::ResultsDir;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` wrote
    dir: ResultsDir,
    /// The student's id
    student: String,
    /// Run this case again on the stored work; the suite may be left out where it is clear
    #[arg(long, value_name = "SUITE/NAME")]
    case: Option<String>,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let class = args.dir.load()?;
    let student = class.student(&args.student)?;
    match &args.case {
        Some(case) => replay::replay(&args, global, class.results(), &student.record, case),
        None => {
            print!("{}", account::account(&class, student));
            Ok(Exit::Done)
        }
    }
}
