//! Tests of platforms.
