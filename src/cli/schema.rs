//! `markwell schema`: JSON Schemas of the course files, for editors.

use std::io;
use std::path::{Path, PathBuf};

use anstream::println;
use clap::ValueEnum;

use super::common::{Exit, Global};
use crate::atomic;
use crate::course::schema;

#[derive(clap::Args)]
pub struct Args {
    /// Print this one schema, and write nothing
    #[arg(value_enum)]
    file: Option<File>,
    /// The folder to write all of them to [default: schemas/ in the course]
    #[arg(long, value_name = "DIR", conflicts_with = "file")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum File {
    Rubric,
    Suite,
    Wrong,
    Harmless,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    if let Some(file) = args.file {
        println!("{:#}", file.schema());
        return Ok(Exit::Done);
    }
    let folder =
        args.out.unwrap_or_else(|| global.course.clone().unwrap_or_default().join("schemas"));
    write_all(&folder)?;
    println!("Wrote the schemas to {}.", folder.display());
    println!(
        "To use one, start a TOML file with its path, as in `#:schema ../schemas/rubric.json`."
    );
    Ok(Exit::Done)
}

pub fn write_all(folder: &Path) -> io::Result<()> {
    let files = [
        ("rubric", File::Rubric),
        ("suite", File::Suite),
        ("wrong", File::Wrong),
        ("harmless", File::Harmless),
    ];
    files.iter().try_for_each(|(name, file)| {
        atomic::write(
            &folder.join(format!("{name}.json")),
            format!("{:#}\n", file.schema()).as_bytes(),
        )
    })
}

impl File {
    fn schema(self) -> serde_json::Value {
        match self {
            Self::Rubric => schema::rubric(),
            Self::Suite => schema::suite(),
            Self::Wrong => schema::wrong(),
            Self::Harmless => schema::harmless(),
        }
    }
}
