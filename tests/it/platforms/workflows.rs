//! Runs the shell steps of the Action and of a kit's workflows, with the tool already cached.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use yaml_rust2::{Yaml, YamlLoader};

use super::course_with_secrets;
use crate::support::{BINARY, Desk, Ran, repository};

type Variables = BTreeMap<String, String>;

/// A student's repository: the kit, with a wrong program in it.
fn checkout() -> Desk {
    let desk = course_with_secrets();
    desk.run(&["pack", "a", "--out", "repo", "--git", "https://example.org/markwell"]).exits(0);
    desk.copy(desk.path("class/wrong"), "repo");
    for tool in ["home/.markwell-tool/bin", "repo/.markwell-tool/bin"] {
        fs::create_dir_all(desk.path(tool)).unwrap();
        std::os::unix::fs::symlink(BINARY, desk.path(tool).join("markwell")).unwrap();
    }
    desk
}

fn yaml(text: &str) -> Yaml {
    YamlLoader::load_from_str(text).unwrap().remove(0)
}

fn variables(table: &Yaml) -> Variables {
    let text = |value: &Yaml| value.as_str().unwrap().to_owned();
    table.as_hash().into_iter().flatten().map(|(key, value)| (text(key), text(value))).collect()
}

fn shell(desk: &Desk, script: &str, variables: &Variables) -> Command {
    let mut command = Command::new("bash");
    command.args(["-eo", "pipefail", "-c", script]).current_dir(desk.path("repo"));
    command.envs(variables).env_remove("GITHUB_ACTIONS");
    command
}

/// Runs the steps as GitHub does after a cache hit, and returns the last one's result.
fn on_github(desk: &Desk, steps: &Yaml, shared: &Variables, inputs: &[(&str, &str)]) -> Ran {
    let mut last: Option<Ran> = None;
    for step in steps.as_vec().unwrap().iter().filter(|step| step["if"].is_badvalue()) {
        let Some(script) = step["run"].as_str() else { continue };
        if let Some(earlier) = last {
            earlier.exits(0);
        }
        let mut own = variables(&step["env"]);
        for value in own.values_mut() {
            for (name, given) in inputs {
                *value = value.replace(&format!("${{{{ inputs.{name} }}}}"), given);
            }
        }
        let mut command = shell(desk, script, shared);
        command.envs(own).env("GITHUB_ACTIONS", "true").env("HOME", desk.path("home"));
        command
            .env("MARKWELL_PYTHON", "/usr/bin/python3")
            .env("GITHUB_ACTION_PATH", repository(""));
        for (name, file) in
            [("STEP_SUMMARY", "summary"), ("OUTPUT", "output"), ("WORKSPACE", "repo")]
        {
            command.env(format!("GITHUB_{name}"), desk.path(file));
        }
        last = Some(Ran::of(&mut command));
    }
    last.unwrap()
}

#[test]
#[ignore = "needs Debian's python3"]
fn a_kits_workflow_writes_annotations_and_a_summary() {
    let desk = checkout();
    let workflow = yaml(&desk.read("repo/.github/workflows/markwell.yml"));
    let ran =
        on_github(&desk, &workflow["jobs"]["check"]["steps"], &variables(&workflow["env"]), &[]);
    ran.exits(1).says("::error file=main.py,").says("::stop-commands::");
    assert!(desk.read("summary").contains("| Item | Marks | Evidence |"));
}

#[test]
#[ignore = "needs Debian's python3"]
fn the_action_gives_its_outputs_and_junit() {
    let desk = checkout();
    desk.copy(desk.path("class/right"), "repo/my work");
    let action = yaml(&fs::read_to_string(repository("action.yml")).unwrap());
    let inputs = [("assignment", "a"), ("path", "my work"), ("course", ""), ("junit", "a b.xml")];
    on_github(&desk, &action["runs"]["steps"], &Variables::new(), &inputs).exits(0);
    let output = desk.read("output");
    assert!(output.starts_with("key=markwell-") && output.ends_with("max=20\n"), "{output}");
    assert!(desk.read("repo/a b.xml").contains("<testsuite"));
}

#[test]
#[ignore = "needs Debian's python3"]
fn the_gitlab_job_writes_its_junit_report() {
    let desk = checkout();
    let pipeline = yaml(&desk.read("repo/.gitlab-ci.yml"));
    let lines =
        pipeline["check"]["script"].as_vec().unwrap().iter().map(|line| line.as_str().unwrap());
    let script = lines.collect::<Vec<_>>().join("\n");
    Ran::of(&mut shell(&desk, &script, &variables(&pipeline["variables"]))).exits(1);
    let report = pipeline["check"]["artifacts"]["reports"]["junit"].as_str().unwrap();
    assert!(desk.read(&format!("repo/{report}")).contains("<failure"));
}

/// Linting this repository's workflows checks the Action too, since one of them uses it.
#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_every_workflow() {
    let desk = checkout();
    let kit = desk.path("repo/.github/workflows/markwell.yml");
    Ran::of(Command::new("actionlint").arg(kit)).exits(0);
    Ran::of(Command::new("actionlint").current_dir(repository(""))).exits(0);
}
