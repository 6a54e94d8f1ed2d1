//! Names the JSON Schemas of the course files, and writes them to a folder.

use std::io;
use std::path::Path;

use serde_json::Value;

use super::schema;
use crate::atomic;

type Builder = fn() -> Value;

pub const SCHEMAS: [(&str, Builder); 4] = [
    ("rubric", schema::rubric),
    ("suite", schema::suite),
    ("wrong", schema::wrong),
    ("harmless", schema::harmless),
];

pub fn write_schemas(folder: &Path) -> io::Result<()> {
    SCHEMAS.iter().try_for_each(|(name, build)| {
        atomic::write(&folder.join(format!("{name}.json")), format!("{:#}\n", build()).as_bytes())
    })
}
