//! The command line: one file for each command, with its arguments and its output.

mod check;
mod ci;
mod common;
mod demo;
mod diff;
mod doctor;
mod engine;
mod evaluate;
mod examine;
mod explain;
mod export;
mod grade;
mod hunt;
mod import;
mod list;
mod mark;
mod merge;
mod merge_marks;
mod new;
mod pack;
mod pictures;
mod progress;
mod publish;
mod record;
mod review;
mod schema;
mod shard;
mod similarity;
mod slurm;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use common::{Exit, Global, print_error};

/// Grades programming assignments: fast, sandboxed, and with evidence for every mark.
#[derive(Parser)]
#[command(name = "markwell", version, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Grade a small built-in class
    Demo(demo::Args),
    /// List the assignments of the course
    List(list::Args),
    /// Check one submission on the visible cases
    Check(check::Args),
    /// Grade a class
    Grade(grade::Args),
    /// Open the marking page
    Review(review::Args),
    /// Set or change one manual mark
    Mark(mark::Args),
    /// Merge the manual marks from another copy of the results
    MergeMarks(merge_marks::Args),
    /// Explain a student's total, or replay a test case
    Explain(explain::Args),
    /// Write the marks for a spreadsheet or an LMS
    Export(export::Args),
    /// Find pairs of submissions that look copied
    Similarity(similarity::Args),
    /// Start a new assignment
    New(new::Args),
    /// Fill in expected output from the reference
    Record(record::Args),
    /// Check an assignment with its reference solution
    Verify(verify::Args),
    /// Run the examiners on one submission, and show what they do
    Examine(examine::Args),
    /// Look for wrong programs that earn full marks
    Hunt(hunt::Args),
    /// Import an assignment from another grader's test cases
    Import(import::Args),
    /// Bundle an assignment for students, Gradescope or VPL
    Pack(pack::Args),
    /// Grade one shard of a class
    Shard(shard::Args),
    /// Merge the shards of a class into its results
    Merge(merge::Args),
    /// Write JSON Schemas of the course files, for editors
    Schema(schema::Args),
    /// Show the sandbox level and the toolchains of this machine
    Doctor,
    /// Print a completion script for a shell
    Completions {
        /// The shell to write the script for
        shell: clap_complete::Shell,
    },
    /// Grade one submission inside Gradescope or VPL
    Evaluate(evaluate::Args),
}

pub fn main() -> ExitCode {
    let Cli { global, command } = Cli::parse();
    if global.verbose {
        env_logger::Builder::new().filter_module("markwell", log::LevelFilter::Debug).init();
    }
    let exit = dispatch(command, &global).unwrap_or_else(|error| print_error(&error));
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command, global: &Global) -> anyhow::Result<Exit> {
    match command {
        Command::Demo(args) => demo::run(args),
        Command::List(args) => list::run(args, global),
        Command::Check(args) => check::run(args, global),
        Command::Grade(args) => grade::run(args, global),
        Command::Review(args) => review::run(args),
        Command::Mark(args) => mark::run(args),
        Command::MergeMarks(args) => merge_marks::run(args),
        Command::Explain(args) => explain::run(args, global),
        Command::Export(args) => export::run(args),
        Command::Similarity(args) => similarity::run(args, global),
        Command::New(args) => new::run(args, global),
        Command::Record(args) => record::run(args, global),
        Command::Verify(args) => verify::run(args, global),
        Command::Examine(args) => examine::run(args, global),
        Command::Hunt(args) => hunt::run(args, global),
        Command::Import(args) => import::run(args, global),
        Command::Pack(args) => pack::run(args, global),
        Command::Shard(args) => shard::run(args, global),
        Command::Merge(args) => merge::run(args, global),
        Command::Schema(args) => schema::run(args, global),
        Command::Doctor => doctor::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "markwell", &mut script);
            anstream::print!("{}", String::from_utf8_lossy(&script));
            Ok(Exit::Done)
        }
        Command::Evaluate(args) => evaluate::run(args),
    }
}
