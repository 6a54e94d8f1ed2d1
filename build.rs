//! Rebuilds the binary when a file is added to or removed from an embedded folder.

fn main() {
    for folder in ["rubrics", "testcases", "reference", "demo", "starters", "runtime"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
