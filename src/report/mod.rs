//! Results in, something to read out. Nothing here changes a verdict or a score.

pub mod audit;
mod ci;
mod feedback;
pub mod feedback_zip;
mod folder;
pub mod gradebook;
mod grades;
mod html;
pub mod hunt;
mod json;
mod mistakes;
mod names;
mod redact;
mod shell;
pub mod similar;
mod stage;
mod statistics;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod undefined;
pub mod words;

use std::io::{ErrorKind, Write};

pub use feedback::{sentence, title};
pub use folder::{
    FEEDBACK, REPORT, check_destination, has_results, refuse_as_marks, rewrite_folder, write_folder,
};
pub use html::fragments;
pub use json::{RESULTS_FILE, read_results, read_scores};
pub use names::stems;
pub use shell::Shell;
pub use summary::class_summary;

use self::text::Medium;
use crate::error::{Context, Error, Result};
use crate::grade::{Results, SubmissionResult};
use crate::intake::SubmittedFile;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a person
    #[default]
    Text,
    /// As in results.json
    Json,
    /// JUnit XML, for GitLab and others
    Junit,
    /// Annotations and a job summary for GitHub Actions
    Github,
    /// The results.json of a Gradescope autograder
    Gradescope,
    /// The result.json of a Classroom 50 autograder
    Classroom50,
}

/// How gradeline was called, from which the command that repeats a case is made.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// gradeline, as the user named it. None for a reader elsewhere, whose own command is not known.
    pub program: Option<String>,
    pub shell: Shell,
    /// As the user named it.
    pub assignment: String,
    /// The submission, as the user named it.
    pub path: Option<String>,
    /// Whose work to take from `path`, if that is a class.
    pub student: Option<String>,
    /// Where its files were read from, which unwrapping and renaming hide.
    pub files: Vec<SubmittedFile>,
    /// The `--seed`; 0 is the default.
    pub seed: u64,
    /// The others that can change a verdict, such as `--runner plain`.
    pub options: Vec<String>,
}

impl Invocation {
    pub fn of_class(results: &Results) -> Self {
        let basis = results.basis.as_ref();
        Self {
            program: Some("gradeline".into()),
            assignment: basis.map(|basis| basis.assignment.clone()).unwrap_or_default(),
            path: basis.and_then(|basis| basis.submissions.clone()),
            seed: results.seed,
            ..Self::default()
        }
    }

    /// The call that checks one student of this class. Without their work named, it would check some other program.
    fn of_student(&self, student: &SubmissionResult) -> Self {
        match (&student.replaced_by, &self.path) {
            (Some(path), _) => Self { path: Some(path.clone()), ..self.clone() },
            (None, Some(_)) => {
                Self { student: student.group_id.clone().or(Some(student.id.clone())), ..self.clone() }
            }
            (None, None) => self.elsewhere(),
        }
    }

    /// Paths on the grading machine mean nothing on a student's, and are none of their business.
    fn elsewhere(&self) -> Self {
        Self { seed: self.seed, ..Self::default() }
    }
}

/// Prints results for the student who made the submission. Text is coloured: give it an `anstream` stream.
pub fn print(format: Format, results: &Results, invocation: &Invocation, out: &mut dyn Write) -> Result<()> {
    let submissions =
        results.submissions.iter().map(|whole| redact::for_student(whole).into_owned()).collect();
    let shown = Results { submissions, ..results.clone() };
    let [submission] = shown.submissions.as_slice() else {
        return Err(Error::internal("a report for a student needs exactly one submission"));
    };
    // Only JSON has a place for what concerns the run as a whole.
    let notes = [&submission.notes[..], &shown.notices].concat();
    let submission = &SubmissionResult { notes, ..submission.clone() };
    let assignment = &shown.assignment;
    let printed = match format {
        Format::Text => {
            out.write_all(text::submission(assignment, submission, invocation, Medium::stdout()).as_bytes())
        }
        Format::Json => json::print(&shown, out),
        Format::Junit => ci::junit::print(assignment, submission, invocation, out),
        Format::Github => ci::github::print(assignment, submission, invocation, out),
        Format::Gradescope => json::print(&ci::gradescope::results(submission, &invocation.elsewhere()), out),
        Format::Classroom50 => json::print(&ci::classroom50::result(submission, invocation)?, out),
    };
    finish(printed, out)
}

pub fn print_text(text: &str, out: &mut dyn Write) -> Result<()> {
    finish(out.write_all(text.as_bytes()), out)
}

pub fn print_json(value: &impl serde::Serialize, out: &mut dyn Write) -> Result<()> {
    finish(json::print(value, out), out)
}

fn finish(printed: std::io::Result<()>, out: &mut dyn Write) -> Result<()> {
    match printed.and_then(|()| out.flush()) {
        // The reader, such as `head`, has seen all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.or_internal("cannot print the results"),
    }
}
