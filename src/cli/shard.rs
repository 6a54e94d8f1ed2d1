//! `markwell shard`: grades one share of a class into a file, for `markwell merge`.

use anstream::println;

use super::common::{Exit, Global};
use super::{grade, publish};
use crate::cluster::Share;
use crate::cluster::shard::{self, Label};
use crate::model::GradeStatus;
use crate::model::text::count;
use crate::score;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    work: grade::Work,
    /// Grade the Kth of N shares, counted from 1
    #[arg(long, value_name = "K/N")]
    shard: Share,
}

pub fn run(Args { work, shard: share }: Args, global: &Global) -> anyhow::Result<Exit> {
    let (course, assignment, mut class) = work.read(global)?;
    let versions = (shard::course_digest(&assignment), shard::class_digest(&class.submissions));
    class.submissions = share.take(class.submissions);
    let (engine, assignment) = work.start(&course, assignment)?;
    publish::claim(&work.out, &assignment.id)?;
    let run = grade::examine(&engine, &assignment, &class);

    let students = score::class(run.clone(), &[]).students;
    let label = Label {
        release: shard::RELEASE.to_owned(),
        assignment: assignment.id.clone(),
        share,
        course: versions.0,
        class: versions.1,
        toolchains: run.toolchains.clone(),
        faults: students.iter().filter(|one| one.grade.status == GradeStatus::NotGraded).count(),
        command: work.shard_command(global),
        made: jiff::Timestamp::now(),
    };
    let path = shard::path(&work.out, share);
    shard::save(&path, &label, &run, &grade::files(&assignment, &class))?;
    println!("Shard {share}: {} in {}", count(students.len(), "student"), path.display());
    publish::tell_faults(&students);
    Ok(if label.faults > 0 { Exit::NotGraded } else { Exit::Done })
}
