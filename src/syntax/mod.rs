//! Reads source files into facts and tokens, each with its place.
