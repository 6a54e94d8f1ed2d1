//! Rebuilds the binary when a file joins or leaves a folder that it carries.

fn main() {
    for folder in ["rubrics", "testcases", "reference", "demo", "starters"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
