//! Turns folders and LMS downloads into submissions. It runs none of them.
