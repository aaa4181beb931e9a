//! Which processes belong to a run, and ending them all.
//!
//! A process belongs to the run if it is in one of the run's process groups. The filter holds `setpgid` and
//! `setsid`, so each new group is on the list, with a [`KillSwitch`], before any process is in it.

use std::io;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::console::readable;
use super::processes;
use super::sys::{HeldCall, Keeper, KillSwitch, Listener, Reply, Usage, group_of};

const EXIT_POLL: Duration = Duration::from_millis(1);
/// Without a filter a process can leave the run, and we would wait for it for ever.
const MOST_UNFILTERED_POLLS: u32 = 500;

pub struct ProcessTree {
    groups: Vec<(i32, KillSwitch)>,
    pub keeper: Keeper,
    /// False while the first process is known to be the only one, which spares a search of `/proc`.
    pub may_have_forked: bool,
    /// The filter holds or ignores every call by which a process could leave the list of groups.
    is_closed: bool,
}

impl ProcessTree {
    pub fn new(keeper: Keeper, holds_calls: bool, confined: bool) -> io::Result<Self> {
        let first = keeper.program();
        let mut tree = Self {
            groups: Vec::new(),
            keeper,
            may_have_forked: !holds_calls,
            is_closed: holds_calls || confined,
        };
        tree.add_group(first).map(|()| tree)
    }

    fn add_group(&mut self, group: i32) -> io::Result<()> {
        match KillSwitch::new(group) {
            // All of it has ended already.
            Err(error) if error.raw_os_error() == Some(libc::ESRCH) => {}
            switch => self.groups.push((group, switch?)),
        }
        Ok(())
    }

    pub fn has_group(&self, group: i32) -> bool {
        self.groups.iter().any(|&(known, _)| known == group)
    }

    pub fn has_several_groups(&self) -> bool {
        self.groups.len() > 1
    }

    /// Takes the id of a process or of a thread.
    pub fn contains(&self, process: i32) -> bool {
        group_of(process).is_some_and(|group| self.has_group(group))
    }

    pub fn members(&self) -> Vec<i32> {
        match self.may_have_forked {
            true => processes::all().filter(|&process| self.contains(process)).collect(),
            false => vec![self.keeper.program()],
        }
    }

    pub fn threads(&self) -> impl Iterator<Item = i32> {
        self.members().into_iter().flat_map(processes::threads)
    }

    /// Answers `setpgid` or `setsid`.
    pub fn change_group(&mut self, call: &HeldCall) -> io::Result<Reply> {
        let [process, group] = match call.number {
            libc::SYS_setsid => [0, 0],
            _ => [call.args[0] as i32, call.args[1] as i32],
        };
        let process = if process == 0 { processes::process_of(call.thread) } else { Some(process) };
        let Some(process) = process.filter(|&process| self.contains(process)) else {
            return Ok(Reply::Fail(libc::ESRCH));
        };
        self.forget_ended_groups();
        let group = if group == 0 { process } else { group };
        if !self.has_group(group) {
            if group != process {
                return Ok(Reply::Fail(if group < 0 { libc::EINVAL } else { libc::EPERM }));
            }
            self.add_group(group)?;
        }
        Ok(Reply::Continue)
    }

    /// The id of a group that has ended may be given to a stranger.
    pub fn forget_ended_groups(&mut self) {
        self.groups.retain(|&(group, _)| has_members(group) || group_of(group).is_some());
    }

    /// Kills what is left and waits until it has gone. None if the keeper was killed from outside.
    pub fn end(&mut self, listener: Option<&Listener>) -> Option<Usage> {
        let mut polls = 0;
        while !self.keeper.all_ended() {
            self.forget_ended_groups();
            for group in self.groups.iter().filter_map(|&(group, _)| Pid::from_raw(group)) {
                let _ = rustix::process::kill_process_group(group, Signal::KILL);
            }
            listener.into_iter().for_each(Listener::release_ended);
            if self.keeper.was_killed() {
                return None;
            }
            polls += 1;
            let gives_up = !self.is_closed && (self.groups.is_empty() || polls > MOST_UNFILTERED_POLLS);
            if gives_up && self.keeper.status().is_some() {
                break;
            }
            readable([Some(self.keeper.changes())], EXIT_POLL);
            self.keeper.acknowledge();
        }
        Some(self.keeper.end())
    }
}

fn has_members(group: i32) -> bool {
    Pid::from_raw(group).is_some_and(|group| rustix::process::test_kill_process_group(group).is_ok())
}
