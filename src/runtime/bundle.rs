//! Embeds the top-level `runtime/` folder.

use include_dir::{Dir, include_dir};

use crate::model::{Blob, Digest, Driver};

static RUNTIME: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/runtime");

/// The scripts that the interpreter itself starts, by file name.
pub fn host_scripts() -> impl Iterator<Item = (&'static str, Blob)> {
    let files = RUNTIME.get_dir("host").into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().file_name()?.to_str()?, Blob::new(file.contents()))))
}

/// Changes with any runtime file, so it belongs in the cache key of every Python run.
pub fn identity() -> Digest {
    Digest::of_value(&Vec::from_iter(host_scripts()))
}

/// The driver that compiles a program without running it.
pub fn syntax_check() -> Driver {
    let source = Blob::new(include_str!("../../runtime/host/markwell_check.py"));
    Driver { name: "markwell_check", source, request: Blob::default() }
}
