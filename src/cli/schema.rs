//! `markwell schema`: JSON Schemas of the course files, for editors.

use std::path::PathBuf;

use anstream::println;

use super::common::{Exit, Global};
use crate::course::{SCHEMAS, write_schemas};

#[derive(clap::Args)]
pub struct Args {
    /// Print this schema instead of writing files
    #[arg(value_parser = SCHEMAS.map(|(name, _)| name))]
    file: Option<String>,
    /// The folder to write the schemas to [default: schemas/ in the course]
    #[arg(long, value_name = "DIR", conflicts_with = "file")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    if let Some((_, build)) = SCHEMAS.iter().find(|(name, _)| args.file.as_deref() == Some(name)) {
        println!("{:#}", build());
        return Ok(Exit::Done);
    }
    let folder =
        args.out.unwrap_or_else(|| global.course.clone().unwrap_or_default().join("schemas"));
    write_schemas(&folder)?;
    println!("Wrote the schemas to {}.", folder.display());
    println!(
        "To use one, start a TOML file with its path, as in `#:schema ../schemas/rubric.json`."
    );
    Ok(Exit::Done)
}
