//! Works out a notebook's `packages` from its imports.

use std::collections::{BTreeMap, BTreeSet};

use regex::regex;

use super::part::NotebookPart;
use crate::handout::Document;
use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::import::unit::packages::Packages;
use crate::model::Blob;
use crate::notebook::to_python;
use crate::syntax::statements::{Form, is_standard_module, statements};

/// What Markwell stands in for, and what works only in Jupyter or Colab.
const NOT_NEEDED: [&str; 5] = ["otter", "otter-grader", "IPython", "google", "piplite"];

/// `modules` are the assignment's own, each with its source.
pub fn of(
    part: &NotebookPart,
    document: &Document,
    modules: &BTreeMap<String, Vec<String>>,
) -> Vec<String> {
    let cells = document.code().map(|cell| to_python(&cell.source));
    let tests = part.tests().map(|test| test.source());
    let sources = Vec::from_iter(cells.chain(tests).chain(modules.values().flatten().cloned()));
    let mut names = BTreeSet::new();
    for statement in sources.iter().filter_map(|source| statements(source)).flatten() {
        // An import that is tried may be optional.
        names.extend(statement.imports.into_iter().filter(|_| statement.form != Form::Try));
    }
    let all = sources.join("\n");
    let written = Vec::from_iter(
        regex!(r#"run_cell_magic\("(?:write)?file", "(?:-a )?(\w+)"#)
            .captures_iter(&all)
            .map(|it| it[1].to_owned()),
    );
    names.retain(|name| {
        !(is_standard_module(name)
            || NOT_NEEDED.contains(&&**name)
            || modules.contains_key(name)
            || written.contains(name))
    });
    let has_pandas = names.contains("pandas");
    let plots = has_pandas && regex!(r"\.(plot|hist|boxplot)\s*[.(]").is_match(&all)
        || regex!(r#"run_line_magic\("(matplotlib|pylab)""#).is_match(&all)
        || names.remove("pylab")
        || names.remove("mpl_toolkits");
    names.extend(plots.then(|| "matplotlib".to_owned()));
    names.extend((has_pandas && all.contains(".xlsx")).then(|| "openpyxl".to_owned()));
    names.extend(part.cell_setup.contains("'numpy'").then(|| "numpy".to_owned()));
    names.into_iter().collect()
}

/// Notes the requirements that the notebook never imports. Listing one would stop all grading on a
/// machine that lacks it.
pub fn note_unlisted(requirements: &str, part: &NotebookPart, draft: &mut Draft) {
    let (mut project, mut packages) = (Project::default(), Packages::default());
    project.files.insert("requirements".to_owned(), Blob::new(requirements.to_owned()));
    packages.add_file("requirements", &project, &mut Draft::default());
    let known = || part.packages.iter().map(String::as_str).chain(NOT_NEEDED);
    packages.names.retain(|name| !known().any(|it| it.eq_ignore_ascii_case(name)));
    let what = "the notebook imports no module named as these requirements, so add to \
                `packages` any that students need";
    draft.note_on(what, &packages.names);
}
