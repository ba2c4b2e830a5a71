//! Makes sure that no process of an engine outlives it. process-wrap and processkit kill a group as
//! it is dropped, but after a `kill -9` of this tool they end its first process at most.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{fs, io};

use rustix::process::{
    Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpgid, waitpid,
};

/// A variable that names the group, by which a process that has left it is still known.
const MARK: &str = "CONNECT4_ENGINE_GROUP";

/// A program and all that it starts. Dropping it kills them.
pub(super) struct Family {
    pub(super) head: Child,
    _group: Group,
}

/// A process group. Its leader is a shell that kills the group when our pipe to it closes,
/// so that even a `kill -9` of this tool leaves nothing running.
struct Group(Child);

/// While this lives, processes that have left their family and lost their parent become our
/// children. Dropping it kills every new child. It does nothing except on Linux.
pub(super) struct Strays {
    /// Those that a shell left to us, such as a `tee` that takes our output.
    inherited: Vec<Pid>,
}

impl Family {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let group = Group(leader.spawn()?);
        command.env(MARK, group.0.id().to_string());
        command.process_group(Pid::from_child(&group.0).as_raw_nonzero().get());
        Ok(Self { head: command.spawn()?, _group: group })
    }

    /// How the program ended, if it has.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.head.try_wait().ok()?
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let _ = self.head.kill().and_then(|()| self.head.wait());
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.0);
        if kill_process_group(group, Signal::KILL).is_ok() {
            while waitpgid(group, WaitOptions::empty()).is_ok() {}
        }
        let mark = format!("{MARK}={}", self.0.id());
        end_children(|child| {
            let variables = fs::read(format!("/proc/{}/environ", child.as_raw_nonzero()));
            variables.is_ok_and(|all| all.split(|&it| it == 0).any(|it| it == mark.as_bytes()))
        });
    }
}

impl Strays {
    pub(super) fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self { inherited: children() }
    }
}

impl Drop for Strays {
    fn drop(&mut self) {
        end_children(|child| !self.inherited.contains(child));
    }
}

fn end_children(is_stray: impl Fn(&Pid) -> bool) {
    let end = |child| {
        kill_process(child, Signal::KILL).and_then(|()| waitpid(Some(child), WaitOptions::empty()))
    };
    // The children of each one that ends become ours in turn.
    while children().into_iter().filter(&is_stray).filter_map(|child| end(child).ok()).count() > 0 {
    }
}

/// None where there is no `/proc`.
fn children() -> Vec<Pid> {
    let own = std::process::id().to_string();
    let as_child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The state and the parent follow the name, which is in brackets and may hold anything.
        let parent = stat.rsplit(|&it| it == b')').next()?.split(|&it| it == b' ').nth(2)?;
        (parent == own.as_bytes()).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(as_child).collect()
}
