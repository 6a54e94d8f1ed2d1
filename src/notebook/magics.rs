//! Turns IPython's additions to Python into plain Python, line for line.
//!
//! A magic that only measures code, such as `%time`, is removed, so that source rules see the code.
//! The others become calls of `get_ipython()`, which `runtime/markwell_notebook/shell.py` answers.

use regex::regex;

/// The Python for a code cell. Each statement stays on its line.
pub fn to_python(cell: &str) -> String {
    let mut lines: Vec<&str> = cell.split('\n').collect();
    let first = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
    remove_margin(&mut lines[first..]);
    let mut out = vec![String::new(); first];
    if let Some(magic) = regex!(r"^%%(\S+)\s*(.*)").captures(lines[first]) {
        let (name, arguments, body) = (&magic[1], magic[2].trim(), lines[first + 1..].join("\n"));
        if ["time", "timeit", "prun", "capture"].contains(&name) {
            // After `%%timeit` comes a statement that prepares the measured code.
            out.push(if name == "timeit" { without_options(arguments) } else { "" }.to_owned());
            out.extend((lines.len() > first + 1).then(|| to_python(&body)));
        } else {
            let arguments = [name, arguments, &body].map(literal).join(", ");
            out.push(format!("get_ipython().run_cell_magic({arguments})"));
            out.resize(lines.len(), String::new());
        }
        return out.join("\n");
    }
    let is_one_line = lines[first + 1..].iter().all(|line| line.trim().is_empty());
    let mut scanner = Scanner::default();
    while let Some(&line) = lines.get(out.len()) {
        let mut command = line.to_owned();
        let mut count = 1;
        let is_special = scanner.is_at_statement() && statement(line, is_one_line).is_some();
        while let Some(next) =
            lines.get(out.len() + count).filter(|_| is_special && command.ends_with('\\'))
        {
            command = format!("{} {next}", &command[..command.len() - 1]);
            count += 1;
        }
        let python =
            is_special.then(|| statement(&command, is_one_line)).flatten().unwrap_or(command);
        scanner.read(&python);
        out.push(python);
        out.resize(out.len() + count - 1, String::new());
    }
    out.join("\n")
}

/// IPython accepts a cell that is indented as a whole, or pasted with its prompts.
fn remove_margin(lines: &mut [&str]) {
    let indent = &lines[0][..lines[0].len() - lines[0].trim_start_matches([' ', '\t']).len()];
    let has_prompts = lines[0][indent.len()..].starts_with(">>> ");
    for line in lines {
        *line = line.strip_prefix(indent).unwrap_or(line);
        if has_prompts {
            *line = &line[regex!(r"^(>>>|\.\.\.)( |$)").find(line).map_or(0, |it| it.end())..];
        }
    }
}

/// The Python for the first line of a statement, unless it is Python already.
fn statement(line: &str, is_whole_cell: bool) -> Option<String> {
    let code = line.trim_start();
    let indent = &line[..line.len() - code.len()];
    // Alone in a cell, a magic needs no `%`.
    let bare = regex!(
        r"^(?:(?:pip3?|conda|matplotlib|cd|ls|cat|mkdir|run)\s+[\w./-][^=(]*(?:[=<>]=.*)?|ls|pwd)\s*$"
    );
    let python = if let Some(found) = regex!(r"^([\w.,\s\[\]()]+=)\s*([!%].*)").captures(code) {
        format!("{} {}", &found[1], escape(&found[2], true)?)
    } else if regex!(r"^(\?\??[\w.*%]*|[\w.*%]+\?\??)\s*$").is_match(code) {
        "pass".to_owned()
    } else if regex!(r"^from IPython[\w.]* import get_ipython\s*$").is_match(code) {
        // The package's own function finds no shell here, so the built-in one must stay.
        "pass".to_owned()
    } else if is_whole_cell
        && bare.is_match(code)
        && !regex!(r"^\w+\s+(if|in|is|not|and|or|[-/])\s").is_match(code)
    {
        escape(&format!("%{code}"), false)?
    } else {
        escape(code, false)?
    };
    Some(format!("{indent}{python}"))
}

/// The Python for `!command` or `%magic`.
fn escape(code: &str, is_assigned: bool) -> Option<String> {
    if let Some(command) = code.strip_prefix('!') {
        let method = if is_assigned || command.starts_with('!') { "getoutput" } else { "system" };
        return Some(format!(
            "get_ipython().{method}({})",
            literal(command.trim_start_matches('!'))
        ));
    }
    let magic = regex!(r"^%\s*(%?\w+)\s*(.*)").captures(code)?;
    Some(match (&magic[1], magic[2].trim_end()) {
        ("time", "") => "pass".to_owned(),
        ("time", code) => code.to_owned(),
        (name, rest) => {
            format!("get_ipython().run_line_magic({}, {})", literal(name), literal(rest))
        }
    })
}

fn without_options(arguments: &str) -> &str {
    &arguments
        [regex!(r"^(-[nrp]\s*\d+\s*|-[tcqo]+\s*)*").find(arguments).map_or(0, |it| it.end())..]
}

/// A JSON string is also a Python one.
fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Follows strings and brackets, since a line inside either may also begin with `%` or `!`.
#[derive(Default)]
struct Scanner {
    depth: usize,
    quote: Option<&'static [u8]>,
    is_continued: bool,
}

impl Scanner {
    fn is_at_statement(&self) -> bool {
        self.depth == 0 && self.quote.is_none() && !self.is_continued
    }

    fn read(&mut self, line: &str) {
        const QUOTES: [&[u8]; 4] = [b"\"\"\"", b"'''", b"\"", b"'"];
        let mut rest = line.as_bytes();
        self.is_continued = false;
        while let Some(&byte) = rest.first() {
            let mut length = 1;
            match (self.quote, byte) {
                (_, b'\\') => (length, self.is_continued) = (2, rest.len() == 1),
                (Some(quote), _) if rest.starts_with(quote) => {
                    (length, self.quote) = (quote.len(), None)
                }
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.depth += 1,
                (None, b')' | b']' | b'}') => self.depth = self.depth.saturating_sub(1),
                (None, b'"' | b'\'') => {
                    self.quote = QUOTES.into_iter().find(|quote| rest.starts_with(quote));
                    length = self.quote.map_or(1, <[u8]>::len);
                }
                _ => {}
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.quote = self.quote.filter(|quote| quote.len() == 3 || self.is_continued);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn additions_become_python() {
        for (cell, python) in [
            ("%matplotlib inline", r#"get_ipython().run_line_magic("matplotlib", "inline")"#),
            ("% pylab", r#"get_ipython().run_line_magic("pylab", "")"#),
            ("pip install a==1", r#"get_ipython().run_line_magic("pip", "install a==1")"#),
            (
                "if a:\n  !echo \"it's\"\nb",
                "if a:\n  get_ipython().system(\"echo \\\"it's\\\"\")\nb",
            ),
            ("!a \\\n b\nc", "get_ipython().system(\"a   b\")\n\nc"),
            ("a = !ls", r#"a = get_ipython().getoutput("ls")"#),
            ("%time a = f(1,\n% 2)", "a = f(1,\n% 2)"),
            ("a = %time f()", "a = f()"),
            ("from IPython import get_ipython", "pass"),
            ("\n%%time\na = 1\nlen?", "\n\na = 1\npass"),
            ("%%timeit -n 3 a = 1\nf(a)", "a = 1\nf(a)"),
            (
                "%%writefile a.py\nb\n",
                "get_ipython().run_cell_magic(\"writefile\", \"a.py\", \"b\\n\")\n\n",
            ),
            ("  a = 1\n  if a:\n    b", "a = 1\nif a:\n  b"),
            (">>> if a:\n...     b", "if a:\n    b"),
        ] {
            assert_eq!(to_python(cell), python);
        }
    }

    #[test]
    fn python_stays_as_it_is() {
        for cell in [
            "a = (b\n% c\n!= d)",
            "a = '''\n%b\n!c\nwhy?\n'''",
            "a = b \\\n% c",
            "a %= 2\nb = '!' # why?",
            "ls = [1]",
            "run (1)",
            "cat == 1",
            "cat if a else b",
            "ls in a",
        ] {
            assert_eq!(to_python(cell), cell);
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn every_line_keeps_its_number(cell in "(%|%%|time|!|a|é| |=|\\\\|'|'''|\\(|\\)|#|\\?|>>> |\n){0,16}") {
            prop_assert_eq!(to_python(&cell).matches('\n').count(), cell.matches('\n').count());
        }
    }
}
