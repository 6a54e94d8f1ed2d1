//! Tests of grading.
