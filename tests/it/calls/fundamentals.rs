//! The built-in assignment, on solutions in the many forms that students write.
//!
//! The first line of each file under `tests/data/fundamentals` names the items that it
//! does not meet, and those that need manual review. It meets all the others.

use std::fs;

use serde_json::Value;

use crate::support::{TestDir, item, repository, student};

fn grade(dir: &TestDir) -> Value {
    dir.run(&["grade", "fundamentals", "class", "--out", "out"]).exits(0);
    dir.json("out/results.json")
}

fn each_solution_gets_what_its_first_line_says(question: &str, prefix: &str) {
    let dir = TestDir::new();
    let mut headings = Vec::new();
    for entry in fs::read_dir(repository("tests/data/fundamentals").join(question)).unwrap() {
        let path = entry.unwrap().path();
        let (id, source) =
            (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        dir.write(&format!("class/{id}/{question}.py"), &source);
        headings.push((id.to_owned(), source.lines().next().unwrap().to_owned()));
    }
    let results = grade(&dir);
    let mut wrong = Vec::new();
    for (id, heading) in &headings {
        for line in student(&results, id)["items"].as_array().unwrap() {
            let name = line["id"].as_str().unwrap();
            let expected =
                match heading.split(';').find(|part| part.split(' ').any(|word| word == name)) {
                    Some(part) if part.contains("review:") => Value::Null,
                    named => named.is_none().into(),
                };
            if name.starts_with(prefix) && line["met"] != expected {
                wrong.push(format!("{id}: {name} is {}: {}", line["met"], line["evidence"]));
            }
        }
    }
    assert!(headings.len() > 10 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn question_3_in_many_forms() {
    each_solution_gets_what_its_first_line_says("q3", "my");
}

#[test]
fn question_4_in_many_forms() {
    each_solution_gets_what_its_first_line_says("q4", "q4");
}

fn with_reference_changed(old: &str, new: &str) -> Value {
    let source = fs::read_to_string(repository("reference/fundamentals/q3.py")).unwrap();
    assert!(source.contains(old));
    let dir = TestDir::new();
    dir.write("class/s/q3.py", source.replace(old, new));
    student(&grade(&dir), "s").clone()
}

#[test]
fn a_sort_that_never_returns_does_not_fail_the_max() {
    let graded =
        with_reference_changed("result.append(largest)\n        del waiting[position - 1]", "pass");
    for (id, marks) in [("mymax-correct", 8), ("mymax-demo", 3), ("mysort-correct", 0)] {
        assert_eq!(item(&graded, id)["score"], marks, "{id}");
    }
    let evidence = item(&graded, "mysort-correct")["evidence"].as_str().unwrap();
    assert!(evidence.contains("ran out of time in `mySort`"), "{evidence}");
}

#[test]
fn manual_review_shows_the_results_of_the_call_and_the_program() {
    let graded = with_reference_changed("return result", "print(result)");
    let evidence = item(&graded, "mysort-correct")["evidence"].as_str().unwrap();
    for fact in ["printed the answer instead of returning it", "run as a program, prints the right"]
    {
        assert!(evidence.contains(fact), "{evidence}");
    }
    assert_eq!(graded["status"], "needs-review");
}
