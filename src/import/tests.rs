//! Importing any file of cases gives a valid assignment or an error.

use std::any::Any;

use proptest::prelude::*;

use super::*;
use crate::compare::expect::CompareOptions;
use crate::compare::output;
use crate::course::{Assignment, Course};
use crate::kinds::Case;
use crate::kinds::Expected;

fn import(text: &str, format: Option<Format>) -> Option<(Draft, Assignment)> {
    let options = Options { format, program: Some("main.py".into()), marks: None, variation: None };
    let draft = from_text(&Text::decode("cases".into(), text.as_bytes()).ok()?, &options).ok()?;
    let draft = finish(draft, Path::new("cases"), &options).ok()?;
    let loaded = Course::Memory(course_files(&draft, "a")).load("a");
    Some((draft, loaded.unwrap_or_else(|error| panic!("{error}\nfrom {text:?}"))))
}

fn expected(case: &Case) -> &Expected {
    (&*case.kind as &dyn Any).downcast_ref().expect("imported cases compare output")
}

fn grammar() -> impl Strategy<Value = Option<Format>> {
    prop_oneof![Just(None), Just(Some(Format::VplClassic)), Just(Some(Format::VplGiotes))]
}

fn vpl_line() -> impl Strategy<Value = String> {
    let key = "case|case|input|output|output|Grade reduction|fail message|program arguments|\
               expected exit code|input end|output end|multiline end|time limit|variation|# x|";
    let value = r#"-?[0-9]{1,12}(\.[0-9])?%?|\*?"[a \\]{0,4}"|/[a.*+?()\[\]{}|^$\\,1:-]{0,8}/[im]?|END|[ -~é\x00]{0,8}"#;
    (key, " ?= ?|", value).prop_map(|(key, equals, value)| key + &equals + &value)
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn any_vpl_file_loads_as_it_was_read(lines in prop::collection::vec(vpl_line(), 0..16), format in grammar()) {
        if let Some((draft, assignment)) = import(&lines.join("\n"), format) {
            prop_assert_eq!(&assignment.rubric.max, &draft.marks());
            prop_assert_eq!(assignment.suites[0].cases.len(), draft.cases().count());
            for (loaded, read) in assignment.suites[0].cases.iter().zip(draft.cases()) {
                prop_assert_eq!(&loaded.job.stdin, &read.stdin);
                prop_assert_eq!(&loaded.job.args, &read.args);
                let outputs = expected(loaded).stdout.iter().flat_map(|expect| &expect.0);
                let outputs: Vec<_> = outputs.map(|output| (&output.text, output.options)).collect();
                let full = |options| CompareOptions { after_last_input: read.runs_as_in_vpl, ..options };
                let written: Vec<_> = read.outputs.iter().map(|output| (&output.text, full(output.options))).collect();
                prop_assert_eq!(outputs, written);
            }
        }
    }

    #[test]
    fn a_written_vpl_case_accepts_its_own_output_and_no_other(
        cases in prop::collection::vec(("[a-z0-9][a-z0-9 \n]{0,12}\n", "[a-z0-9 \n\"]{0,12}"), 1..5),
        format in grammar(),
    ) {
        let written = cases.iter().map(|(input, output)| format!("case=c\ninput={input}output=\"{output}\"\n"));
        let (_, assignment) = import(&written.collect::<String>(), format).unwrap();
        prop_assert_eq!(assignment.suites[0].cases.len(), cases.len());
        for (case, (input, right)) in assignment.suites[0].cases.iter().zip(&cases) {
            let expect = expected(case).stdout.as_ref().unwrap();
            prop_assert_eq!(&*case.job.stdin, input.as_bytes());
            prop_assert!(output::compare(expect, "output", right.as_bytes()).is_none());
            let wrong = right.clone() + " ";
            prop_assert!(output::compare(expect, "output", wrong.as_bytes()).is_some());
        }
    }

    #[test]
    fn any_classroom_test_is_imported_or_left_out(
        run in r#"((gcc|python3|java|echo|\./a|a\.c|a\.py|-O2|&&|;|\||'|"|\\|é|\.\./a\.py) ?){0,7}"#,
        output in r"[a.*+?()\[\]{}|^$\\,1dw-]{0,8}",
        comparison in "exact|included|regex",
        points in 0..3,
    ) {
        let test = serde_json::json!({
            "run": run, "input": "1", "output": output, "comparison": comparison, "points": points,
        });
        let other = serde_json::json!({"run": "python3 main.py", "output": "1", "points": 1});
        let file = serde_json::json!({"tests": [test, other]}).to_string();
        let (draft, _) = import(&file, None).unwrap();
        prop_assert!(draft.cases().count() == 2 || !draft.left_out.is_empty());
    }
}
