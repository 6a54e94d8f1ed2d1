//! `memcheck`, and the items that score it.

mod course;
mod errors;
mod fairness;

use serde_json::Value;

use crate::support::{TestDir, item, student};

const RUBRIC: &str = r#"
title = "A"
item = [
    { id = "works", marks = 6, suite = "main" },
    { id = "memory", marks = 4, suite = "main", memory = true },
]
"#;
const ONE_CASE: &str = "case = [{ name = 'two', stdin = '2', stdout = \"4\\n\" }]";
const TWO_CASES: &str = r#"case = [
    { name = "two", stdin = "2", stdout = "4\n" },
    { name = "secret", stdin = "7", stdout = "14\n", hidden = true },
]"#;

fn course(tool: &str, keys: &str) -> TestDir {
    let program = if keys.contains("program =") { "" } else { "program = 'list.c'" };
    let dir = TestDir::with_suite(&format!("{program}\nmemcheck = '{tool}'\n{keys}"));
    dir.write("rubrics/a.toml", RUBRIC);
    dir
}

/// A program that doubles its input. It allocates `p` on line 5, and `rest` is line 7.
fn doubling(rest: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
         #include <unistd.h>\nint main(void) {{ int n = 0; char *p = (char *)malloc(24);\n\
         scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); fflush(stdout);\n{rest}\nreturn 0; }}\n"
    )
}

const CLEAN: &str = "free(p);";
const LEAK: &str = "p = 0;";

/// The scores of the two items, as text.
fn scores(results: &Value, id: &str) -> String {
    let [works, memory] = ["works", "memory"].map(|it| &item(student(results, id), it)["score"]);
    format!("{works} {memory}")
}

fn evidence<'a>(results: &'a Value, id: &str) -> &'a str {
    item(student(results, id), "memory")["evidence"].as_str().unwrap()
}
