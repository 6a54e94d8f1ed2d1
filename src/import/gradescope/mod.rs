//! Imports a Gradescope autograder that runs unittest with gradescope-utils, keeping its points.

mod helpers;
mod placement;
mod points;
mod runner;
mod scripts;
mod suites;

use std::fs::File;
use std::path::Path;

use zip::ZipArchive;

use super::draft::{CPU_SECONDS, Draft, Part, UnitTests};
use super::options::Options;
use super::project::Project;
use super::unit::files::Mentions;
use super::unit::{files, solution};
use crate::diag::Result;
use crate::languages;
use crate::model::path;
use crate::model::text::{count, listed};
pub use runner::has_runner;
use scripts::ENTRY;
use suites::Group;

const FRAMEWORK: &str = "unittest";
/// What Gradescope gives an autograder by default.
const MEMORY_MIB: i64 = 768;

pub fn recognises(folder: &Path) -> bool {
    [folder.to_owned(), folder.join("source")].iter().any(|it| it.join(ENTRY).is_file())
}

/// The files of the zip at `path`, if it is an autograder.
pub fn zipped(path: &Path) -> Result<Option<Project>> {
    let file = Some(path).filter(|it| it.is_file()).and_then(|it| File::open(it).ok());
    let Some(archive) = file.and_then(|it| ZipArchive::new(it).ok()) else { return Ok(None) };
    let is_entry = |index| {
        archive.by_index_data(index).is_ok_and(|it| it.name_raw().ends_with(ENTRY.as_bytes()))
    };
    (0..archive.len()).any(is_entry).then(|| Project::of_zip(path, archive)).transpose()
}

pub fn read(project: Project, options: &Options) -> Result<Draft> {
    let project = at_entry(project)?;
    let mut draft = Draft { origin: "a Gradescope autograder".to_owned(), ..Draft::default() };
    let runner = runner::read(&project, &mut draft)?;
    let submitted = scripts::submitted(&project, &runner.file, options.program()?, &mut draft)?;
    solution::take(&project, &submitted.names[0], &mut draft);
    let mut own = helpers::students_files(&project, &runner.tests, &submitted, &draft.reference);
    let tests = Vec::from_iter(runner.tests.iter().filter(|it| !own.contains(it)).cloned());
    let tests = files::with_tests(&project, FRAMEWORK, &tests);
    if tests.is_empty() {
        let help = "import the whole autograder, with the test files that `discover` names";
        return Err(project.error(&runner.file, "this finds no test in the autograder", help));
    }
    placement::move_to_packages(&project, &tests, &mut own, &mut draft);
    let helpers = helpers::find(&project, &runner, &tests, &own, submitted.takes_all, &mut draft);
    let all = [&tests[..], &helpers[..]].concat();
    let reader = points::Reader::new(&project, &tests, &all);
    let groups = match (reader.points(&mut draft), &options.marks) {
        (Ok(points), _) => suites::divide(&project, &own, &points),
        (Err(_), Some(marks)) => vec![Group::whole(&own, &tests, marks.clone())],
        (Err(error), None) => return Err(error),
    };
    if groups.is_empty() {
        let help = "give a test a @weight above 0; without one it scores nothing on Gradescope";
        return Err(project.error(&tests[0], "no test has any points", help));
    }
    let packages = scripts::packages(&project, &mut draft);
    for Group { programs, tests: chosen, marks } in &groups {
        let mut unit = UnitTests {
            framework: FRAMEWORK,
            packages: packages.clone(),
            needs_weights: true,
            hidden: runner.hidden,
            visible: if runner.hidden { reader.visible(chosen) } else { Vec::new() },
            memory: Some(MEMORY_MIB),
            ..UnitTests::default()
        };
        let mentions = Mentions::of(&project, chosen);
        let imported = tests.iter().filter(|it| !chosen.contains(it) && mentions.names(it));
        let helpers = Vec::from_iter(helpers.iter().chain(imported).cloned());
        files::copy(&project, chosen, &helpers, &mut unit, &mut draft);
        let stems = Vec::from_iter(programs.iter().map(|it| path::stem(it)));
        let name = if groups.len() == 1 { "tests".to_owned() } else { stems.join(" ") };
        let part = Part::new(&programs.join("|"), marks.clone(), Vec::new());
        draft.parts.push(Part { name, unit: Some(unit), ..part });
    }
    all.iter().for_each(|name| warn_of_paths(&project, name, &mut draft));
    draft.note(format!(
        "Gradescope limits only the whole run; here each test has {CPU_SECONDS} s of CPU time, so \
         raise `timeout` if a correct program needs more"
    ));
    Ok(draft)
}

/// The project from the folder that has `run_autograder`. A zip may have a folder around that.
fn at_entry(project: Project) -> Result<Project> {
    let entries = project.files.keys().filter(|name| path::name(name) == ENTRY);
    let folders = Vec::from_iter(entries.map(|name| path::folder(name).to_owned()));
    let depth = |folder: &&String| folder.matches('/').count();
    let least = folders.iter().map(|it| depth(&it)).min();
    match Vec::from_iter(folders.iter().filter(|it| Some(depth(it)) == least))[..] {
        [folder] => Ok(project.below(folder)),
        [] => Err(project.error(
            "",
            format!("there is no {ENTRY}"),
            "pass the autograder's zip or folder",
        )),
        ref several => {
            let names = listed(several.iter().map(|it| it.as_str()), 5);
            let help = "unpack them, and import the folder of one";
            Err(project.error("", format!("there are several autograders: {names}"), help))
        }
    }
}

fn warn_of_paths(project: &Project, name: &str, draft: &mut Draft) {
    if !languages::is_source(name) && !name.ends_with(".sh") {
        return;
    }
    let text = project.text(name);
    let pattern = regex::regex!(
        r#"^[^#]*?((?:/autograder\b|\.\./submission|\bsubmission_metadata)[\w./-]*)"#
    );
    let mut uses =
        (1..).zip(text.lines()).filter_map(|(at, line)| Some((at, pattern.captures(line)?)));
    let Some((number, first)) = uses.next() else { return };
    let more = Some(uses.count()).filter(|it| *it > 0);
    let more = more
        .map(|it| format!(", and such paths on {}", count(it, "more line")))
        .unwrap_or_default();
    draft.left_out.push(format!(
        "{}, which {name}:{number} uses{more}: Gradescope's folders don't exist here, so edit the \
         test. The submission and the autograder's files are both in the current folder",
        &first[1]
    ));
}
