//! `connect4-bots`, as the tests run it.

fn main() -> std::process::ExitCode {
    connect4_bots::main(env!("CARGO_PKG_VERSION"))
}
