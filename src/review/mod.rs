//! The local marking page. It runs no student code.
