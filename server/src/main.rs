//! The `connect4` command.

/// The commit is read here and not in the library, which every commit would then build again.
const VERSION: &str = git_version::git_version!(
    args = ["--always", "--abbrev=12", "--dirty=-modified", "--exclude=*"],
    prefix = concat!(env!("CARGO_PKG_VERSION"), " ("),
    suffix = ")",
    fallback = env!("CARGO_PKG_VERSION"),
);

/// musl's own allocator is slow, and has one lock for all threads.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    connect4_server::main(VERSION)
}
