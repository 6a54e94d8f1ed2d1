//! GitHub Classroom's clones are matched with its roster, and commit times count only when asked for.

use std::process::Command;

use super::{RIGHT, WRONG, dir_with, grade, marks};
use crate::support::CommandOutput;

const ROSTER: &str = "identifier,github_username,github_id,name,group_name\n";

#[test]
fn a_clone_is_matched_by_its_whole_login() {
    let dir = dir_with("");
    dir.write("r.csv", format!("{ROSTER}s1,Ann-Lee,1,,\ns2,lee,2,,\ns3,cy,3,,\ns4,,,,\n"));
    dir.write("class/lab-1-ann-lee/main.py", RIGHT).write("class/lab-1-lee/main.py", WRONG);
    grade(&dir, &["class", "--roster", "r.csv"]).exits(0);
    assert_eq!(marks(&dir), "s1=10 s2=0 s3=0 s4=0");

    dir.write("class/lab-1-unlinked/main.py", RIGHT);
    grade(&dir, &["class", "--roster", "r.csv"]).exits(0).says("GitHub login");
    assert_eq!(marks(&dir), "lab-1-unlinked=10 s1=10 s2=0 s3=0 s4=?");
}

#[test]
fn a_teams_clone_counts_for_each_member() {
    let dir = dir_with("");
    dir.write(
        "r.csv",
        format!("{ROSTER}s1,ann,1,,Red Pandas\ns2,bo,2,,Red Pandas\ns3,cy,3,,Owls\n"),
    );
    dir.write("class/lab-1-red-pandas/main.py", RIGHT).write("class/lab-1-owls/main.py", WRONG);
    grade(&dir, &["class", "--roster", "r.csv"]).exits(0);
    assert_eq!(marks(&dir), "s1=10 s2=10 s3=0");
}

#[test]
#[ignore = "needs git"]
fn commit_times_count_only_when_asked_for() {
    let dir = dir_with("");
    for (id, time) in
        [("early", "2026-10-31T23:00:00-04:00"), ("late", "2026-11-02T09:00:00-05:00")]
    {
        dir.write(&format!("class/{id}/main.py"), RIGHT);
        for step in ["init", "add .", "-c user.name=A -c user.email=a@example.test commit -m work"]
        {
            let mut git = Command::new("git");
            git.args(step.split(' ')).current_dir(dir.path(&format!("class/{id}")));
            CommandOutput::of(git.env("GIT_COMMITTER_DATE", time)).exits(0);
        }
    }
    dir.write("class/no-clone/main.py", RIGHT);
    grade(&dir, &["class"]).exits(0).says("--commit-times");
    assert_eq!(marks(&dir), "early=10 late=10 no-clone=10");
    grade(&dir, &["class", "--commit-times"]).exits(0);
    assert_eq!(marks(&dir), "early=10 late=8 no-clone=?");
}
