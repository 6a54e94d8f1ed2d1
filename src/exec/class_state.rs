//! How far the grading of a class has come, and what its builds share.

use std::any::Any;
use std::sync::OnceLock;

use parking_lot::Mutex;

use crate::languages::Progress;
use crate::model::{Files, GraderError};
use crate::sandbox::SharedFolder;

#[derive(Default)]
pub struct ClassState {
    pub submissions: Mutex<Vec<Files>>,
    pub progress: Mutex<Progress>,
    pub of_language: OnceLock<Box<dyn Any + Send + Sync>>,
    folder: OnceLock<Result<SharedFolder, GraderError>>,
}

impl ClassState {
    /// It is made when first needed.
    pub fn folder(&self) -> Result<&SharedFolder, GraderError> {
        let error = |why| GraderError(format!("can't make a folder for shared files: {why}"));
        let folder = self.folder.get_or_init(|| SharedFolder::new().map_err(error));
        folder.as_ref().map_err(GraderError::clone)
    }
}
