//! Measures a run against its budget.

use std::collections::HashMap;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::processes::{self, Stat};
use super::sys::{self, Usage};
use crate::model::{Budget, Limit};

/// Faster than a program fills memory, in bytes a second. A run is sampled before it can take half its limit.
const FILL_RATE: f64 = 4e9;
const SAMPLE_EVERY: Range<Duration> = Duration::from_millis(15)..Duration::from_millis(150);
const SHORTEST_GAP: Duration = Duration::from_millis(4);
/// A longer gap between samples means that gradeline was not running, which is not the program's doing.
const LONGEST_CHARGED_GAP: Duration = Duration::from_millis(200);
/// CPU time after which a program that has not paused is taken to look for its input as it works.
const LONGEST_STRETCH: Duration = Duration::from_millis(200);
const LEAST_FILE_SIZE: u64 = 4096;
const DEEPEST_FOLDER: usize = 100;

pub struct Meter<'a> {
    budget: Budget,
    folder: &'a Path,
    disk_at_start: u64,
    /// Also the id of the first process.
    group: i32,
    /// Upper bounds: each start raises them, and only a recount lowers them.
    processes: u32,
    threads: u32,
    /// Every start is reported to us, so the bounds hold.
    told_of_starts: bool,
    reaped: Usage,
    seen_cpu: HashMap<i32, Duration>,
    pub status: Option<ExitStatus>,
    used_at_sample: Duration,
    /// What it had used when [`Meter::has_paused`] began to find it at work.
    stretch_start: Option<Duration>,
    blocked: Duration,
    sampled: Instant,
}

impl<'a> Meter<'a> {
    pub fn new(
        budget: Budget,
        folder: &'a Path,
        disk_at_start: u64,
        group: i32,
        told_of_starts: bool,
    ) -> Self {
        Self {
            budget,
            folder,
            disk_at_start,
            group,
            processes: 1,
            threads: 1,
            told_of_starts,
            reaped: Usage::default(),
            seen_cpu: HashMap::new(),
            status: None,
            used_at_sample: Duration::ZERO,
            stretch_start: None,
            blocked: Duration::ZERO,
            sampled: Instant::now(),
        }
    }

    pub fn members(&self) -> Vec<i32> {
        if self.told_of_starts && self.processes == 1 {
            vec![self.group]
        } else {
            processes::members(self.group)
        }
    }

    /// Counts a thread or process that is about to start.
    pub fn admit(&mut self, is_thread: bool) -> Result<(), Limit> {
        if self.processes >= self.budget.processes || self.threads >= self.budget.threads() {
            self.recount();
        }
        self.threads += 1;
        self.processes += u32::from(!is_thread);
        self.check_counts(self.processes, self.threads)
    }

    /// Whether nothing can happen before this thread goes on: any other only waits for a child to end.
    pub fn alone(&mut self, thread: i32) -> bool {
        if self.threads > 1 {
            self.recount();
        }
        let awaits_child = |other| matches!(processes::blocked_call(other), Some((libc::SYS_wait4, _)));
        self.threads == 1
            || self
                .members()
                .into_iter()
                .flat_map(processes::threads)
                .all(|other| other == thread || awaits_child(other))
    }

    /// Whether no thread is at work. Of a run that never pauses, this becomes true and stays so.
    pub fn has_paused(&mut self) -> bool {
        let start = *self.stretch_start.get_or_insert(self.used_at_sample);
        if self.used_at_sample >= start + LONGEST_STRETCH {
            return true;
        }
        let paused = !self.members().into_iter().any(processes::is_runnable);
        self.stretch_start = Some(start).filter(|_| !paused);
        paused
    }

    fn recount(&mut self) {
        self.reap(false);
        let stats: Vec<_> = self.members().into_iter().filter_map(processes::stat).collect();
        // A process that was admitted may not exist yet, so never go back to looking at one alone.
        self.processes = (stats.len() as u32).max(self.processes.min(2));
        self.threads = stats.iter().map(|stat| stat.threads).sum();
    }

    fn check_counts(&self, processes: u32, threads: u32) -> Result<(), Limit> {
        within(processes, self.budget.processes, Limit::Processes)?;
        within(threads, self.budget.threads(), Limit::Threads)
    }

    /// How long until the next sample. A program that spins is met as it reaches its limit.
    pub fn until_due(&self) -> Duration {
        let to_fill_half = Duration::from_secs_f64(self.budget.memory as f64 / 2.0 / FILL_RATE);
        let cpu_left =
            self.budget.cpu.saturating_sub(self.reaped.cpu + self.used_at_sample).max(SHORTEST_GAP);
        to_fill_half
            .clamp(SAMPLE_EVERY.start, SAMPLE_EVERY.end)
            .min(cpu_left)
            .saturating_sub(self.sampled.elapsed())
    }

    /// `waits_for_us` says whether the run has a call or output that we have yet to take.
    pub fn sample(&mut self, waits_for_us: impl FnOnce() -> bool) -> Result<(), Limit> {
        let gap = self.sampled.elapsed().min(LONGEST_CHARGED_GAP);
        self.reap(false);
        let members = self.members();
        let stats: Vec<(i32, Stat)> =
            members.iter().filter_map(|&id| Some((id, processes::stat(id)?))).collect();
        let all = || stats.iter().map(|(_, stat)| stat);
        // Reading every thread's state is slow, and needless for a run that has been busy since the last sample.
        let used = all().map(|stat| stat.own_cpu + stat.children_cpu).sum::<Duration>();
        let busy = used.saturating_sub(std::mem::replace(&mut self.used_at_sample, used)) >= gap / 3;
        if !busy && !members.iter().copied().any(processes::is_runnable) && !waits_for_us() {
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
        self.seen_cpu.extend(stats.iter().map(|(id, stat)| (*id, stat.own_cpu)));
        let accounted = self.reaped.cpu + used;
        within(accounted.max(self.seen_cpu.values().sum()), self.budget.cpu, Limit::Cpu)?;
        within(self.blocked, self.budget.wall, Limit::Wall)?;
        let unnamed: HashMap<u64, u64> = members
            .into_iter()
            .flat_map(processes::unnamed_files)
            .map(|file| (file.ino(), file.len()))
            .collect();
        self.check_disk(unnamed.values().sum())?;
        self.sampled = Instant::now();
        Ok(())
    }

    /// A child's recorded peak starts from gradeline's own, so a lower limit is checked as it exits.
    pub fn check_peak_before_exit(&self, process: i32) -> Result<(), Limit> {
        if self.budget.memory > sys::own_peak_memory() {
            return Ok(());
        }
        within(processes::peak_memory(process).unwrap_or(0), self.budget.memory, Limit::Memory)
    }

    /// With `all`, waits until the whole group has gone.
    pub fn reap(&mut self, all: bool) {
        while let Some((process, status, usage)) = sys::reap_one(self.group, all) {
            self.reaped.cpu += usage.cpu;
            self.reaped.peak_memory = self.reaped.peak_memory.max(usage.peak_memory);
            // A leak checker traces its own process, whose stops are then reported here too.
            if process == self.group && status.stopped_signal().is_none() {
                self.status = Some(status);
            }
        }
    }

    pub fn cpu(&self) -> Duration {
        self.reaped.cpu
    }

    /// Catches what happened after the last sample, so that a verdict does not depend on when that was.
    pub fn check_totals(&self) -> Result<(), Limit> {
        if self.reaped.peak_memory > sys::own_peak_memory() {
            within(self.reaped.peak_memory, self.budget.memory, Limit::Memory)?;
        }
        within(self.reaped.cpu, self.budget.cpu, Limit::Cpu)?;
        if self.status.and_then(|status| status.signal()) == Some(libc::SIGXFSZ) {
            return Err(Limit::Disk(self.budget.disk));
        }
        self.check_disk(0)
    }

    fn check_disk(&self, unnamed: u64) -> Result<(), Limit> {
        let written = disk_used(self.folder).saturating_add(unnamed).saturating_sub(self.disk_at_start);
        within(written, self.budget.disk, Limit::Disk)
    }
}

fn within<T: PartialOrd>(used: T, most: T, limit: fn(T) -> Limit) -> Result<(), Limit> {
    if used > most { Err(limit(most)) } else { Ok(()) }
}

/// Empty files count too, and a folder too deep to measure counts as full.
pub fn disk_used(folder: &Path) -> u64 {
    let size = |entry: walkdir::DirEntry| match entry.depth() {
        DEEPEST_FOLDER => u64::MAX,
        _ => entry.metadata().map_or(0, |file| file.len().max(LEAST_FILE_SIZE)),
    };
    let entries = WalkDir::new(folder).min_depth(1).max_depth(DEEPEST_FOLDER).into_iter().flatten();
    entries.map(size).fold(0, u64::saturating_add)
}
