//! Properties of the naming schemes: what a system writes is read back, and nothing is lost.

use proptest::prelude::*;

use super::*;
use crate::intake::entry::Body;
use crate::intake::identity::LMS;
use crate::intake::time::Clock;
use crate::model::{Blob, Rubric, When};

const PERSON: &str = "[\\p{L}][\\p{L}'.-]{0,8}( [\\p{L}]{1,8}){0,2}";
const FILE: &str = "[\\p{L}][\\p{L}0-9 _()-]{0,12}\\.py";

fn parse_paths(paths: &[String]) -> Result<Vec<Download>> {
    let rubric = Rubric { required_files: vec!["main.py".into()], ..Rubric::default() };
    let entry =
        |path: &String| DirEntry { path: path.clone(), body: Body::Loaded(Blob::default()) };
    let context = Context { rubric: &rubric, clock: Clock::of(&rubric), ids: Default::default() };
    parse(paths.iter().map(entry).collect(), false, &context)
}

/// The system, the id, the file and the time that one path is read as.
fn read(path: String) -> (String, String, String, When) {
    let downloads = parse_paths(&[path]).unwrap();
    let attempt = downloads[0].attempts.values().next().unwrap();
    let who = &attempt.who;
    (who.extra[LMS].clone(), who.id.to_string(), attempt.entries[0].path.clone(), attempt.when)
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn each_scheme_is_read_back(person in PERSON, id in 1u32..99_999_999, file in FILE, hour in 0..24, minute in 0..60) {
        let at = When::At(format!("2020-05-06T{hour:02}:{minute:02}Z").parse().unwrap());
        let stamp = format!("2020-05-06-{hour:02}-{minute:02}-00");
        let clock = format!("{}{minute:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" });
        let squashed = person.replace([' ', '\'', '.', '-'], "").to_lowercase();
        for (path, lms, when) in [
            (format!("{squashed}_LATE_{id}_880412_{file}"), Lms::Canvas, When::Late),
            (format!("{person}_{id}_assignsubmission_file/{file}"), Lms::Moodle, When::Unknown),
            (format!("{person}_{id}_assignsubmission_file_/{file}"), Lms::Moodle, When::Unknown),
            (format!("{person}_{id}_assignsubmission_file_{file}"), Lms::Moodle, When::Unknown),
            (format!("{person} {id} a@b_c/{stamp}/{file}"), Lms::Vpl, at),
            (format!("Lab_1 a_{id}_attempt_{stamp}_{file}"), Lms::Blackboard, at),
            (format!("{id}-99310 - {person} - May 6, 2020 {clock} - {file}"), Lms::Brightspace, at),
            (format!("{id}-99310 - {person} - May 6, 2020 {clock}/{file}"), Lms::Brightspace, at),
        ] {
            prop_assert_eq!(read(path.clone()), (lms.key().to_owned(), id.to_string(), file.clone(), when), "{}", path);
        }
    }

    #[test]
    fn any_name_gives_a_safe_path_or_a_warning(
        name in "(_|_LATE_|anon|[0-9]{1,4}|_assignsubmission_file|_attempt_|2020-05-06-23-41-09|\
                 1-2 - | - |May 6, 2020 1141 PM|\\.|\\.py|\\.zip|[^/\\pC]){1,9}",
    ) {
        let download = parse_paths(std::slice::from_ref(&name)).unwrap().remove(0);
        let paths: Vec<&str> = download.attempts.values().flat_map(|attempt| &attempt.entries).map(|entry| &*entry.path).collect();
        prop_assert!(paths.len() == 1 || !download.warnings.is_empty());
        prop_assert!(paths.iter().all(|path| !matches!(*path, "" | "." | "..")));
    }
}

#[test]
fn the_class_shows_which_numbers_in_a_canvas_name_are_ids() {
    let paths = ["ann_5121_880412_a.py", "team_2_5122_880413_a.py", "bo_5123_880414_2020_1_a.py"];
    let attempts = parse_paths(&paths.map(String::from)).unwrap().remove(0).attempts;
    let read = attempts.values().map(|it| (&*it.who.id, &*it.entries[0].path, &it.ambiguity));
    assert_eq!(
        Vec::from_iter(read),
        [("5121", "a.py", &None), ("5122", "a.py", &None), ("5123", "2020_1_a.py", &None)]
    );

    let alone = parse_paths(&["team_2_5122_880413_a.py".to_owned()]).unwrap().remove(0).attempts;
    let ambiguity = alone.into_values().next().unwrap().ambiguity;
    assert!(ambiguity.unwrap().contains("user 2 or to user 5122"));
}
