//! Rules about how a program is written: the `rule` and `gate` tables of a rubric.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::{List, entries};
pub use super::text::config::SearchKeys;
use super::text::config::{self as text, Part, TextSearch};
use crate::config::table::{Table, keys};
use crate::diag::Diagnostic;
use crate::languages;
use crate::model::FilePattern;
use crate::notebook::is_notebook;
use crate::syntax::{Construct, Grammar};

/// A rule's keys. All of its conditions must be met.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Rule", deny_unknown_fields)]
pub struct RuleKeys {
    /// The file to read.
    file: Option<String>,
    /// Look only at this function and the helpers that it calls. A method may be `Class.name`.
    function: Option<String>,
    /// Like `function`, for the function that this suite finds by its shape.
    function_of: Option<String>,
    /// Whether the function's helpers count. True unless set.
    helpers: Option<bool>,
    /// Functions that are marked separately, and so are never checked.
    except: Option<List<String>>,
    /// Constructs that must all be used.
    requires: Option<List<Construct>>,
    /// Constructs that must not be used.
    forbids: Option<List<Construct>>,
    /// What must be called: `area`, `math.sqrt`, or a method such as `.append`.
    requires_calls: Option<List<String>>,
    /// What may not be used, even under another name: `max`, `heapq.*`, `.sort`.
    forbids_calls: Option<List<String>>,
    /// The only library functions and methods that may be used.
    only_builtins: Option<List<String>>,
    /// Modules, packages or headers that must be imported.
    requires_imports: Option<List<String>>,
    /// Modules, packages or headers that may not be imported.
    forbids_imports: Option<List<String>>,
    /// The only imports allowed besides the submission's files. `stdlib` is the standard library.
    only_imports: Option<List<String>>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub file: Option<FilePattern>,
    pub function: Option<String>,
    /// A suite that finds a function by its shape.
    pub function_of: Option<String>,
    pub helpers: bool,
    pub except: Vec<String>,
    pub conditions: Vec<Condition>,
    /// What the file's text or comments must have. A rule has these or conditions, never both.
    pub searches: Vec<TextSearch>,
}

impl Rule {
    /// Whether it asks for something, so that no file at all cannot meet it.
    pub fn requires_something(&self) -> bool {
        let is_required = |it: &Condition| matches!(it, Condition::Requires(_));
        !self.searches.is_empty() || self.conditions.iter().any(is_required)
    }
}

#[derive(Clone, Debug)]
pub enum Condition {
    Requires(Query),
    Forbids(Query),
}

/// What a condition looks for.
#[derive(Clone, Debug)]
pub enum Query {
    Construct(Construct),
    Call(String),
    Import(String),
    /// Any library function or method except these.
    BuiltinExcept(Vec<String>),
    /// Any import except these.
    ImportExcept(Vec<String>),
}

pub fn read(table: &Table) -> Result<Rule, Diagnostic> {
    table.only(&[keys::<RuleKeys>(), &Part::KEYS.map(|(key, _)| key)])?;
    let keys: RuleKeys = table.read()?;
    let searches = text::read(table)?;
    match searches.is_empty() {
        true => check_scope(table, &keys)?,
        false => check_text_rule(table)?,
    }
    let constructs = |list: Option<List<Construct>>| entries(list).map(Query::Construct);
    let names = |key, kind, list| checked_names(table, key, kind, entries(list));
    let calls = |key, list| names(key, Name::Call, list).map(Vec::into_iter);
    let imports = |key, list| names(key, Name::Import, list).map(Vec::into_iter);
    let required = constructs(keys.requires)
        .chain(calls("requires_calls", keys.requires_calls)?.map(Query::Call))
        .chain(imports("requires_imports", keys.requires_imports)?.map(Query::Import));
    let mut forbidden: Vec<Query> = constructs(keys.forbids)
        .chain(calls("forbids_calls", keys.forbids_calls)?.map(Query::Call))
        .chain(imports("forbids_imports", keys.forbids_imports)?.map(Query::Import))
        .collect();
    if keys.only_builtins.is_some() {
        forbidden.push(Query::BuiltinExcept(calls("only_builtins", keys.only_builtins)?.collect()));
    }
    if keys.only_imports.is_some() {
        forbidden.push(Query::ImportExcept(imports("only_imports", keys.only_imports)?.collect()));
    }
    let conditions: Vec<Condition> = required
        .map(Condition::Requires)
        .chain(forbidden.into_iter().map(Condition::Forbids))
        .collect();
    if conditions.is_empty() && searches.is_empty() {
        let help = "add a condition, such as `requires = \"while\"` or `forbids_calls = \"max\"`";
        return Err(table.error("", "this rule has no conditions", help));
    }
    Ok(Rule {
        file: keys.file.map(FilePattern::from),
        function: checked_names(table, "function", Name::Function, keys.function)?.pop(),
        function_of: keys.function_of,
        helpers: keys.helpers.unwrap_or(true),
        except: names("except", Name::Excepted, keys.except)?,
        conditions,
        searches,
    })
}

fn check_text_rule(table: &Table) -> Result<(), Diagnostic> {
    let other = keys::<RuleKeys>().iter().find(|&&key| key != "file" && table.has(key));
    let Some(key) = other else { return Ok(()) };
    let message = format!("`{key}` can't be in a rule with `text`, `comments` or `header`");
    Err(table.error(key, message, "remove it, or give it an item of its own"))
}

/// Rejects a search in the comments of a file that can never be parsed.
pub fn check_comments(table: &Table, file: &FilePattern) -> Result<(), Diagnostic> {
    let Some(key) = ["comments", "header"].into_iter().find(|key| table.has(key)) else {
        return Ok(());
    };
    let language = languages::of_file(file.preferred()).map(|it| it.info());
    match language.filter(|it| it.grammar.is_none() && !is_notebook(file.preferred())) {
        Some(language) => {
            let message = format!("Markwell cannot find the comments of {}", language.name);
            Err(table.error(key, message, "use `text`, which searches the whole file"))
        }
        None => Ok(()),
    }
}

fn check_scope(table: &Table, keys: &RuleKeys) -> Result<(), Diagnostic> {
    let language = keys.file.as_deref().and_then(languages::of_file);
    if let Some(language) = language.filter(|language| !language.info().was_custom)
        && !language.info().grammar.is_some_and(Grammar::supports_rules)
    {
        let message = format!("rules do not support {}", language.info().name);
        let help = format!("use `manual = true`; rules support {}", Grammar::RULE_LANGUAGES);
        return Err(table.error("file", message, help));
    }
    match (&keys.function, &keys.function_of) {
        (Some(_), Some(_)) => {
            let help = "keep `function` for a fixed name, or `function_of` if any name is allowed";
            let message = "a rule can't have both `function` and `function_of`";
            Err(table.error("function_of", message, help))
        }
        (None, None) if keys.helpers.is_some() => {
            let help = "add `function = \"NAME\"`, or remove `helpers`";
            Err(table.error("helpers", "`helpers` needs `function` or `function_of`", help))
        }
        _ => Ok(()),
    }
}

/// What a name in a rule refers to.
#[derive(Clone, Copy, PartialEq)]
enum Name {
    Function,
    Excepted,
    Call,
    Import,
}

/// Rejects names that can never match, which would silently pass or fail every student.
fn checked_names(
    table: &Table,
    key: &str,
    kind: Name,
    names: impl IntoIterator<Item = String>,
) -> Result<Vec<String>, Diagnostic> {
    let help = match kind {
        Name::Function | Name::Excepted => r#"write the name alone, as in "area" or "Shape.area""#,
        Name::Call => r#"write one name in each string, as in ["max", ".sort", "heapq.*"]"#,
        Name::Import => r#"write one name in each string, as in ["os.path", "stdio.h"]"#,
    };
    let symbols = if kind == Name::Import { "_./+-" } else { "_." };
    let check = |written: String| {
        let name = written.replace("::", ".");
        let stem = name.strip_suffix(".*").filter(|_| kind != Name::Function).unwrap_or(&name);
        let valid = stem.chars().all(|c| c.is_alphanumeric() || symbols.contains(c));
        if !valid || stem.is_empty() || stem.ends_with('.') {
            return Err(table.error(key, format!("`{written}` is not a valid name"), help));
        }
        if let Some(construct_key) = key.strip_suffix("_calls")
            && ["for", "while", "if", "goto", "lambda"].contains(&stem)
        {
            let help = format!("write `{construct_key} = \"{stem}\"`");
            return Err(table.error(key, format!("`{stem}` is a construct, not a call"), help));
        }
        Ok(if kind == Name::Import { stem.to_owned() } else { name })
    };
    names.into_iter().map(check).collect()
}
