//! Runs the shell steps of the Action and of a kit's workflows, with the tool already cached.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use yaml_rust2::{Yaml, YamlLoader};

use super::course_with_secrets;
use crate::support::{BINARY, CommandOutput, TestDir, repository};

type Variables = BTreeMap<String, String>;

/// A student's repository: the kit, with a wrong program in it.
fn checkout() -> TestDir {
    let dir = course_with_secrets();
    dir.run(&["pack", "a", "--out", "repo", "--git", "https://example.org/markwell"]).exits(0);
    dir.copy(dir.path("class/wrong"), "repo");
    for tool in ["home/.markwell-tool/bin", "repo/.markwell-tool/bin"] {
        fs::create_dir_all(dir.path(tool)).unwrap();
        std::os::unix::fs::symlink(BINARY, dir.path(tool).join("markwell")).unwrap();
    }
    dir
}

fn yaml(text: &str) -> Yaml {
    YamlLoader::load_from_str(text).unwrap().remove(0)
}

fn variables(table: &Yaml) -> Variables {
    let text = |value: &Yaml| value.as_str().unwrap().to_owned();
    table.as_hash().into_iter().flatten().map(|(key, value)| (text(key), text(value))).collect()
}

fn shell(dir: &TestDir, script: &str, variables: &Variables) -> Command {
    let mut command = Command::new("bash");
    command.args(["-eo", "pipefail", "-c", script]).current_dir(dir.path("repo"));
    command.envs(variables).env_remove("GITHUB_ACTIONS");
    command
}

/// Runs the steps as GitHub does after a cache hit, and returns the last one's result.
fn on_github(
    dir: &TestDir,
    steps: &Yaml,
    shared: &Variables,
    inputs: &[(&str, &str)],
) -> CommandOutput {
    let mut last: Option<CommandOutput> = None;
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
        let mut command = shell(dir, script, shared);
        command.envs(own).env("GITHUB_ACTIONS", "true").env("HOME", dir.path("home"));
        command
            .env("MARKWELL_PYTHON", "/usr/bin/python3")
            .env("GITHUB_ACTION_PATH", repository(""));
        for (name, file) in
            [("STEP_SUMMARY", "summary"), ("OUTPUT", "output"), ("WORKSPACE", "repo")]
        {
            command.env(format!("GITHUB_{name}"), dir.path(file));
        }
        last = Some(CommandOutput::of(&mut command));
    }
    last.unwrap()
}

#[test]
#[ignore = "needs Debian's python3"]
fn a_kits_workflow_writes_annotations_and_a_summary() {
    let dir = checkout();
    let workflow = yaml(&dir.read("repo/.github/workflows/markwell.yml"));
    let output =
        on_github(&dir, &workflow["jobs"]["check"]["steps"], &variables(&workflow["env"]), &[]);
    output.exits(1).says("::error file=main.py,").says("::stop-commands::");
    assert!(dir.read("summary").contains("| Item | Marks | Evidence |"));
}

#[test]
#[ignore = "needs Debian's python3"]
fn the_action_gives_its_outputs_and_junit() {
    let dir = checkout();
    dir.copy(dir.path("class/right"), "repo/my work");
    let action = yaml(&fs::read_to_string(repository("action.yml")).unwrap());
    let inputs = [("assignment", "a"), ("path", "my work"), ("course", ""), ("junit", "a b.xml")];
    on_github(&dir, &action["runs"]["steps"], &Variables::new(), &inputs).exits(0);
    let output = dir.read("output");
    assert!(output.starts_with("key=markwell-") && output.ends_with("max=20\n"), "{output}");
    assert!(dir.read("repo/a b.xml").contains("<testsuite"));
}

#[test]
#[ignore = "needs Debian's python3"]
fn the_gitlab_job_writes_its_junit_report() {
    let dir = checkout();
    let pipeline = yaml(&dir.read("repo/.gitlab-ci.yml"));
    let lines =
        pipeline["check"]["script"].as_vec().unwrap().iter().map(|line| line.as_str().unwrap());
    let script = lines.collect::<Vec<_>>().join("\n");
    CommandOutput::of(&mut shell(&dir, &script, &variables(&pipeline["variables"]))).exits(1);
    let report = pipeline["check"]["artifacts"]["reports"]["junit"].as_str().unwrap();
    assert!(dir.read(&format!("repo/{report}")).contains("<failure"));
}

/// Linting this repository's workflows checks the Action too, since one of them uses it.
#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_every_workflow() {
    let dir = checkout();
    let kit = dir.path("repo/.github/workflows/markwell.yml");
    CommandOutput::of(Command::new("actionlint").arg(kit)).exits(0);
    CommandOutput::of(Command::new("actionlint").current_dir(repository(""))).exits(0);
}
