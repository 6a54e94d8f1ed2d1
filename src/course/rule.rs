//! Rules about how a program is written.
