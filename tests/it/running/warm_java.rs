//! A warm `javac`, and cases that share a JVM, do what new processes do.

use serde_json::Value;

use super::GRADE;
use crate::support::{CommandOutput, TestDir, repository, student, verdicts};

/// No program passes, so that the results have all that each case printed.
const SUITE: &str = r#"
program = "Main.java"
timeout = 2.5

[[case]]
stdin = "3\nhidden\n"
stdout = "?"
merge_stderr = true
hidden = true

[[case]]
stdin = "1 one\ntwo\n"
stdout = "?"

[[case]]
stdin = "2\n"
args = ["a b", ""]
stdout = "?"
"#;

/// What the command logged, and every stored result without its time.
fn grade(dir: &TestDir, flags: &[&str]) -> (CommandOutput, Value) {
    fn remove_times(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.remove("cpu_micros");
                fields.values_mut().for_each(remove_times);
            }
            Value::Array(items) => items.iter_mut().for_each(remove_times),
            _ => {}
        }
    }
    let output = dir.run(&[&GRADE[..], &["--verbose"], flags].concat()).exits(0);
    let mut records = dir.json("out/.markwell/run.json")["run"]["records"].take();
    remove_times(&mut records);
    (output, records)
}

/// How many cases of each program shared a JVM, and why no more did.
fn shared(output: &CommandOutput) -> Vec<(usize, &str)> {
    let lines = output.stderr.lines().filter_map(|line| line.split_once("exec::batch] "));
    let count = |text: &str| text.split(' ').next().unwrap().parse().unwrap();
    let lines = lines.map(|(_, text)| (count(text), text.split("because ").nth(1).unwrap_or("")));
    lines.collect()
}

#[test]
#[ignore = "needs a JDK"]
fn a_corpus_of_habits_gives_the_same_results_warm_and_cold() {
    let dir = TestDir::with_suite(SUITE);
    dir.copy(repository("tests/data/running/java_habits"), "class");
    let ((log, warm), gradebook) = (grade(&dir, &[]), dir.read("out/gradebook.csv"));
    let (cold_log, cold) = grade(&dir, &["--cold"]);
    for (warm, cold) in warm.as_array().unwrap().iter().zip(cold.as_array().unwrap()) {
        assert_eq!(warm, cold);
    }
    assert_eq!(gradebook, dir.read("out/gradebook.csv"));
    assert!(log.stderr.contains("a warm compiler ended: Ok((Stopped"), "{}", log.stderr);
    assert!(shared(&cold_log).is_empty() && !cold_log.stderr.contains("warm compiler"));

    // Only the five named `shared-*` may run wholly in one JVM. On a busy machine, fewer do.
    let shared = shared(&log);
    let whole = shared.iter().filter(|&&(count, _)| count == 3).count();
    assert!((1..=5).contains(&whole), "{shared:?}");
    let is_refused = |why: &&str| !["", "the harness gave up"].contains(why);
    let mut refused = Vec::from_iter(shared.iter().map(|it| it.1).filter(is_refused));
    refused.sort_unstable();
    let expected = [
        "it may use the hash code of an enum or an array",
        "it uses java/io/File.<init>",
        "it uses java/io/FileDescriptor.out",
        "it uses java/lang/Runtime.getRuntime",
        "it uses java/lang/System.setProperty",
        "it uses java/lang/Thread.<init>",
    ];
    assert_eq!(refused, expected);
}

#[test]
#[ignore = "needs a JDK"]
fn function_cases_that_share_a_jvm_start_with_new_static_fields() {
    let case = |call, rest| format!("[[case]]\ncall = \"{call}\"\n{rest}\n");
    let cases = [
        case("Counter.next()", "returns = \"1\""),
        case("Counter.next() + Counter.next()", "returns = \"3\""),
        case("Counter.share(0)", "returns = \"0\""),
        case("Counter.quit()", "returns = \"0\""),
        case("Counter.next() * 1", "returns = \"1\""),
    ];
    let dir = TestDir::with_suite(&format!("program = \"Counter.java\"\n{}", cases.concat()));
    dir.write(
        "class/s/Counter.java",
        "class Counter { static int count;
            static int next() { return ++count; }
            static int share(int people) { return 6 / people; }
            static int quit() { System.exit(0); return 0; } }",
    );
    let (log, warm) = grade(&dir, &[]);
    let results = dir.json("out/results.json");
    assert_eq!(verdicts(student(&results, "s")), ["pass", "pass", "error", "error", "pass"]);
    assert!(matches!(shared(&log)[..], [(5, "") | (_, "the harness gave up")]), "{}", log.stderr);
    assert_eq!(warm, grade(&dir, &["--cold"]).1);
}
