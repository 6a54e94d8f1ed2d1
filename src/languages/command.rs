//! Command lines and environment variables.

use std::ffi::OsString;

use crate::model::{Recipe, path};

/// The name of a compiler's output.
pub const BINARY: &str = "markwell-program";

/// Variables whose values are lists. A new value goes before the existing one.
const LIST_VARIABLES: [&str; 4] = ["PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "CLASSPATH"];
pub const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// A program and its arguments.
#[derive(Clone, Debug, Default)]
pub struct Args(pub Vec<OsString>);

impl Args {
    pub fn new(program: impl Into<OsString>) -> Self {
        Self(vec![program.into()])
    }

    pub fn arg(self, arg: impl Into<OsString>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.0.extend(args.into_iter().map(Into::into));
        self
    }
}

/// The path to a file from the working folder, in a form that no tool takes for an option.
pub fn operand(file: &str, recipe: &Recipe) -> String {
    let name = path::relative(file, &recipe.layout.folder);
    if name.starts_with(['-', '@', '+']) { format!("./{name}") } else { name }
}

pub fn executable_name(name: &str) -> String {
    format!("{name}{}", std::env::consts::EXE_SUFFIX)
}

#[derive(Debug, Default)]
pub struct Environment(pub Vec<(String, OsString)>);

impl Environment {
    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, value)| self.set(name, value));
    }

    /// Sets a variable, or adds to it if it holds a list.
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        let mut value = value.into();
        let Some((_, old)) = self.0.iter_mut().find(|(known, _)| known == name) else {
            return self.0.push((name.to_owned(), value));
        };
        if LIST_VARIABLES.contains(&name) {
            value.push(LIST_SEPARATOR);
            value.push(&*old);
        } else if name.ends_with("SAN_OPTIONS") {
            // A sanitizer takes the last value of each option.
            value = [&*old, &value].map(OsString::as_os_str).join(":".as_ref());
        }
        *old = value;
    }
}
