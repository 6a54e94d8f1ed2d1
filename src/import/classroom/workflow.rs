//! Reads the grader steps of a Classroom workflow, `.github/workflows/classroom.yml`.

use yaml_rust2::Yaml;

use super::test::ClassroomTest;
use crate::diag::Result;
use crate::import::input::{Text, scalar};

pub fn read(text: &Text, left_out: &mut Vec<String>) -> Result<Vec<ClassroomTest>> {
    let workflow = text.yaml()?;
    let jobs = workflow["jobs"].as_hash().into_iter().flat_map(|jobs| jobs.values());
    let mut tests = Vec::new();
    for step in jobs.filter_map(|job| job["steps"].as_vec()).flatten() {
        let action = scalar(&step["uses"]).unwrap_or_default();
        let is = |name| action.contains(name);
        if is("autograding-io-grader") || is("autograding-command-grader") {
            tests.push(test(&step["with"]));
        } else if is("autograding-python-grader") {
            let name = scalar(&step["name"]).or_else(|| scalar(&step["id"])).unwrap_or(action);
            tests.push(ClassroomTest { name, is_pytest_grader: true, ..test(&step["with"]) });
        } else if !is("actions/checkout") && !is("autograding-grading-reporter") {
            let name = scalar(&step["name"]).or_else(|| scalar(&step["run"])).unwrap_or(action);
            left_out.push(format!("the step `{name}`: not an input/output test or a command test"));
        }
    }
    Ok(tests)
}

/// GitHub trims each input of an action, so the program gets no final newline.
fn test(inputs: &Yaml) -> ClassroomTest {
    let input = |key: &str| scalar(&inputs[key]).unwrap_or_default().trim().to_owned();
    let positive = |key| input(key).parse::<f64>().ok().filter(|n| n.is_finite() && *n > 0.0);
    ClassroomTest {
        name: input("test-name"),
        setup: input("setup-command"),
        run: input("command"),
        input: input("input"),
        output: input("expected-output"),
        comparison: input("comparison-method"),
        minutes: positive("timeout").unwrap_or(10.0),
        points: (positive("max-score").unwrap_or_default() as i64).into(),
        is_pytest_grader: false,
    }
}
