//! Gives an exit status to a C `main` that has none. With `void main`, or a C89 `main` without a
//! final `return`, the status would be whatever a register holds.

use regex::bytes::{Regex, regex};

use crate::languages::file_types::{C_SOURCES, is_makefile};
use crate::languages::scan::without_comments;
use crate::model::{Blob, Program, path};

/// Matches the start of a definition of `main`. It captures any `void` and the parameters.
pub fn main_definition() -> &'static Regex {
    regex!(r"(?-u)(\bvoid\s+)?\bmain\s*\(([^()]*)\)\s*\{")
}

/// The program with a `main` that returns 0, if one of its C files needs that.
pub fn add(program: &Program) -> Option<Program> {
    let c89 = regex!(r"(?-u)-ansi\b|-std=(c|gnu)(89|90)\b");
    let mut makefiles = program.files.iter().filter(|(name, _)| is_makefile(name));
    let options = program.recipe.flags.join(" ") + " " + &program.recipe.command_text();
    let is_c89 = c89.is_match(options.as_bytes())
        || (program.recipe.build.is_some() && makefiles.any(|(_, text)| c89.is_match(text)));
    let mut changed = None;
    for (name, source) in &program.files {
        if path::has_extension(name, C_SOURCES)
            && let Some(source) = add_to_source(source, is_c89)
        {
            let program = changed.get_or_insert_with(|| program.clone());
            program.files.insert(name.clone(), Blob::new(source));
        }
    }
    changed
}

fn add_to_source(source: &[u8], is_c89: bool) -> Option<Vec<u8>> {
    let code = without_comments(source);
    let head = main_definition().captures(&code)?;
    if head.get(1).is_some() {
        let parameters = head[2].trim_ascii();
        let count = match parameters {
            b"" | b"void" => 0,
            _ => parameters.split(|&byte| byte == b',').count(),
        };
        let arguments = ["count", "(void *)values", "(void *)env"].get(..count)?.join(", ");
        let wrapper = format!(
            "\n#undef main\nint main(int count, char **values, char **env) {{\n\
             (void)count; (void)values; (void)env; student_main({arguments}); return 0; }}\n"
        );
        return Some(
            [b"#define main student_main\n#line 1\n", source, wrapper.as_bytes()].concat(),
        );
    }
    with_final_return(source).filter(|_| is_c89)
}

/// The source with `return 0;` at the end of its `main`, if that returns an int and lacks one.
pub fn with_final_return(source: &[u8]) -> Option<Vec<u8>> {
    let code = without_comments(source);
    let head = main_definition().captures(&code).filter(|head| head.get(1).is_none())?;
    let start = head.get(0)?.end();
    let mut depth = 1;
    let length = code[start..].iter().position(|byte| {
        depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
        depth == 0
    })?;
    let body = code[start..start + length].trim_ascii_end();
    let mut statements =
        body.strip_suffix(b";").unwrap_or(body).rsplit(|byte| b";}".contains(byte));
    let returns = statements.next().is_some_and(|last| last.trim_ascii().starts_with(b"return"));
    let (before, after) = source.split_at(start + length);
    (!returns).then(|| [before, b"return 0;", after].concat())
}
