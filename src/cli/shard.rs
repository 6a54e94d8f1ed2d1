//! `markwell shard`: grades part of a class into a file, for `markwell merge`.

use anstream::println;
use clap::builder::{StringValueParser, TypedValueParser};

use super::common::{Exit, Global};
use super::{grade, publish};
use crate::cluster::merge::{class_digest, course_digest};
use crate::model::ShardIndex;
use crate::model::text::count;
use crate::results::shard::{Manifest, ShardFile};
use crate::score;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    work: grade::Work,
    /// Grade shard K of N, counted from 1
    #[arg(long, value_name = "K/N", value_parser = StringValueParser::new().try_map(ShardIndex::try_from))]
    shard: ShardIndex,
}

pub fn run(Args { work, shard: index }: Args, global: &Global) -> anyhow::Result<Exit> {
    let (course, assignment, mut class) = work.read(global)?;
    let inputs = (course_digest(&assignment), class_digest(&class.submissions));
    class.submissions = index.select(class.submissions);
    let (engine, assignment) = work.start(&course, assignment)?;
    work.out.claim(&assignment.id)?;
    let run = grade::run_class(&engine, &assignment, &class);
    let results = score::class(run.clone(), &[]);
    let manifest = Manifest::new(index, inputs, &results, work.shard_command(global));
    let file = ShardFile { path: work.out.shard_file(index), manifest };
    file.save(&run, &grade::files(&assignment, &class))?;
    println!("Shard {index}: {} in {}", count(run.records.len(), "student"), file.path.display());
    publish::print_grader_errors(&results.students);
    Ok(Exit::of(&results.students))
}
