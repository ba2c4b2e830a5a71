//! `connect4`, as the tests run it.

fn main() -> std::process::ExitCode {
    connect4_server::main(env!("CARGO_PKG_VERSION"))
}
