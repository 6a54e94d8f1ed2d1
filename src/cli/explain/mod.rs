//! `markwell explain`: explains a student's total, or runs one case again.

mod breakdown;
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
    /// Run this case again on the stored work; the suite may be omitted if the name is unique
    #[arg(long, value_name = "SUITE/NAME")]
    case: Option<String>,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let class = args.dir.load()?;
    let student = class.student(&args.student)?;
    let Some(case) = &args.case else {
        print!("{}", breakdown::render(&class, student));
        return Ok(Exit::Done);
    };
    replay::run(&args.engine, global, &args.dir, class.results(), &student.record, case)
}
