//! What `hunt`, `audit` and `grade --hunt` share: their options and the search.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::progress::progress_bar;
use super::session::{RunArgs, Session};
use crate::compare::printable;
use crate::error::{Error, Result};
use crate::grade::Program;
use crate::probe::{CaseFile, Hunt, Hunter};
use crate::report::{self};

/// What `hunt` and `audit` both take.
#[derive(clap::Args)]
pub struct SearchArgs {
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t)]
    pub seed: u64,
    /// Add what is found to this file of cases, such as cases/found.yaml
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl SearchArgs {
    pub fn open(&self, assignment: &str, program: Option<&Path>) -> Result<(Session, Option<CaseFile>)> {
        let file = self.save.as_deref().map(CaseFile::open).transpose()?;
        let mut session = Session::open(assignment, &self.run, program.as_slice())?;
        session.tidy_on_interrupt()?;
        session.mention_gaps();
        // These runs are never asked for again, and a difference is confirmed by really repeating it.
        session.options.cache = None;
        Ok((session, file))
    }

    pub fn print(&self, text: &str, json: &Value) -> Result<()> {
        let out = &mut anstream::stdout().lock();
        match self.format {
            Format::Text => report::print_text(text, out),
            Format::Json => report::print_json(json, out),
        }
    }
}

/// Refuses to say that nothing was found when nothing could be tried.
pub fn hunt(hunter: &Hunter, programs: &[&Program], runs: u32) -> Result<Hunt> {
    try_hunt(hunter, programs, runs)?.map_err(Error::Input)
}

/// The inner error says why none of the inputs could be used.
pub fn try_hunt(hunter: &Hunter, programs: &[&Program], runs: u32) -> Result<Result<Hunt, String>> {
    let bar = progress_bar(runs as usize, "hunting");
    let outcome = hunter.hunt(programs, runs as usize, &|done| bar.set_position(done as u64));
    bar.finish_and_clear();
    let outcome = outcome?;
    Ok(match outcome.dropped.first().filter(|_| outcome.played == 0) {
        Some(why) => Err(format!("none of the inputs could be used: {}", printable(why.as_bytes()))),
        None => Ok(outcome),
    })
}
