//! Tests an assignment itself.
