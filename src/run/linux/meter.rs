//! Measures a run against its budget, by sampling it while it runs and totalling it at the end.

use std::collections::HashMap;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, Instant};

use super::process_tree::ProcessTree;
use super::processes::{self, Stat};
use super::sys::{self, Usage};
use crate::model::{Budget, Limit};
use crate::run::limits::{Disk, within};

/// Faster than a program fills memory, in bytes a second. A run is sampled before it can take half its limit.
const FILL_RATE: f64 = 4e9;
const SAMPLE_EVERY: Range<Duration> = Duration::from_millis(15)..Duration::from_millis(150);
const SHORTEST_GAP: Duration = Duration::from_millis(4);
/// A longer gap between samples means that gradeline was not running, which is not the program's doing.
const LONGEST_CHARGED_GAP: Duration = Duration::from_millis(200);
/// The plain runner types when a program pauses. One that has used this much CPU time without a pause is
/// taken to poll for its input as it works, and is typed to anyway.
const LONGEST_WORK_WITHOUT_PAUSE: Duration = Duration::from_millis(200);

pub struct Meter<'a> {
    budget: Budget,
    disk: Disk<'a>,
    /// Upper bounds: each start raises them, and only a recount lowers them.
    processes: u32,
    threads: u32,
    cpu_by_process: HashMap<i32, Duration>,
    /// As of the last sample.
    pub cpu: Duration,
    /// The CPU time at which [`Meter::has_paused`] began to find the run at work.
    working_since: Option<Duration>,
    pub blocked: Duration,
    /// Since the last sample, the run has been blocked on us and not by its own choice.
    pub was_kept_waiting: bool,
    sampled: Instant,
}

impl<'a> Meter<'a> {
    /// Call before the program starts.
    pub fn new(budget: Budget, folders: [&'a Path; 2]) -> Self {
        Self {
            budget,
            disk: Disk::new(folders, budget.disk),
            processes: 1,
            threads: 1,
            cpu_by_process: HashMap::new(),
            cpu: Duration::ZERO,
            working_since: None,
            blocked: Duration::ZERO,
            was_kept_waiting: false,
            sampled: Instant::now(),
        }
    }

    /// Counts a thread or process that is about to start.
    pub fn admit(&mut self, tree: &ProcessTree, is_thread: bool) -> Result<(), Limit> {
        if self.processes >= self.budget.processes || self.threads >= self.budget.threads() {
            let stats: Vec<_> = tree.members().into_iter().filter_map(processes::stat).collect();
            self.processes = stats.len() as u32;
            self.threads = stats.iter().map(|stat| stat.threads).sum();
        }
        self.threads += 1;
        self.processes += u32::from(!is_thread);
        self.check_counts(self.processes, self.threads)
    }

    /// Whether no thread is at work. Of a run that never pauses, this becomes true and stays so.
    pub fn has_paused(&mut self, tree: &ProcessTree) -> bool {
        let since = *self.working_since.get_or_insert(self.cpu);
        if self.cpu >= since + LONGEST_WORK_WITHOUT_PAUSE {
            return true;
        }
        let paused = !tree.members().into_iter().any(processes::is_runnable);
        self.working_since = Some(since).filter(|_| !paused);
        paused
    }

    fn check_counts(&self, processes: u32, threads: u32) -> Result<(), Limit> {
        within(processes, self.budget.processes, Limit::Processes)?;
        within(threads, self.budget.threads(), Limit::Threads)
    }

    /// How long until the next sample. Samples come sooner near the CPU limit, so a loop is stopped on time.
    pub fn until_due(&self) -> Duration {
        let to_fill_half = Duration::from_secs_f64(self.budget.memory as f64 / 2.0 / FILL_RATE);
        let cpu_left = self.budget.cpu.saturating_sub(self.cpu).max(SHORTEST_GAP);
        to_fill_half
            .clamp(SAMPLE_EVERY.start, SAMPLE_EVERY.end)
            .min(cpu_left)
            .saturating_sub(self.sampled.elapsed())
    }

    /// `waits_for_us` says whether the run has a call or output that we have yet to take.
    pub fn sample(&mut self, tree: &ProcessTree, waits_for_us: impl FnOnce() -> bool) -> Result<(), Limit> {
        let gap = self.sampled.elapsed().min(LONGEST_CHARGED_GAP);
        // Read first, so that a process which ends in between is not counted twice.
        let collected = tree.may_have_forked.then(|| processes::stat_of_thread(tree.keeper.id())).flatten();
        let members = tree.members();
        let stats: Vec<(i32, Stat)> =
            members.iter().filter_map(|&id| Some((id, processes::stat(id)?))).collect();
        let all = || stats.iter().map(|(_, stat)| stat);
        let cpu = all().map(|stat| stat.own_cpu + stat.children_cpu).sum::<Duration>()
            + collected.map_or(Duration::ZERO, |keeper| keeper.children_cpu);
        // Reading every thread's state is slow, and needless for a run that has been busy since the last sample.
        let busy = cpu.saturating_sub(std::mem::replace(&mut self.cpu, cpu)) >= gap / 3;
        let excused = std::mem::take(&mut self.was_kept_waiting);
        // A process that has ended stays until the keeper gets a core to collect it.
        let is_ready = || members.iter().copied().chain([tree.keeper.id()]).any(processes::is_runnable);
        if !busy && !excused && !is_ready() && !waits_for_us() {
            self.blocked += gap;
        }
        self.check_counts(stats.len() as u32, all().map(|stat| stat.threads).sum())?;
        let mut memory = all().map(|stat| stat.resident).sum();
        if memory > self.budget.memory && stats.len() > 1 {
            memory = stats
                .iter()
                .map(|(id, stat)| processes::proportional_memory(*id).unwrap_or(stat.resident))
                .sum();
        }
        within(memory, self.budget.memory, Limit::Memory)?;
        // A child that nobody waits for takes its time with it, so what each was seen to use is kept too.
        self.cpu_by_process.extend(stats.iter().map(|(id, stat)| (*id, stat.own_cpu)));
        within(cpu.max(self.cpu_by_process.values().sum()), self.budget.cpu, Limit::Cpu)?;
        within(self.blocked, self.budget.wall, Limit::Wall)?;
        let unnamed: HashMap<u64, u64> = members
            .into_iter()
            .flat_map(processes::unnamed_files)
            .map(|file| (file.ino(), file.len()))
            .collect();
        self.disk.check(unnamed.values().sum())?;
        self.sampled = Instant::now();
        Ok(())
    }

    /// The peak that the kernel reports for a child starts from gradeline's own, whose memory it borrowed.
    /// A limit below that must be checked while the process is still there.
    pub fn check_peak_before_exit(&self, process: i32) -> Result<(), Limit> {
        if self.budget.memory > sys::own_peak_memory() {
            return Ok(());
        }
        within(processes::peak_memory(process).unwrap_or(0), self.budget.memory, Limit::Memory)
    }

    /// Catches what happened after the last sample, so that a verdict does not depend on when that was.
    pub fn check_totals(&self, usage: Usage) -> Result<(), Limit> {
        if usage.peak_memory > sys::own_peak_memory() {
            within(usage.peak_memory, self.budget.memory, Limit::Memory)?;
        }
        within(usage.cpu, self.budget.cpu, Limit::Cpu)?;
        self.disk.check(0)
    }
}
