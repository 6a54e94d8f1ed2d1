//! Bundles an assignment for students and for other platforms.
