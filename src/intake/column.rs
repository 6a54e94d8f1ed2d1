//! What the columns of rosters and gradebooks are called.
//!
//! Moodle heads its worksheet in the teacher's language: English, German, French and
//! Spanish are known.

use super::name::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// The identifier that a download's names carry.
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
    /// Moodle, like those that follow.
    Status,
    Grade,
    MaxGrade,
    /// In place of the maximum, where grades are labels.
    Scale,
    /// Whether the grade can be changed.
    Editable,
    /// The due date, in words that could mean the time of submission in another table.
    WorksheetDue,
    /// What the student typed as their submission.
    OnlineText,
    GradeModified,
    Comments,
}

/// Each heading in lower case, with its letters and digits alone.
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
