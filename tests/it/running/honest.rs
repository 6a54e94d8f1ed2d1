//! Ordinary programs get the same verdict at every sandbox level as outside Markwell.
//!
//! The programs are in `tests/data/honest`, each under a line `=== NAME`. One that works prints
//! `ok`. A name ends in `(fails)` for a program with a mistake, and in `(needs namespaces)` for
//! one that is not graded at the levels `landlock` and `user`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::process::{Command, Stdio};

use super::{GRADE, shared_copy};
use crate::support::{CommandOutput, TestDir, repository};

/// Each level, with the ordinary user who grades at it. Root grades at the others.
const LEVELS: [(&str, Option<u32>); 6] = [
    ("full", None),
    ("namespaces", Some(64_126)),
    ("landlock", None),
    ("landlock", Some(64_126)),
    ("user", None),
    ("none", None),
];
/// The level `user` can't reach a toolchain in root's home.
const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    C,
    Cpp,
    Java,
    Node,
}

/// The programs of one file, which share a suite.
struct Group {
    file: &'static str,
    language: Language,
    flags: &'static str,
    /// A command that runs the compiled program.
    wrapper: &'static str,
}

impl Group {
    fn new(file: &'static str, language: Language) -> Self {
        Self { file, language, flags: "", wrapper: "" }
    }

    fn c(file: &'static str, flags: &'static str) -> Self {
        Self { flags, ..Self::new(file, Language::C) }
    }

    fn allows(&self) -> bool {
        self.file.ends_with("-allow")
    }

    /// Slow compilers get all the programs in one file, and an argument chooses among them.
    fn is_bundled(&self) -> bool {
        matches!(self.language, Language::Cpp | Language::Java)
    }

    fn main(&self) -> &'static str {
        match self.language {
            Language::Python => "main.py",
            Language::C => "main.c",
            Language::Cpp => "main.cpp",
            Language::Java => "Main.java",
            Language::Node => "main.js",
        }
    }

    /// Each program's name and text.
    fn programs(&self) -> Vec<(String, String)> {
        let text = data(&format!("{}.txt", self.file));
        let split = |part: &str| part.split_once('\n').map(|(a, b)| (a.to_owned(), b.to_owned()));
        format!("\n{text}").split("\n=== ").skip(1).filter_map(split).collect()
    }

    fn source(&self, programs: &[(String, String)]) -> String {
        let each = |form: &dyn Fn(usize, &str) -> String| -> String {
            programs.iter().enumerate().map(|(number, (_, text))| form(number, text)).collect()
        };
        let first = &programs[0].1;
        match self.language {
            Language::Python => format!("{first}\nif __name__ == '__main__': print('ok')\n"),
            Language::C => format!("{}\n{first}\n", data("prelude.h")),
            Language::Node => format!(
                "const assert = require('assert'), {{ once }} = require('events');\n\
                 (async () => {{\n{first}\nconsole.log('ok');\n}})();\n"
            ),
            Language::Cpp => format!(
                "{}{}using namespace std;\n{}int main(int, char **words) {{\n{}return ok();\n}}\n",
                data("prelude.h"),
                ["filesystem", "fstream", "functional", "future", "iostream", "random", "thread"]
                    .map(|header| format!("#include <{header}>\n"))
                    .concat(),
                each(&|n, text| format!("namespace p{n} {{\n{text}\n}}\n")),
                each(&|n, _| format!("if (atoi(words[1]) == {n}) p{n}::run();\n")),
            ),
            Language::Java => format!(
                "{}public class Main {{\n\
                 static void check(boolean holds) {{ if (!holds) throw new Error(); }}\n\
                 public static void main(String[] words) throws Exception {{\n\
                 {}System.out.println(\"ok\");\n}}\n}}\n",
                ["io", "nio.channels", "nio.file", "util", "util.concurrent"]
                    .map(|package| format!("import java.{package}.*;\n"))
                    .concat(),
                each(&|n, text| format!("if (words[0].equals(\"{n}\")) {{\n{text}\n}}\n")),
            ),
        }
    }

    /// A course in which each program is a student, or for a bundle a case.
    fn course(&self, programs: &[(String, String)]) -> TestDir {
        let mut suite = format!("program = {:?}\nflags = {:?}\n", self.main(), self.flags);
        suite += "timeout = 20\n";
        if self.allows() {
            suite += "allow = [\"loopback\", \"ipc\"]\n";
        }
        if !self.wrapper.is_empty() {
            writeln!(suite, "build = \"cc -g main.c -o main\"\nrun = \"{} ./main\"", self.wrapper)
                .unwrap();
        }
        let share = if self.is_bundled() { programs.len() } else { 1 };
        for number in 0..share {
            writeln!(suite, "[[case]]\nargs = [\"{number}\"]\nstdout = \"ok\\n\"").unwrap();
        }
        let dir = TestDir::with_suite(&suite);
        for (number, part) in programs.chunks(share).enumerate() {
            dir.write(&format!("class/{number:03}/{}", self.main()), self.source(part));
        }
        dir
    }

    /// The verdicts outside Markwell, where the stack is as large as a case's.
    fn run_outside(&self, dir: &TestDir, count: usize) -> Vec<String> {
        let (build, run) = match self.language {
            Language::Python => ("true", "python3 ../main.py"),
            Language::C => ("cc main.c -o main", "../main"),
            Language::Cpp => ("c++ main.cpp -o main", "../main"),
            Language::Java => ("javac Main.java", "java -cp .. Main"),
            Language::Node => ("true", "node ../main.js"),
        };
        dir.copy(dir.path("class"), "plain");
        let shell = |folder: &str, line: String| {
            fs::create_dir_all(dir.path(folder)).unwrap();
            let mut command = Command::new("sh");
            command.args(["-c", &line]).current_dir(dir.path(folder)).stdin(Stdio::null());
            CommandOutput::of(command.env_clear().env("PATH", PATH))
        };
        let verdict = |number: usize| {
            let folder = format!("plain/{:03}", if self.is_bundled() { 0 } else { number });
            if number == 0 || !self.is_bundled() {
                shell(&folder, format!("{build} {}", self.flags)).exits(0);
            }
            // A shell's background job would inherit an ignored SIGINT.
            let start = format!("env --default-signal {} {run} {number}", self.wrapper);
            let line = format!("ulimit -c 0; ulimit -s 500000; exec {start}");
            let output = shell(&format!("{folder}/{number}"), line);
            match (output.status, output.stdout.as_str()) {
                (Some(0), "ok\n") => "pass".to_owned(),
                (Some(0), _) => "wrong-output".to_owned(),
                _ => "error".to_owned(),
            }
        };
        (0..count).map(verdict).collect()
    }

    fn compare(&self) {
        let programs = self.programs();
        let dir = self.course(&programs);
        let outside = self.run_outside(&dir, programs.len());
        let mut wrong = BTreeMap::new();
        for ((name, _), verdict) in programs.iter().zip(&outside) {
            if name.ends_with("(fails)") == (verdict == "pass") {
                wrong.insert(format!("{name}, outside"), verdict.clone());
            }
        }
        for (level, user) in LEVELS {
            let inside = graded(&dir, level, user);
            assert_eq!(inside.len(), programs.len());
            for (((name, _), outside), case) in programs.iter().zip(&outside).zip(inside) {
                let shared = matches!(level, "landlock" | "user");
                let excused = (shared && name.ends_with("(needs namespaces)"))
                    || (self.allows() && (shared || level == "none"));
                let with_reason =
                    case["verdict"] == "not-run" && case.to_string().contains("`full`");
                if case["verdict"] != outside.as_str() && !(excused && with_reason) {
                    let shown: String = case.to_string().chars().take(900).collect();
                    wrong.insert(format!("{name}, at {level} as {user:?}"), shown);
                }
            }
        }
        assert!(wrong.is_empty(), "{}: {wrong:#?}", self.file);
    }
}

fn data(name: &str) -> String {
    fs::read_to_string(repository("tests/data/honest").join(name)).unwrap()
}

/// Every case of every student, in order.
fn graded(dir: &TestDir, level: &str, user: Option<u32>) -> Vec<serde_json::Value> {
    let mut command = user.map_or_else(|| dir.command(&[]), |user| shared_copy(dir, user));
    command.args(GRADE);
    command.env("PATH", PATH).env_remove("MARKWELL_PYTHON").env("MARKWELL_SANDBOX", level);
    let output = CommandOutput::of(command.args((level == "none").then_some("--no-sandbox")));
    assert!(matches!(output.status, Some(0 | 3)), "{}", output.stderr);
    let results = dir.json("out/results.json");
    assert_eq!(results["sandbox"], level);
    // A runtime's own probes must not count as refusals.
    assert!(!dir.read("out/results.json").contains("needs-review"), "{}", output.stdout);
    let students = results["students"].as_array().unwrap();
    students.iter().flat_map(|student| student["cases"].as_array().unwrap().clone()).collect()
}

#[test]
fn there_are_at_least_150_programs() {
    let files = fs::read_dir(repository("tests/data/honest")).unwrap();
    let text: String = files.map(|it| data(it.unwrap().file_name().to_str().unwrap())).collect();
    assert!(text.lines().filter(|line| line.starts_with("=== ")).count() >= 150);
}

#[test]
#[ignore = "needs root, user namespaces and Landlock"]
fn python() {
    Group::new("python", Language::Python).compare();
    Group::new("python-allow", Language::Python).compare();
}

#[test]
#[ignore = "needs root, user namespaces and Landlock"]
fn c() {
    Group::c("c", "-pthread -fopenmp").compare();
    Group::c("c-allow", "").compare();
}

#[test]
#[ignore = "needs root, user namespaces, Landlock, GCC's sanitizers and Valgrind"]
fn memory_checkers() {
    Group::c("asan", "-g -fsanitize=address").compare();
    Group::c("lsan", "-fsanitize=leak").compare();
    Group::c("ubsan", "-fsanitize=undefined -fno-sanitize-recover").compare();
    Group::c("tsan", "-fsanitize=thread").compare();
    let wrapper = "valgrind -q --leak-check=full --error-exitcode=9";
    Group { wrapper, ..Group::c("valgrind", "") }.compare();
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and a C++ compiler"]
fn cpp() {
    Group { flags: "-std=c++17 -pthread", ..Group::new("cpp", Language::Cpp) }.compare();
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and a JDK"]
fn java() {
    Group::new("java", Language::Java).compare();
    Group::new("java-allow", Language::Java).compare();
}

#[test]
#[ignore = "needs root, user namespaces, Landlock and Node.js"]
fn node() {
    Group::new("node", Language::Node).compare();
    Group::new("node-allow", Language::Node).compare();
}
