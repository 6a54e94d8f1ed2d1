//! Moodle's worksheet gives extensions and drafts in each supported language.

use super::{RIGHT, dir_with, grade, marks, upload};
use crate::support::{CommandOutput, TestDir};

const ENGLISH: &str =
    "Identifier;Full name;Status;Grade;Last modified (submission);Last modified (grade)\n";

fn with_worksheet(text: &str) -> (TestDir, CommandOutput) {
    let dir = dir_with("");
    dir.write("class/Ann One_41_assignsubmission_file/main.py", RIGHT).write("r.csv", text);
    let output = grade(&dir, &["class", "--roster", "r.csv"]);
    (dir, output)
}

#[test]
fn an_extension_is_read_in_each_language() {
    for (header, id, status, submitted) in [
        (
            ENGLISH,
            "Participant 41",
            "Submitted for grading - Extension granted until: Tuesday, 3 November 2026, 11:59 PM",
            "Wednesday, 4 November 2026, 3:04 PM",
        ),
        (
            "ID;Vollständiger Name;Status;Bewertung;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\n",
            "Teilnehmer/in41",
            "Zur Bewertung abgegeben - Erweiterung der Abgabe möglich bis: Dienstag, 3. November 2026, 23:59",
            "Mittwoch, 4. November 2026, 15:04",
        ),
        (
            "Identifiant;Nom complet;Statut;Note;Dernière modification (travail remis);Dernière modification (note)\n",
            "Participant41",
            "Remis pour évaluation - Prolongation accordée jusqu'au mardi 3 novembre 2026, 23:59",
            "mercredi 4 novembre 2026, 15:04",
        ),
        (
            "Identificador;Nombre completo;Estado;Calificación;Última modificación (entrega);Última modificación (calificación)\n",
            "Participante41",
            "Enviado para calificar - Plazo ampliado hasta: martes, 3 de noviembre de 2026, 23:59",
            "miércoles, 4 de noviembre de 2026, 15:04",
        ),
    ] {
        let (dir, output) =
            with_worksheet(&format!("{header}{id};Ann One;{status};;{submitted};-\n"));
        output.exits(0);
        assert_eq!(marks(&dir), "41=9", "{status}");
    }
}

#[test]
fn an_unknown_language_stops_the_command() {
    for text in [
        "Identificador;Nome completo;Status;Nota;Última modificação (envio);Última modificação (nota)\nParticipante41;Ann One;Enviado;;-;-\n",
        "Id;Volledige naam;Status;Cijfer\nDeelnemer 41;Ann One;Ingestuurd;\n",
        "識別子;フルネーム;評定\n参加者41;Ann One;\n",
    ] {
        with_worksheet(text).1.exits(2).says("switch Moodle's language");
    }
}

#[test]
fn drafts_give_a_warning_and_work_that_was_not_downloaded_gets_no_zero() {
    let text = format!(
        "{ENGLISH}Participant 41;Ann One;Draft (not submitted);;2026-10-01 09:00;-\n\
         Participant 42;Bo Two;Submitted for grading;;2026-10-01 09:00;-\n\
         Participant 43;Cy Three;No submission;;-;-\nOverall average;;;7;;\n"
    );
    let (dir, output) = with_worksheet(&text);
    output.exits(0).says("41 (Ann One) has only a draft");
    assert_eq!(marks(&dir), "41=10 42=? 43=0");
    upload(&dir, "moodle", &text, &[]).exits(0).says("for drafts");
}
