//! The steps around packing: generating the cases before it, and writing the files after it.

use std::path::Path;

use super::{Generated, archive};
use crate::atomic;
use crate::course::generate::Generate;
use crate::course::{Assignment, Course, Suite};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::grading::generate::CaseGenerator;
use crate::grading::{Grader, unit_tests};
use crate::model::{Digest, Files};

/// Lists the unit tests, and returns the generated cases, so that the bundle needs no reference.
pub fn generate(
    assignment: &mut Assignment,
    hidden: bool,
    start_engine: impl FnOnce() -> anyhow::Result<Engine>,
) -> anyhow::Result<Generated> {
    let is_packed = |it: &&Generate| it.cases > 0 && (hidden || !it.hidden);
    let needs_reference =
        |it: &Suite| it.is_unlisted() || it.generate.iter().any(|it| is_packed(&it));
    let mut generated = Generated::new();
    if !assignment.suites.iter().any(needs_reference) {
        return Ok(generated);
    }
    let engine = start_engine()?;
    if let Some(error) = unit_tests::list(&engine, assignment)?.pop() {
        return Err(error.into());
    }
    let grader = Grader::new(&engine, assignment);
    for suite in &assignment.suites {
        let Some(generate) = suite.generate.as_ref().filter(is_packed) else { continue };
        let cases = CaseGenerator::new(&grader, suite, generate)?.suite_cases()?;
        let keys = cases.iter().map(|it| it.draft.keys(&it.case.name, it.case.hidden));
        generated.insert(suite.name.to_string(), keys.collect());
    }
    Ok(generated)
}

/// Refuses a non-empty folder: it may hold someone's work, or a case that is now hidden.
pub fn write(out: &Path, files: &Files) -> anyhow::Result<()> {
    let unwritable =
        |error: std::io::Error| Diagnostic::new(error.to_string(), "give --out a writable path");
    if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Ok(atomic::write(out, &archive::zip(files)?).map_err(unwritable)?);
    }
    if out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let error = Diagnostic::new("this folder is not empty", "remove it, or give --out another");
        return Err(error.in_file(out.display()).into());
    }
    for (path, contents) in files {
        let path = out.join(path);
        atomic::write(&path, contents).map_err(unwritable)?;
        #[cfg(unix)]
        if archive::is_executable(contents) {
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
    }
    Ok(())
}

/// How many of the hidden cases are also in the built-in course, which anyone can read.
pub fn public_cases(assignment: &Assignment) -> usize {
    let hidden = |assignment: &Assignment| -> Vec<String> {
        let cases = assignment.suites.iter().flat_map(|suite| &suite.cases).filter(|it| it.hidden);
        let keys = cases.map(|it| (Digest::of(&it.job.stdin), &it.job.args, it.kind.fingerprint()));
        keys.map(|key| format!("{key:?}")).collect()
    };
    let course = Course::built_in();
    let built_in = course.ids().into_iter().flatten().flat_map(|id| course.load(&id));
    let public: Vec<String> = built_in.flat_map(|assignment| hidden(&assignment)).collect();
    hidden(assignment).iter().filter(|case| public.contains(case)).count()
}
