//! `gradeline check`: one submission, for its author.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use regex::RegexBuilder;

use super::session::{RunArgs, Session};
use super::{typed, watch};
use crate::error::{Context, Error, Result};
use crate::grade::{Told, grade_class};
use crate::intake;
use crate::model::Case;
use crate::report::{self, Format, Invocation};

#[derive(clap::Args)]
pub struct Args {
    /// A bundled game, a folder that holds assignment.yaml, or that file
    assignment: String,
    /// A source file, a folder, an archive or a built executable [default: .]
    path: Option<PathBuf>,
    /// Only the case of this name or, if there is none, those whose name or group holds it; `*` is any text
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    case: Option<String>,
    /// Check again each time a file is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Take PATH for a class, as `grade` does, and check the student with this id
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Pin the clock and the random numbers differently
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let path = args.path.as_deref().unwrap_or(Path::new("."));
    if args.watch && !watch::is_one_of_its_checks() {
        return watch::run(&args.assignment, path);
    }
    let mut session = Session::open(&args.assignment, &args.run, &[path])?;
    session.tidy_on_interrupt()?;
    // Someone else's program needs the protection that `grade` insists on.
    match args.student {
        Some(_) => session.require_sandbox()?,
        None => session.mention_gaps(),
    }
    session.options.seed = args.seed;
    session.options.told = match args.format {
        _ if args.run.no_lines => Told::Nothing,
        Format::Text | Format::Github => Told::OpenExamples,
        // The other formats give each case an entry of its own.
        _ => Told::Every,
    };
    if let Some(pattern) = &args.case {
        session.options.other_cases = select(&mut session.assignment.cases, pattern)?;
        session.assignment.checks.clear();
    }
    let (expected, scratch) = (session.assignment.expected(), session.folder()?);
    let submission = match &args.student {
        Some(id) => intake::member(path, id, &expected, &scratch)?,
        None => intake::one(path, &expected, &scratch)?,
    };
    let parts = session.assignment.split();
    let results = grade_class(
        &session.assignment,
        &session.judges(&parts)?,
        std::slice::from_ref(&submission),
        &|| (),
    )?;
    let invocation = Invocation {
        program: typed::program(),
        shell: typed::shell(),
        assignment: args.assignment,
        path: args.path.map(|path| path.to_string_lossy().into_owned()),
        student: args.student,
        files: submission.files,
        seed: args.seed,
        options: args.run.deciding_options(),
    };
    report::print(args.format, &results, &invocation, &mut anstream::stdout().lock())?;

    let result = &results.submissions[0];
    // Extra credit is optional, so a pushed assignment without it still passes.
    let only_extra = result.cases.iter().all(|case| case.extra_credit);
    let failed =
        result.cases.iter().any(|case| !case.judgement.passed() && (only_extra || !case.extra_credit));
    Ok(ExitCode::from(if result.score.is_none() { 3 } else { u8::from(failed) }))
}

/// Leaves the cases that match, and returns the others.
fn select(cases: &mut Vec<Case>, pattern: &str) -> Result<Vec<Case>> {
    if cases.iter().any(|case| case.name == pattern) {
        return Ok(cases.extract_if(.., |case| case.name != pattern).collect());
    }
    let glob = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
    let anchored = if pattern.contains(['*', '?']) { format!("^{glob}$") } else { glob };
    let matcher = RegexBuilder::new(&anchored).case_insensitive(true).build().or_input("--case")?;
    let is_picked =
        |case: &Case| [&case.name].into_iter().chain(&case.group).any(|name| matcher.is_match(name));
    let others = cases.extract_if(.., |case| !is_picked(case)).collect();
    if cases.is_empty() { Err(Error::input(format_args!("no case matches `{pattern}`"))) } else { Ok(others) }
}
