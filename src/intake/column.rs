//! The column headings of rosters and gradebooks.
//!
//! Moodle writes its worksheet's headings in the teacher's language. English, German, French and
//! Spanish are supported.

use crate::model::text::words;

pub const LANGUAGE_HELP: &str = "switch Moodle's language to English, German, French or Spanish, \
     download the worksheet again, and upload in that language too";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// The identifier in a download's file names.
    Id,
    Login,
    /// The institution's number for the student.
    Number,
    Email,
    /// The login in GitHub Classroom's roster.
    GitHub,
    Name,
    FirstName,
    LastName,
    Group,
    Submitted,
    Due,
    /// Canvas: the last column before the assignments.
    Section,
    /// Brightspace: the last column.
    EndOfLine,
    /// This and the remaining columns are from Moodle's worksheet.
    Status,
    Grade,
    MaxGrade,
    /// Replaces the maximum when grades are labels.
    Scale,
    /// Whether the grade can be changed.
    Editable,
    /// The due date. In other tables, the same headings could mean the submission time.
    WorksheetDue,
    /// What the student typed as their submission.
    OnlineText,
    GradeModified,
    Comments,
}

/// The headings in lower case, with only their letters and digits.
const HEADINGS: &[(Column, &str)] = &[
    (Column::Id, "id identifier identifiant identificador kennung canvasuserid rosteridentifier"),
    (
        Column::Login,
        "username login loginid sisloginid netid anmeldename nomdutilisateur nombredeusuario",
    ),
    (
        Column::Number,
        "studentid sid sisuserid userid orgdefinedid idnumber studentnumber matrikelnummer",
    ),
    (Column::Email, "email emailaddress emailadresse adressedecourriel direccióndecorreo"),
    (Column::GitHub, "github githubusername githublogin"),
    (Column::Name, "name student studentname fullname vollständigername nomcomplet nombrecompleto"),
    (Column::FirstName, "firstname givenname vorname prénom nombre"),
    (Column::LastName, "lastname surname familyname nachname nom apellidos"),
    (Column::Group, "group groupname team teamname gruppe groupe grupo"),
    (
        Column::Submitted,
        "submitted submittedat submittedon datesubmitted submissiontime submissiondate \
         lastmodifiedsubmission zuletztgeändertabgabe dernièremodificationtravailremis \
         últimamodificaciónentrega últimamodificaciónenvío",
    ),
    (Column::Due, "due duedate dueat deadline extension extensionduedate"),
    (Column::Section, "section"),
    (Column::EndOfLine, "endoflineindicator"),
    (Column::Status, "status statut estado estatus"),
    (Column::Grade, "grade bewertung note calificación"),
    (Column::MaxGrade, "maximumgrade bestwertung notemaximale calificaciónmáxima"),
    (Column::Scale, "scale skala barème escala"),
    (
        Column::Editable,
        "gradecanbechanged bewertungkanngeändertwerden lanotepeutêtremodifiée \
         lacalificaciónpuedesercambiada",
    ),
    (Column::OnlineText, "onlinetext texteingabeonline texteenligne textoenlínea"),
    (Column::WorksheetDue, "fälligkeitsdatum datederemise fechadeentrega"),
    (
        Column::GradeModified,
        "lastmodifiedgrade zuletztgeändertbewertung dernièremodificationnote \
         últimamodificacióncalificación",
    ),
    (
        Column::Comments,
        "feedbackcomments feedbackalskommentar feedbackparcommentaires commentairesdefeedback \
         comentariosderetroalimentación",
    ),
];

impl Column {
    /// The columns that identify a student, the best first.
    pub const KEYS: [Self; 5] = [Self::Id, Self::Login, Self::Number, Self::Email, Self::GitHub];

    pub fn of(heading: &str) -> Option<Self> {
        let heading = words(heading).concat();
        let known = HEADINGS.iter().find(|(_, names)| names.split(' ').any(|name| name == heading));
        known.map(|(column, _)| *column)
    }
}
