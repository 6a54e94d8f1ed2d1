//! The steps around packing: generating the cases before it, and writing the files after it.

use std::path::Path;

use super::{Generated, archive};
use crate::atomic;
use crate::course::{Assignment, Course};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::grading::Grader;
use crate::grading::generate::CaseGenerator;
use crate::model::{Digest, Files};

/// The generated cases that go into the bundle, so that it needs no reference.
pub fn generate(
    assignment: &Assignment,
    hidden: bool,
    start_engine: impl FnOnce() -> anyhow::Result<Engine>,
) -> anyhow::Result<Generated> {
    let suites = assignment.suites.iter().filter_map(|it| Some((it, it.generate.as_ref()?)));
    let suites = Vec::from_iter(suites.filter(|(_, it)| it.cases > 0 && (hidden || !it.hidden)));
    let mut generated = Generated::new();
    if suites.is_empty() {
        return Ok(generated);
    }
    let engine = start_engine()?;
    let grader = Grader::new(&engine, assignment);
    for (suite, generate) in suites {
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
