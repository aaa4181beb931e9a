//! One failed case, ready to show.

use super::conversation::conversation;
use super::diff::Diff;
use super::listing::ListingView;
use super::span::{Line, Tone, clip, omission};
use crate::grade::CaseResult;
use crate::model::{Difference, Excerpt, Verdict, Warning};
use crate::report::{Invocation, undefined, words};

/// A failure's earlier turns give way so that it fits in this many lines.
const SCREEN: usize = 45;

pub struct Failure {
    pub name: String,
    /// Undefined behaviour, which comes before all else.
    pub lead: Option<String>,
    pub sentence: String,
    pub advice: Option<String>,
    /// Each is the compiler's words with their place, and then plain ones.
    pub warnings: Vec<(String, String)>,
    pub turn: Option<usize>,
    /// The location, if there is no `listing` of it.
    pub place: Option<String>,
    pub listing: Option<ListingView>,
    pub arguments: Option<String>,
    pub conversation: Vec<Line>,
    pub diff: Option<Diff>,
    /// What a unit test said.
    pub report: Vec<Line>,
    /// The output, where there is nothing to set beside it.
    pub printed: Vec<Line>,
    pub stderr: Vec<Line>,
    /// How the program ended, if that is worth a line.
    pub ending: Option<String>,
    pub notes: Vec<String>,
    pub hint: Vec<String>,
    /// How to run this case again: a label, and what to type.
    pub command: Option<(&'static str, String)>,
}

impl Failure {
    pub fn new(case: &CaseResult, invocation: &Invocation) -> Self {
        let judgement = &case.judgement;
        let evidence = judgement.evidence.as_deref();
        let bad_exit = evidence.filter(|evidence| evidence.exit_status.is_some_and(|status| status != 0));
        let ending =
            bad_exit.filter(|_| judgement.verdict == Verdict::Wrong).map(|evidence| &evidence.ending);
        let difference = evidence.and_then(|evidence| evidence.difference.as_ref());
        let arguments: Vec<_> = case.args.iter().map(|word| words::shell_word(word)).collect();
        let rest = Self {
            name: words::line(&case.name).into(),
            lead: judgement.undefined.as_deref().filter(|fault| !fault.crashed).map(undefined::lead),
            sentence: sentence(case),
            advice: judgement.advice.as_deref().map(|advice| words::line(advice).into()),
            warnings: judgement.warnings.iter().map(warning).collect(),
            turn: judgement.turn,
            place: judgement.location.as_ref().filter(|_| judgement.source.is_none()).map(words::place),
            listing: ListingView::of(judgement),
            arguments: (!arguments.is_empty()).then(|| clip(&arguments.join(" ")).into()),
            conversation: Vec::new(),
            diff: difference.filter(|sides| !is_one_sided(sides)).map(Diff::new),
            report: evidence.map(|evidence| log(&evidence.report)).unwrap_or_default(),
            printed: difference
                .filter(|sides| is_one_sided(sides))
                .map(|sides| alone(&sides.actual))
                .or(evidence.map(|evidence| log(&evidence.printed)))
                .unwrap_or_default(),
            // It is folded already, and to fold it again would hide its count of the lines left out.
            stderr: evidence.map(|evidence| log(&evidence.stderr)).unwrap_or_default(),
            ending: ending.map(|ending| words::line(ending).into()),
            notes: judgement.notes.iter().map(|note| words::line(note).into()).collect(),
            hint: words::lines(case.hint.as_deref().unwrap_or_default()),
            command: (!is_withheld(case)).then(|| command(case, invocation)),
        };
        let room = SCREEN.saturating_sub(rest.height());
        Self {
            conversation: evidence.map(|evidence| conversation(evidence, room)).unwrap_or_default(),
            ..rest
        }
    }

    /// About how many lines it takes as text, apart from the turns of its run.
    fn height(&self) -> usize {
        // The title, the sentence, the run's caption and its recap, the key, the command, and the gaps among them.
        const ALWAYS: usize = 8;
        let diff = self.diff.as_ref().map_or(0, |diff| diff.rows.len() + 1);
        let listing = self.listing.as_ref().map_or(0, |listing| listing.lines.len() + listing.facts.len());
        let blocks = [diff, listing, self.report.len(), self.printed.len(), self.stderr.len()];
        // Each has a gap and a caption above it.
        let blocks: usize = blocks.iter().filter(|&&lines| lines > 0).map(|lines| lines + 2).sum();
        let remarks = [&self.lead, &self.advice, &self.place, &self.arguments, &self.ending];
        let remarks = remarks.into_iter().flatten().chain(&self.notes).chain(&self.hint).count();
        ALWAYS + blocks + remarks + 2 * self.warnings.len()
    }

    pub fn caption(&self) -> String {
        match self.turn {
            Some(turn @ 1..) => format!("The run, up to turn {turn}"),
            _ => "The run".into(),
        }
    }

    /// Explains the symbols that this failure uses.
    pub fn legend(&self) -> Option<String> {
        let spans = || {
            let lines = self.conversation.iter().chain(self.diff.iter().flat_map(Diff::lines));
            lines.flat_map(|line| &line.spans).filter(|span| span.tone != Tone::Plain)
        };
        let symbols = [
            ('«', "« » input"),
            ('·', "· space"),
            ('→', "→ tab"),
            ('⏎', "⏎ line break"),
            ('␍', "␍ carriage return"),
        ];
        let used = symbols.iter().filter(|(symbol, _)| spans().any(|span| span.text.contains(*symbol)));
        let legend: Vec<_> = used.map(|(_, meaning)| *meaning).collect();
        (!legend.is_empty()).then(|| legend.join("   "))
    }
}

fn warning(Warning { message, advice, location }: &Warning) -> (String, String) {
    (format!("{}: {}", words::place(location), words::line(message)), words::line(advice).into())
}

/// Nothing was expected in particular, as when a checker judged it.
fn is_one_sided(difference: &Difference) -> bool {
    difference.expected == Excerpt::default() && difference.actual.mark.is_none()
}

fn alone(excerpt: &Excerpt) -> Vec<Line> {
    let mut lines =
        Vec::from_iter((excerpt.lines_before > 0).then(|| omission(excerpt.lines_before, "earlier line")));
    lines.extend(log(&excerpt.lines.join("\n")));
    lines.extend((excerpt.lines_after > 0).then(|| omission(excerpt.lines_after, "more line")));
    lines
}

/// A hidden case as a student gets it.
pub fn is_withheld(case: &CaseResult) -> bool {
    case.hidden && case.judgement.explanation.is_none()
}

pub fn title(case: &CaseResult) -> &'static str {
    case.judgement.cause.map_or(case.judgement.verdict.title(), |cause| cause.title())
}

pub fn sentence(case: &CaseResult) -> String {
    match &case.judgement.explanation {
        Some(explanation) => words::line(explanation).into(),
        None if case.hidden => "this case is hidden, so its input and output are not shown".into(),
        None => case.judgement.verdict.title().to_lowercase(),
    }
}

pub fn log(text: &str) -> Vec<Line> {
    words::lines(text).iter().map(|text| Line::of(Tone::Plain, &clip(text))).collect()
}

fn command(case: &CaseResult, invocation: &Invocation) -> (&'static str, String) {
    let seed = if invocation.seed == 0 { String::new() } else { format!("--seed {} ", invocation.seed) };
    let option = |name: &str, value: &str| {
        format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, invocation.shell.word(value))
    };
    let student = invocation.student.as_ref().map(|id| option("student", id) + " ").unwrap_or_default();
    let options = format!("{student}{seed}{}", option("case", &case.name));
    let Some(program) = &invocation.program else {
        return ("To run it again, add this to your check command", options);
    };
    let mut command = format!("{} check", invocation.shell.program(program));
    for path in std::iter::once(&invocation.assignment).chain(&invocation.path) {
        command.push_str(if path.starts_with('-') { " ./" } else { " " });
        command.push_str(&invocation.shell.word(path));
    }
    ("Run it again", [&[command][..], &invocation.options, &[options]].concat().join(" "))
}
