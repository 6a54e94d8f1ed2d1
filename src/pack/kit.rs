//! A student's kit: a course folder without the hidden cases, with CI workflows.

use super::{Generated, course, fill, notebook};
use crate::course::Assignment;
use crate::diag::Result;
use crate::model::text::{describe_pattern, one_line};
use crate::model::{Blob, FilePattern, Files, has_wildcards};

const TEMPLATES: [(&str, &str); 3] = [
    ("README.md", include_str!("templates/kit-readme.md")),
    (".github/workflows/markwell.yml", include_str!("templates/github-workflow.yml")),
    (".gitlab-ci.yml", include_str!("templates/gitlab-ci.yml")),
];
const ATTRIBUTES: &str = "# Expected output is compared byte for byte.\n/testcases/** -text\n";

/// The kit's files. CI installs Markwell from `git`, or else from the URL in a variable.
pub fn files(
    assignment: &Assignment,
    generated: &Generated,
    git: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Files> {
    let id = &assignment.id;
    let mut files = notebook::files(assignment, warnings)?;
    files.extend(course(assignment, generated, false)?);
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
        false if has_wildcards(name) => format!("- {}\n", describe_pattern(name)),
        false => format!("- `{}`\n", Vec::from_iter(name.choices()).join("` or `")),
    };
    let required: String = assignment.rubric.required_files.iter().map(entry).collect();
    let yaml = |text: &str| serde_json::Value::from(text).to_string();
    let values: [(&str, &str); 6] = [
        ("TITLE", &one_line(&assignment.rubric.title)),
        ("STATEMENT", &links),
        ("REQUIRED", &required),
        ("ID", &yaml(id)),
        ("GITHUB", &yaml(git.unwrap_or("${{ vars.MARKWELL_GIT }}"))),
        ("GITLAB", &yaml(git.unwrap_or_default())),
    ];
    files.extend(TEMPLATES.map(|(path, text)| (path.to_owned(), fill(text, assignment, &values))));
    files.insert(".gitattributes".to_owned(), Blob::new(ATTRIBUTES));
    Ok(files)
}

/// A document named `statement`, or anything in the folder of that name, such as its pictures.
pub fn is_statement(name: &str) -> bool {
    const EXTENSIONS: [&str; 7] = ["md", "txt", "pdf", "html", "docx", "odt", "rst"];
    let name = name.to_lowercase();
    name.starts_with("statement/")
        || name.strip_prefix("statement.").is_some_and(|kind| EXTENSIONS.contains(&kind))
}
