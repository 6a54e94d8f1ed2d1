//! Matches the students who submitted with the roster, so that everyone is accounted for.

use std::collections::{BTreeMap, BTreeSet};

use super::classroom;
use super::group::{self, GroupIndex};
use super::identity::{
    ANONYMOUS, GITHUB_LOGIN, GROUP, GROUP_ID, GROUP_WORK, ID_KIND, LMS, ROSTER_ID,
};
use super::identity::{Lms, is_from, label};
use super::name::{list, quote};
use super::pairing::{MatchKey, Pairing, pair_with_sheet};
use super::roster::{Roster, RosterRow};
use super::students::StudentWork;
use super::worksheet::{self, SubmissionStatus};
use crate::diag::{Diagnostic, Result};
use crate::model::{Identity, StudentId};

/// With fewer submissions than this, it may be a coincidence that none is on the roster.
const MIN_SUBMISSIONS_TO_REJECT: usize = 3;

/// Attaches each student's roster row, and adds a student for each row that is left over.
pub fn with_roster(
    students: Vec<StudentWork>,
    roster: &Roster,
    warnings: &mut Vec<String>,
) -> Result<Vec<StudentWork>> {
    reject_unknown_worksheet(&students, roster)?;
    let rows: Vec<_> = roster.students.iter().map(|row| &row.who).collect();
    let groups = GroupIndex::new(&rows, roster.origin);
    let mut students = distribute_group_work(classroom::rename(students, roster), &groups);
    let Pairing { pairs, ties } = pair_with_sheet(&identities(&students), &rows, roster.origin);
    let individuals = students.iter().filter(|student| !student.who.extra.contains_key(ID_KIND));
    if pairs.is_empty() && ties.is_empty() && individuals.count() >= MIN_SUBMISSIONS_TO_REJECT {
        let help = format!(
            "pass this assignment's roster, with ids like that of {}, or with a `group` column \
             for group work",
            label(&students[0].who)
        );
        return Err(Diagnostic::new("no student who submitted is on this roster", help));
    }

    let unmatched: Vec<_> = (0..students.len()).filter(|at| !pairs.contains_key(at)).collect();
    let mut unused_rows = review_reasons(&students, &unmatched, roster);
    for (&index, &(row, key)) in &pairs {
        unused_rows.remove(&row);
        attach(&mut students[index], &roster.students[row], key);
        if roster.students[row].progress == Some(SubmissionStatus::Draft) {
            let label = label(&students[index].who);
            warnings.push(format!("{label} has only a draft in Moodle, which was graded"));
        }
    }
    for (tied, tied_rows) in &ties {
        let submitted = list(tied.iter().map(|index| &students[*index].who.id));
        let listed = list(tied_rows.iter().map(|row| &rows[*row].id));
        let ambiguity = Some(format!(
            "The work of {submitted} could belong to {listed} on the roster. Put the download's id \
             in the roster's `id` column."
        ));
        // The mark does not depend on whose work it is, unless the rows have times.
        if tied_rows.iter().any(|row| roster.students[*row].has_times()) {
            tied.iter().for_each(|index| students[*index].ambiguity = ambiguity.clone());
        }
        unused_rows.extend(tied_rows.iter().map(|row| (*row, ambiguity.clone())));
    }
    let tied: BTreeSet<usize> = ties.into_iter().flat_map(|(tied, _)| tied).collect();
    for index in unmatched.iter().filter(|index| !tied.contains(index)) {
        warnings.push(format!("{} is not on the roster", label(&students[*index].who)));
    }

    let ids: BTreeSet<StudentId> = students.iter().map(|student| student.who.id.clone()).collect();
    for (row, ambiguity) in unused_rows {
        let mut who = rows[row].clone();
        if ids.contains(&who.id) {
            who.set_detail(ROSTER_ID, &rows[row].id);
            who.id = format!("{} (roster)", who.id).into();
        }
        let roster_row = Some(roster.students[row].clone());
        students.push(StudentWork { who, roster_row, ambiguity, ..StudentWork::default() });
    }
    Ok(students)
}

/// Ids such as `Deelnemer 41` for participant 41 indicate a worksheet in an unsupported language.
fn reject_unknown_worksheet(students: &[StudentWork], roster: &Roster) -> Result<()> {
    let participants = students.iter().filter(|student| is_from(&student.who, Lms::Moodle));
    let participants: BTreeSet<&str> = participants.map(|student| &*student.who.id).collect();
    let is_labelled = |id: &str| {
        let number = worksheet::number(id).filter(|number| id.len() >= number.len() + 5);
        number.is_some_and(|number| participants.contains(number))
    };
    let labelled = roster.students.iter().filter(|row| is_labelled(&row.who.id)).count();
    let is_worksheet = labelled > 0 && labelled * 2 >= participants.len();
    if is_worksheet { Err(worksheet::unknown_language()) } else { Ok(()) }
}

fn attach(student: &mut StudentWork, row: &RosterRow, key: MatchKey) {
    if student.who.id != row.who.id {
        student.who.set_detail(ROSTER_ID, &row.who.id);
    }
    if matches!(key, MatchKey::Name | MatchKey::UniqueName) {
        student.notes.push(format!("Found on the roster by name, as {}.", quote(&row.who.id)));
    }
    student.who.name = row.who.name.clone().or(student.who.name.take());
    student.who.extra.extend(row.who.extra.clone());
    student.roster_row = Some(row.clone());
}

fn identities(students: &[StudentWork]) -> Vec<&Identity> {
    students.iter().map(|student| &student.who).collect()
}

/// Gives the work of each group on the roster to its members, and flags the work of other groups.
fn distribute_group_work(students: Vec<StudentWork>, groups: &GroupIndex) -> Vec<StudentWork> {
    let members = groups.members(&identities(&students));
    let with_group_ids = groups.with_group_ids(&identities(&students));
    let (mut teams, mut by_id) = (Vec::new(), BTreeMap::new());
    for (index, mut student) in students.into_iter().enumerate() {
        if let Some(members) = members.get(&index) {
            teams.push((student, members));
            continue;
        }
        let who = &mut student.who;
        if with_group_ids.contains(&index) {
            who.set_detail(ID_KIND, GROUP);
            if groups.rows.iter().any(|row| row.id == who.id) {
                who.id = format!("{} (group)", who.id).into();
            }
        } else if groups.is_canvas_group(who) {
            who.extra.insert(GROUP_WORK.to_owned(), group::title(who).to_owned());
        }
        by_id.insert(student.who.id.clone(), student);
    }
    for (team, members) in teams {
        for row in members.iter().map(|index| groups.rows[*index]) {
            let new = || StudentWork { who: row.clone(), ..StudentWork::default() };
            let member = by_id.entry(row.id.clone()).or_insert_with(new);
            let name = row.detail(GROUP).unwrap_or_default();
            member.attempts.extend(team.attempts.iter().cloned());
            member.ambiguity = member.ambiguity.take().or_else(|| team.ambiguity.clone());
            member.notes.push(format!("This is the work of the group {}.", quote(name)));
            member.who.set_detail(GROUP_WORK, name);
            if is_from(&team.who, Lms::Canvas) {
                member.who.set_detail(LMS, Lms::Canvas.key());
            } else if is_from(&team.who, Lms::Moodle) && team.who.id.parse::<u64>().is_ok() {
                member.who.set_detail(GROUP_ID, &team.who.id);
            }
        }
    }
    by_id.into_values().collect()
}

/// For each roster row: why its student would need manual review instead of getting 0, if no work
/// is found for them. `unmatched` has the indexes of the students who are not on the roster.
fn review_reasons(
    students: &[StudentWork],
    unmatched: &[usize],
    roster: &Roster,
) -> BTreeMap<usize, Option<String>> {
    // If no Moodle folder matches a participant number, the numbers are group ids.
    let none_paired = unmatched.len() == students.len();
    let unmatched = || unmatched.iter().map(|index| &students[*index].who);
    let any_id = |kind| unmatched().any(|who| who.detail(ID_KIND) == Some(kind));
    let has_unknown_group = any_id(GROUP)
        || none_paired && unmatched().any(|who| is_from(who, Lms::Moodle))
        || students.iter().any(|student| group::has_unknown_members(&student.who))
        || unmatched().any(|who| group::looks_like_group(group::title(who)));
    let is_anonymous = any_id(ANONYMOUS);
    let has_login = |row: &RosterRow| row.who.extra.contains_key(GITHUB_LOGIN);
    let has_unknown_clone = unmatched().next().is_some() && roster.students.iter().any(has_login);
    let reason = |row: &RosterRow| {
        let why = match row.progress {
            _ if has_unknown_group => {
                "the download has work from groups whose members are unknown; pass a roster with \
                 the group names in a `group` column"
            }
            _ if is_anonymous => "the download is anonymous; download again once names are shown",
            _ if has_unknown_clone && !has_login(row) => {
                "a repository has no student; add this student's GitHub login to the roster"
            }
            Some(SubmissionStatus::Submitted) => {
                "Moodle's worksheet shows a submission; download all submissions again"
            }
            Some(SubmissionStatus::Reopened) => {
                "the submission was reopened, and Moodle does not download earlier attempts"
            }
            Some(SubmissionStatus::Draft) | None => return None,
        };
        Some(format!("No work was found under this student's name, but {why}."))
    };
    roster.students.iter().map(reason).enumerate().collect()
}
