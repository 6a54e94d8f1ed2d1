//! The folders and zips in which nbgrader and otter collect notebooks.

use super::{dir_with, grade, marks};
use crate::support::{TestDir, notebook, zip};

fn course() -> TestDir {
    let dir = dir_with("");
    dir.write("testcases/a/main.toml", "program = 'hw.ipynb'\n[[case]]\ncall = 'x'\nreturns = '1'");
    dir
}

#[test]
fn one_assignment_of_nbgraders_folder_is_graded_with_its_times() {
    let dir = course();
    for (folder, code, day) in
        [("ann/A", "x = 1", "11-01"), ("ann/B", "x = 2", "10-01"), ("bob/B", "x = 1", "10-01")]
    {
        dir.write(&format!("submitted/{folder}/hw.ipynb"), notebook(&[code]));
        dir.write(
            &format!("submitted/{folder}/timestamp.txt"),
            format!("2026-{day} 14:58:23.948203 UTC"),
        );
    }
    dir.write("submitted/cat/hw.ipynb", notebook(&["x = 1"]));
    grade(&dir, &["submitted"]).exits(0).says("graded the folders named `A`");
    assert_eq!(marks(&dir), "ann=9 bob=0 cat=10");
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml").replace("\"A\"", "\"Other\""));
    grade(&dir, &["submitted"]).exits(2).says("`title`");
}

#[test]
fn a_zipped_notebook_may_be_named_after_its_student() {
    let dir = course();
    let wrong = notebook(&["x = 2"]);
    dir.write("class/ann.zip", zip(&[("ann.ipynb", &*wrong), ("ann.pdf", "")]));
    dir.write("class/bob.zip", zip(&[("lab.ipynb", &*wrong)]));
    grade(&dir, &["class"]).exits(0);
    assert_eq!(marks(&dir), "ann=0 bob=?");
}
