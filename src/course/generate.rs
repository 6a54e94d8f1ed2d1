//! Cases whose inputs are generated.
