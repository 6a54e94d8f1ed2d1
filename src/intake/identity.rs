//! What intake records about a student in `Identity::extra`, for exports to use later.
//! These keys and values are stored with the results, so they must not change.

use crate::model::Identity;
use crate::model::text::one_line;

/// The [`Lms::key`] of the system that the id comes from. Plain folders have none.
pub const LMS: &str = "lms";
/// The id on the roster, where it differs from the id in the download.
pub const ROSTER_ID: &str = "roster-id";
/// Moodle participant numbers from other downloads, separated by spaces.
pub const OTHER_IDS: &str = "other-ids";
/// Present when the id is not a student's. The value is [`GROUP`] or [`ANONYMOUS`].
pub const ID_KIND: &str = "id-kind";
pub const ANONYMOUS: &str = "anonymous";
/// The name in Canvas's file names, which may be a group's.
pub const DOWNLOAD_NAME: &str = "download-name";
/// Details from a roster or a download.
pub const GROUP: &str = "group";
pub const LOGIN: &str = "login";
pub const GITHUB_LOGIN: &str = "github";
pub const EMAIL: &str = "email";
pub const NUMBER: &str = "number";
pub const SECTION: &str = "section";
/// The name of the group whose work the student was graded on, and Moodle's id for that group.
pub const GROUP_WORK: &str = "group-work";
pub const GROUP_ID: &str = "group-id";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lms {
    Canvas,
    Moodle,
    Vpl,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl Lms {
    pub fn key(self) -> &'static str {
        match self {
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
            Self::Vpl => "vpl",
            Self::Blackboard => "blackboard",
            Self::Brightspace => "brightspace",
            Self::Gradescope => "gradescope",
        }
    }
}

/// Whether the student's id comes from a download of `lms`.
pub fn is_from(who: &Identity, lms: Lms) -> bool {
    who.detail(LMS) == Some(lms.key())
}

/// Names a student in a message: the id, and the name if there is one.
pub fn label(who: &Identity) -> String {
    match who.name.as_ref().filter(|name| who.id != ***name) {
        Some(name) => one_line(format!("{} ({name})", who.id)),
        None => one_line(&who.id),
    }
}
