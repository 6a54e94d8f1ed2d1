//! Turns other graders' cases into an assignment. It runs nothing.
