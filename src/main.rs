//! The `markwell` binary.

fn main() -> std::process::ExitCode {
    markwell::main()
}
