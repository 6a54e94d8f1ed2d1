//! Names the cause of a failed build from the compiler's or the linker's message.

use crate::languages;
use crate::model::{Evidence, Failure, LanguageId, Role};

/// The failure for the errors of a compiler, or of an interpreter's syntax check.
pub fn build_failure(language: Option<LanguageId>, message: &[u8]) -> Failure {
    let output = String::from_utf8_lossy(message);
    let failure = if language == Some(languages::notebook::NOTEBOOK) {
        let advice = "Open it in Jupyter, and save it again as an .ipynb file.";
        Failure::new("the notebook is damaged").advise(advice)
    } else if language.is_some() && !languages::get(language).info().is_compiled {
        Failure::new("syntax error").advise(general_advice(&output))
    } else {
        let known = languages::ALL.iter().find_map(|it| it.explain_build_error(&output));
        known.unwrap_or_else(|| Failure::new("compile error").advise(general_advice(&output)))
    };
    failure.show(Evidence::text(Role::CompilerMessage, message))
}

fn general_advice(output: &str) -> &'static str {
    let output = output.to_lowercase();
    let misencoded = ["non-utf-8", "codec can't decode byte", "unmappable character", "null bytes"];
    if misencoded.iter().any(|sign| output.contains(sign)) {
        "The file is not saved as UTF-8. Save it as UTF-8 in your editor."
    } else {
        "No case could run. Fix the first error; the later ones often follow from it."
    }
}
