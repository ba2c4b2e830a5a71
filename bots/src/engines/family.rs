//! Makes sure that no process of an engine outlives it. Libraries for process groups kill one as it
//! is dropped, but not after a `kill -9` of this tool, and miss a process that has left it.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// A program and all that it starts. Dropping it kills them.
pub(super) struct Family {
    pub(super) head: Child,
    #[cfg(unix)]
    _group: group::Group,
}

/// While this lives, processes that have left their family and lost their parent become our
/// children. Dropping it kills every new child. It does nothing except on Linux.
pub(super) struct Orphans {
    /// Those that a shell left to us, such as a `tee` that takes our output.
    #[cfg(target_os = "linux")]
    inherited: Vec<rustix::process::Pid>,
}

impl Family {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        Ok(Self {
            #[cfg(unix)]
            _group: group::Group::around(&mut command)?,
            head: command.spawn()?,
        })
    }

    /// How the program ended, if it has.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.head.try_wait().ok()?
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        #[cfg(windows)]
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.head.id().to_string()])
            .output();
        let _ = self.head.kill().and_then(|()| self.head.wait());
    }
}

impl Orphans {
    pub(super) fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self {
            #[cfg(target_os = "linux")]
            inherited: children(),
        }
    }
}

#[cfg(target_os = "linux")]
impl Drop for Orphans {
    fn drop(&mut self) {
        end_children(|child| !self.inherited.contains(child));
    }
}

#[cfg(target_os = "linux")]
fn end_children(is_orphan: impl Fn(&rustix::process::Pid) -> bool) {
    use rustix::process::{Signal, WaitOptions, kill_process, waitpid};
    let end = |child| {
        kill_process(child, Signal::KILL).and_then(|()| waitpid(Some(child), WaitOptions::empty()))
    };
    // The children of each one that ends become ours in turn.
    while children().into_iter().filter(&is_orphan).filter_map(|child| end(child).ok()).count() > 0
    {
    }
}

#[cfg(target_os = "linux")]
fn children() -> Vec<rustix::process::Pid> {
    let own = std::process::id().to_string();
    let as_child = |entry: std::fs::DirEntry| {
        let pid = rustix::process::Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The state and the parent follow the name, which is in brackets and may hold anything.
        let parent = stat.rsplit(|&it| it == b')').next()?.split(|&it| it == b' ').nth(2)?;
        (parent == own.as_bytes()).then_some(pid)
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(as_child).collect()
}

#[cfg(unix)]
mod group {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

    /// A variable that names the group, by which a process that has left it is still known.
    const MARK: &str = "CONNECT4_ENGINE_GROUP";

    /// A process group. Its leader is a shell that kills the group when our pipe to it closes,
    /// so that even a `kill -9` of this tool leaves nothing running.
    pub(super) struct Group(Child);

    impl Group {
        /// A new one, in which `command` will run.
        pub(super) fn around(command: &mut Command) -> io::Result<Self> {
            let mut leader = Command::new("/bin/sh");
            leader.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
            leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let leader = leader.spawn()?;
            command.env(MARK, leader.id().to_string());
            command.process_group(Pid::from_child(&leader).as_raw_nonzero().get());
            Ok(Self(leader))
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            let group = Pid::from_child(&self.0);
            if kill_process_group(group, Signal::KILL).is_ok() {
                while waitpgid(group, WaitOptions::empty()).is_ok() {}
            }
            #[cfg(target_os = "linux")]
            super::end_children(|child| {
                let mark = format!("{MARK}={}", self.0.id());
                let variables = std::fs::read(format!("/proc/{}/environ", child.as_raw_nonzero()));
                variables.is_ok_and(|all| all.split(|&it| it == 0).any(|it| it == mark.as_bytes()))
            });
        }
    }
}
