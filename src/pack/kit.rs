//! A student's kit: a course folder without the hidden cases, and what checks it in CI.

use super::{Generated, course, fill, packages, requirements, word};
use crate::course::Assignment;
use crate::diag::Diagnostic;
use crate::model::text::{one_line, wanted_file};
use crate::model::{Blob, FilePattern, Files};

const README: &str = include_str!("templates/kit-readme.md");
const WORKFLOW: &str = include_str!("templates/github-workflow.yml");
const GITLAB: &str = include_str!("templates/gitlab-ci.yml");
const ATTRIBUTES: &str = "# Expected output is compared byte for byte.\n/testcases/** -text\n";

/// The kit's files. CI installs Markwell from `git`, or else from where a variable says.
pub fn files(
    assignment: &Assignment,
    generated: &Generated,
    git: Option<&str>,
) -> Result<Files, Diagnostic> {
    let id = &assignment.id;
    let mut files = course(assignment, generated, false)?;
    let mut links = String::new();
    for (name, blob) in assignment.helpers.iter().filter(|(name, _)| is_statement(name)) {
        let path = format!("testcases/{id}/{name}");
        if !name.contains('/') {
            links += &format!("The task is in [{path}](<{path}>).\n\n");
        }
        files.insert(path, blob.clone());
    }
    let entry = |name: &FilePattern| match assignment.rubric.is_driver(name) {
        true => format!("- the source files that `{name}` uses\n"),
        false if name.contains(['*', '?']) => format!("- {}\n", wanted_file(name)),
        false => format!("- `{}`\n", name.replace('|', "` or `")),
    };
    let wanted: String = assignment.rubric.wanted.iter().map(entry).collect();
    let yaml = |text: &str| serde_json::Value::from(text).to_string();
    let values: [(&str, &str); 9] = [
        ("TITLE", &one_line(&assignment.rubric.title)),
        ("STATEMENT", &links),
        ("WANTED", &wanted),
        ("WORD", &word(id)),
        ("ID", &yaml(id)),
        ("PACKAGES", &packages(assignment).join(" ")),
        ("REQUIREMENTS", &requirements(assignment)),
        ("GITHUB", &yaml(git.unwrap_or("${{ vars.MARKWELL_GIT }}"))),
        ("GITLAB", &yaml(git.unwrap_or_default())),
    ];
    let made = [
        ("README.md", README),
        (".github/workflows/markwell.yml", WORKFLOW),
        (".gitlab-ci.yml", GITLAB),
    ];
    files.extend(made.map(|(path, template)| (path.to_owned(), fill(template, &values))));
    files.insert(".gitattributes".to_owned(), Blob::new(ATTRIBUTES));
    Ok(files)
}

/// A document named `statement`, or anything in the folder of that name, such as its pictures.
pub fn is_statement(name: &str) -> bool {
    const KINDS: [&str; 7] = ["md", "txt", "pdf", "html", "docx", "odt", "rst"];
    let name = name.to_lowercase();
    name.starts_with("statement/")
        || name.strip_prefix("statement.").is_some_and(|kind| KINDS.contains(&kind))
}
