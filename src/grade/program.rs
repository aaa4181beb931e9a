//! A built program with the runs that it has made, which is also what the cache holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::cache::{Cache, Key, key};
use crate::build::{Artifact, Outcome, with_stack, write_files};
use crate::error::Result;
use crate::language::{BuildFailure, Language};
use crate::model::{DataFile, Ending, Limit, Transcript};
use crate::run::{Folder, Runner};

/// Runs for cases that are no longer asked for are kept while there are no more than this.
const MOST_UNUSED_RUNS: usize = 200;
/// About three times the longest that was seen on a busy virtual machine.
const LONGEST_STALL: Duration = Duration::from_millis(500);

pub enum Built {
    Program(Box<Program>),
    Failed(BuildFailure),
}

pub struct Program {
    pub key: Key,
    pub artifact: Artifact,
    /// A bundled game, which runs from gradeline's own executable.
    pub own_executable: Option<PathBuf>,
    /// The files that it was built from.
    pub sources: Vec<DataFile>,
    /// Built again with the sanitizers, if a failure or a check calls for it.
    pub sanitized: OnceLock<Result<Box<Program>>>,
    pub(super) form: Forms,
    /// Runs that were made before they were asked for.
    ahead: Mutex<BTreeMap<Key, Transcript>>,
    code: OnceLock<Result<Folder>>,
    /// It has run out of CPU time, and no stall explains that.
    is_known_to_be_slow: AtomicBool,
    /// None where runs are not worth remembering.
    runs: Option<Mutex<Runs>>,
}

/// Sources are built either as a whole program or with a driver, and in the other form once a case needs that.
#[derive(Default)]
pub(super) struct Forms {
    pub is_driver: bool,
    pub is_sanitized: bool,
    pub other: OnceLock<Result<Built>>,
}

#[derive(Default)]
struct Runs {
    known: Recorded,
    used: BTreeSet<Key>,
    unsaved: bool,
}

pub type Recorded = BTreeMap<Key, Arc<Transcript>>;
/// A cache entry.
pub type Record = (Outcome, Recorded);

impl Program {
    pub fn new(key: Key, artifact: Artifact, sources: Vec<DataFile>, runs: Option<Recorded>) -> Self {
        let runs = runs.map(|known| Mutex::new(Runs { unsaved: known.is_empty(), known, ..Runs::default() }));
        Self {
            key,
            artifact,
            own_executable: None,
            sources,
            sanitized: OnceLock::new(),
            form: Forms::default(),
            ahead: Mutex::default(),
            code: OnceLock::new(),
            is_known_to_be_slow: AtomicBool::new(false),
            runs,
        }
    }

    pub fn language(&self) -> Option<Language> {
        self.artifact.language
    }

    /// Equal for two programs that were built to the same code.
    pub fn fingerprint(&self) -> Key {
        let artifact = &self.artifact;
        match artifact.is_compiled() {
            true => key(&Vec::from_iter(artifact.code())),
            false => key(&artifact.files),
        }
    }

    /// The read-only folder that it runs from, written when it is first needed. On Windows, the size of the stack is
    /// written into the program, so all its runs get the `largest_stack` that any case asks for.
    pub fn code(&self, runner: &Runner, largest_stack: impl Fn() -> Option<u64>) -> Result<&Path> {
        let write = || {
            let folder = runner.scratch.folder()?;
            let stack = cfg!(windows).then(largest_stack).flatten();
            let sized = |file: &DataFile| {
                stack.and_then(|size| with_stack(file, size)).unwrap_or_else(|| file.clone())
            };
            write_files(&folder, &Vec::from_iter(self.artifact.code().map(sized)))?;
            Ok(folder)
        };
        self.code.get_or_init(write).as_deref().map_err(Clone::clone)
    }

    fn runs(&self) -> Option<MutexGuard<'_, Runs>> {
        Some(self.runs.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn ahead(&self) -> MutexGuard<'_, BTreeMap<Key, Transcript>> {
        self.ahead.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether [`Program::remember`] has this run at hand.
    pub(super) fn knows(&self, key: &Key) -> bool {
        self.runs().is_some_and(|runs| runs.known.contains_key(key)) || self.ahead().contains_key(key)
    }

    /// It is given out once, so a run that is asked for again without a cache is really made again.
    pub(super) fn keep_ahead(&self, key: Key, run: Transcript) {
        self.ahead().insert(key, run);
    }

    /// `run` is called only if the run that `key` describes has not been made before.
    ///
    /// When a virtual machine stalls, the time is charged to whatever was running. So a run that is stopped for its
    /// CPU time is made again, until the program has shown that the time is its own.
    pub fn remember<E>(
        &self,
        key: Key,
        mut run: impl FnMut() -> Result<Transcript, E>,
    ) -> Result<Arc<Transcript>, E> {
        self.remember_first_try(key, || {
            let first = run()?;
            let Ending::Stopped(Limit::Cpu(limit)) = first.ending else { return Ok(first) };
            if self.is_known_to_be_slow.load(Ordering::Relaxed) {
                return Ok(first);
            }
            let again = run()?;
            // A far quicker repeat is that of a program which loops only sometimes.
            let was_stall = again.ending != first.ending && again.cpu + LONGEST_STALL >= limit;
            tracing::debug!(was_stall, "repeated a run that was out of CPU time");
            self.is_known_to_be_slow.fetch_or(!was_stall, Ordering::Relaxed);
            Ok(if was_stall { again } else { first })
        })
    }

    /// For a run that decides no grade.
    pub(super) fn remember_first_try<E>(
        &self,
        key: Key,
        run: impl FnOnce() -> Result<Transcript, E>,
    ) -> Result<Arc<Transcript>, E> {
        if let Some(mut runs) = self.runs() {
            runs.used.insert(key);
            if let Some(known) = runs.known.get(&key) {
                return Ok(known.clone());
            }
        }
        let made = self.ahead().remove(&key);
        let transcript = Arc::new(made.map_or_else(run, Ok)?);
        if let Some(mut runs) = self.runs() {
            runs.known.insert(key, transcript.clone());
            runs.unsaved = true;
        }
        Ok(transcript)
    }

    pub fn save(&self, cache: &Cache) {
        if let Some(Ok(Built::Program(other))) = self.form.other.get() {
            other.save(cache);
        }
        if let Some(mut runs) = self.runs().filter(|runs| runs.unsaved) {
            let Runs { known, used, unsaved } = &mut *runs;
            if known.len() > used.len() + MOST_UNUSED_RUNS {
                known.retain(|key, _| used.contains(key));
            }
            cache.store(&self.key, &(Ok::<_, BuildFailure>(&self.artifact), &*known));
            *unsaved = false;
        }
    }
}
