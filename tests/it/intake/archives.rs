//! Students' own archives: nested ones, every format, and bad ones that must not affect others.

use std::io::{Cursor, Write};

use super::{RIGHT, dir_with, grade, marks, notes};
use crate::support::zip;

fn tar_gz(name: &str, contents: &[u8], kind: tar::EntryType) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(contents.len() as u64);
    header.set_link_name("../../testcases/a/main.toml").unwrap();
    let gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut archive = tar::Builder::new(gzip);
    archive.append_data(&mut header, name, contents).unwrap();
    archive.into_inner().unwrap().finish().unwrap()
}

fn seven_zip(name: &str, contents: &[u8]) -> Vec<u8> {
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    archive.push_archive_entry(sevenz_rust2::ArchiveEntry::new_file(name), Some(contents)).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn archives_inside_archives_are_opened() {
    let dir = dir_with("");
    let inner = seven_zip("lab/main.py", RIGHT.as_bytes());
    let nested = zip(&[("work.tar.gz", tar_gz("work.7z", &inner, tar::EntryType::Regular))]);
    dir.write("all.zip", zip(&[("ann.zip", nested), ("bo.7z", inner)]));
    grade(&dir, &["all.zip"]).exits(0);
    assert_eq!(marks(&dir), "ann=10 bo=10");
}

#[test]
fn a_bad_archive_needs_review_and_does_not_affect_the_class() {
    let valid = zip(&[("main.py", RIGHT)]);
    let many: Vec<_> = (0..5001).map(|number| (format!("{number}.py"), "")).collect();
    // The zip directory declares a size of 1 GiB, which is enough to reject it.
    let mut huge = valid.clone();
    let directory = huge.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    (&mut huge[directory + 24..]).write_all(&(1_u32 << 30).to_le_bytes()).unwrap();
    let bad = [
        ("count.zip", zip(&many), "5,000 files"),
        ("cut.zip", valid[..valid.len() / 2].to_vec(), "damaged"),
        ("deep.zip", (0..5).fold(valid.clone(), |inner, _| zip(&[("a.zip", inner)])), "depth"),
        ("escape.zip", zip(&[("../../main.py", RIGHT)]), "outside"),
        ("link.tar.gz", tar_gz("main.py", b"", tar::EntryType::Symlink), "link"),
        ("very-large.zip", huge, "256 MiB"),
    ];
    let dir = dir_with("");
    dir.write("class/valid.zip", &valid);
    bad.iter().fold(&dir, |dir, (name, bytes, _)| dir.write(&format!("class/{name}"), bytes));
    grade(&dir, &["class"]).exits(0);
    assert_eq!(marks(&dir), "count=? cut=? deep=? escape=? link=? valid=10 very-large=?");
    for (name, _, reason) in bad {
        let notes = notes(&dir, name.split('.').next().unwrap());
        assert!(notes.contains(reason), "{notes}");
    }
    assert!(!dir.path("main.py").exists());
}

#[test]
fn a_damaged_download_exits_with_2() {
    let dir = dir_with("");
    dir.write("all.zip", "PK\x03\x04");
    grade(&dir, &["all.zip"]).exits(2).says("all.zip").says("damaged");
}
