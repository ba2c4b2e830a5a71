//! The `connect4` command.

fn main() -> std::process::ExitCode {
    connect4_server::main()
}
