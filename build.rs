//! Rebuilds the binary when a file joins or leaves the course that it carries.

fn main() {
    for folder in ["rubrics", "testcases", "reference"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
