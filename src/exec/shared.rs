//! Builds what all submissions have in common, such as a test framework, once for the class.

use serde_bytes::ByteBuf;

use super::build::RunError;
use super::engine::Engine;
use crate::model::{Blob, Digest, Files, Program};

impl Engine {
    /// The files that building `program` adds. They are kept until the command ends.
    pub fn shared_build(&self, program: Program) -> Result<Files, RunError> {
        let slot = self.products.lock().entry(Digest::of_value(&program)).or_default().clone();
        let products = || {
            let runner = self.program_runner(program);
            let build = || {
                let files = runner.built()?.files().iter();
                let new = files.filter(|(name, _)| !runner.program().files.contains_key(*name));
                Ok(Vec::from_iter(new.map(|(name, it)| (name.clone(), ByteBuf::from(it.to_vec())))))
            };
            let stored = runner.remember(&"products", build)?.into_iter();
            Ok(stored.map(|(name, bytes)| (name, Blob::new(bytes.into_vec()))).collect())
        };
        slot.get_or_init(products).clone()
    }
}
