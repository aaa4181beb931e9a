//! Where `grade` finds the marks given by hand, and the blank file that it leaves if there are none.

use std::fs;
use std::path::{Path, PathBuf};

use super::marks_origin;
use crate::assignment::Assignment;
use crate::error::{Context, Error, Result};
use crate::files;
use crate::grade::shard::Marking;
use crate::grade::{CheckResult, CheckStatus, MARKS_FILE, Marks, Results};
use crate::intake::Submission;
use crate::report::{GRADES_FILE, text_cell, words};

pub struct MarksFile {
    path: PathBuf,
    marks: Marks,
    /// The rows to write, if a file is wanted and there is none.
    template: Option<Vec<Vec<String>>>,
}

impl MarksFile {
    /// Comes before grading, so that a mistake in the file costs no time. `class` is everyone, not one shard.
    pub fn read(
        named: Option<&Path>,
        out: &Path,
        assignment: &Assignment,
        class: &[Submission],
    ) -> Result<Self> {
        let path = named.map_or_else(|| out.join(MARKS_FILE), Path::to_owned);
        let checks = &assignment.checks;
        if path
            .canonicalize()
            .is_ok_and(|real| out.join(GRADES_FILE).canonicalize().is_ok_and(|ours| ours == real))
        {
            return Err(Error::input(format_args!(
                "grading rewrites {}; keep the marks in another file",
                path.display()
            )));
        }
        if path.symlink_metadata().is_ok() {
            return Ok(Self { marks: Marks::read(&path, checks, class)?, path, template: None });
        }
        let is_wanted = Marks::are_wanted(checks);
        let has_earlier = marks_origin::is_elsewhere(out) || out.join(MARKS_FILE).exists();
        if named.is_some() && (has_earlier || !is_wanted) {
            let why =
                if has_earlier { "a blank one would drop the earlier marks" } else { "no check is `manual`" };
            return Err(Error::input(format_args!("there is no marks file {}, and {why}", path.display())));
        }
        Ok(Self {
            path,
            marks: Marks::default(),
            template: is_wanted.then(|| Marks::template(checks, class)),
        })
    }

    pub fn apply(&self, assignment: &Assignment, results: &mut Results) {
        self.marks.apply(assignment, results);
        let is_unmarked = |check: &CheckResult| check.status == CheckStatus::Unmarked;
        let waiting: Vec<_> =
            results.submissions.iter().filter(|result| result.checks.iter().any(is_unmarked)).collect();
        if let Some(first) = waiting.first().filter(|_| self.template.is_none()) {
            let (students, first) = (words::count(waiting.len(), "student"), words::line(&first.id));
            anstream::eprintln!("{} lacks a mark for {students}, such as {first}.", self.path.display());
        }
    }

    /// For a shard to record.
    pub fn marking(&self) -> Result<Marking> {
        Ok(match &self.template {
            Some(rows) => Marking::Blank(rows.clone()),
            None if !self.path.exists() => Marking::None,
            None => hashed(&self.path)?,
        })
    }

    /// Does for merged shards what one run would have done in `out`.
    pub fn finish_merge(marking: Marking, out: &Path) -> Result<()> {
        let path = out.join(MARKS_FILE);
        if matches!(marking, Marking::Hash(_)) {
            let is_own = hashed(&path).is_ok_and(|own| own == marking);
            return marks_origin::remember(out, is_own.then_some(&path));
        }
        if marks_origin::is_elsewhere(out) {
            anstream::eprintln!(
                "warning: the earlier results' marks were not applied; grade each shard with --marks"
            );
        } else if path.exists() {
            let path = path.display();
            anstream::eprintln!("warning: {path} was not applied; grade each shard with --marks {path}");
        }
        let Marking::Blank(rows) = marking else { return Ok(()) };
        Self { path, marks: Marks::default(), template: Some(rows) }.write_template()
    }

    /// Comes after the results are in `out`.
    pub fn finish(&self, out: &Path, is_shard: bool) -> Result<()> {
        if !is_shard {
            self.write_template()?;
        }
        marks_origin::remember(out, Some(&self.path))
    }

    fn write_template(&self) -> Result<()> {
        let Some(rows) = self.template.as_ref().filter(|_| !self.path.exists()) else { return Ok(()) };
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder).or_input(format_args!("cannot make {}", folder.display()))?;
        }
        files::write_atomically(&self.path, |out| {
            let mut table = csv::Writer::from_writer(out);
            rows.iter().try_for_each(|row| table.write_record(row.iter().map(|cell| text_cell(cell))))?;
            table.flush()
        })?;
        anstream::eprintln!("To give marks by hand, fill in {} and grade again.", self.path.display());
        Ok(())
    }
}

fn hashed(path: &Path) -> Result<Marking> {
    Ok(Marking::Hash(blake3::hash(files::read_text(path)?.as_bytes()).to_string()))
}
