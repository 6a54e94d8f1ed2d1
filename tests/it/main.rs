//! Tests of the `markwell` binary, as its users run it. One crate, so that it links once.

mod authoring;
mod calls;
mod cluster;
mod dialogue;
mod drawing;
mod feedback;
mod grading;
mod intake;
mod layout;
mod manual;
mod marking;
mod memory;
mod notebook;
mod platforms;
mod running;
mod similarity;
mod snapshots;
mod source_rules;
mod structure;
mod support;
mod text_rules;
mod unit;
