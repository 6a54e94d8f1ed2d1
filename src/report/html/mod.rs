//! The instructor's report and each student's feedback page.
