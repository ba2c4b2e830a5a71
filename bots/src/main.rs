//! The `connect4-bots` command.

fn main() -> std::process::ExitCode {
    connect4_bots::main()
}
