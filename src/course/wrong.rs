//! Submissions that are known to be wrong.
