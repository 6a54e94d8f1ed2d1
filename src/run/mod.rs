//! Turns a job into an observation. It never sees an expected answer.
