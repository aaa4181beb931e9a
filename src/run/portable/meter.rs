//! Measures a run against its budget, by sampling it while it runs and totalling it at the end.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Exit, Member};
use crate::model::{Budget, Limit};
use crate::run::limits::{Disk, within};

/// Each sample lists every process of the machine.
const SAMPLE_EVERY: Duration = Duration::from_millis(50);
/// While no hook says when the program waits, a sample must find that. Windows takes long over each.
const SAMPLE_UNHOOKED_EVERY: Duration = Duration::from_millis(if cfg!(windows) { 40 } else { 15 });
/// A program on Windows waits for the virus scanner at each file that it opens, and that looks like a wait of its own.
const WALL_ALLOWANCE: u32 = if cfg!(windows) { 3 } else { 1 };
/// A longer gap between samples means that gradeline was not running, which is not the program's doing.
const LONGEST_CHARGED_GAP: Duration = Duration::from_millis(200);

/// The most that a run has said since the last sample.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heard {
    #[default]
    Nothing,
    Output,
    /// Or anything that may be one, after which it waits for us.
    Request,
}

pub struct Meter<'a> {
    budget: Budget,
    disk: Disk<'a>,
    cpu_by_process: HashMap<u32, Duration>,
    /// What a runtime used before the program began. That is far more on some laptops than on others.
    start_up: Duration,
    blocked: Duration,
    /// How long it has been blocked since it last showed a sign of life.
    pub quiet: Duration,
    sampled: Instant,
}

impl<'a> Meter<'a> {
    /// Call before the program starts.
    pub fn new(budget: Budget, folders: [&'a Path; 2]) -> Self {
        Self {
            budget,
            disk: Disk::new(folders, budget.disk),
            cpu_by_process: HashMap::new(),
            start_up: Duration::ZERO,
            blocked: Duration::ZERO,
            quiet: Duration::ZERO,
            sampled: Instant::now(),
        }
    }

    pub fn until_due(&self, has_exact_turns: bool) -> Duration {
        let gap = if has_exact_turns { SAMPLE_EVERY } else { SAMPLE_UNHOOKED_EVERY };
        gap.saturating_sub(self.sampled.elapsed())
    }

    pub fn skip_sample(&mut self) {
        self.sampled = Instant::now();
    }

    pub fn cpu(&self) -> Duration {
        self.cpu_by_process.values().sum::<Duration>().saturating_sub(self.start_up)
    }

    /// Leaves the CPU time that has been sampled so far out of the count.
    pub fn excuse_start_up(&mut self) {
        self.start_up += self.cpu();
    }

    /// The run was waiting for us, and not by its own choice. Gives for how long.
    pub fn excuse_wait(&mut self) -> Duration {
        self.blocked = self.blocked.saturating_sub(self.quiet);
        std::mem::take(&mut self.quiet)
    }

    /// True if the run was found blocked and silent.
    pub fn sample(&mut self, members: &[Member], heard: Heard) -> Result<bool, Limit> {
        let gap = std::mem::replace(&mut self.sampled, Instant::now()).elapsed().min(LONGEST_CHARGED_GAP);
        let before = self.cpu();
        self.cpu_by_process.extend(members.iter().map(|member| (member.id, member.cpu)));
        let is_busy = self.cpu().saturating_sub(before) >= gap / 10;
        let is_idle = !is_busy && !members.iter().any(|member| member.is_runnable);
        if is_idle && heard != Heard::Request {
            self.blocked += gap;
        }
        let is_blocked = is_idle && heard == Heard::Nothing;
        if is_blocked {
            self.quiet += gap;
        } else if heard != Heard::Nothing {
            self.quiet = Duration::ZERO;
        } else {
            // An idle runtime wakes now and then, so one busy sample does not end a pause.
            self.quiet = self.quiet.saturating_sub(gap * 4);
        }
        within(members.len() as u32, self.budget.processes, Limit::Processes)?;
        within(members.iter().map(|member| member.threads).sum(), self.budget.threads(), Limit::Threads)?;
        within(members.iter().map(|member| member.memory).sum(), self.budget.memory, Limit::Memory)?;
        within(self.cpu(), self.budget.cpu, Limit::Cpu)?;
        within(self.blocked / WALL_ALLOWANCE, self.budget.wall, Limit::Wall)?;
        self.disk.check(0).map(|()| is_blocked)
    }

    /// Catches what happened after the last sample, and gives the run's CPU time.
    pub fn total(&self, exit: &Exit) -> Result<Duration, Limit> {
        let cpu = exit.cpu.saturating_sub(self.start_up).max(self.cpu());
        within(exit.peak_memory, self.budget.memory, Limit::Memory)?;
        within(cpu, self.budget.cpu, Limit::Cpu)?;
        self.disk.check(0).map(|()| cpu)
    }
}
