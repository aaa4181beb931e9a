//! Says in plain words why a program crashed, and on which of the student's lines.

use std::sync::LazyLock;

use regex::Regex;

use super::budget;
use super::cache::key;
use super::executor::Executor;
use super::plan::Plan;
use super::program::{Built, Program};
use super::trial::{Trial, replay_of};
use crate::assignment::Language;
use crate::compare::printable;
use crate::error::Error;
use crate::model::{Budget, Case, Cause, Ending, Location, Transcript, Verdict};

pub struct Crash {
    /// As the runtime or sanitizer names it.
    name: String,
    plain: Option<&'static str>,
    location: Option<Location>,
}

/// A pattern for the start of a runtime's report, from the crash's name on, and what that means to a beginner.
/// It goes by the type, or by the runtime's own wording, since a student's message can say anything.
type Meaning = (&'static str, &'static str);

const NO_STACK: &str = "ran out of stack, by endless recursion or a huge local array";
const PAST_END: &str = "went past the end of an array, list or string";
const NULL: &str = "used a null pointer or a missing value";
const BY_ZERO: &str = "divided by zero";
const NO_INPUT: &str = "read after the input had run out";
const NOT_A_NUMBER: &str = "read a number from text that is not one";
const NO_FILE: &str = "opened a file that is not there";

struct Patterns {
    report: Regex,
    frame: Regex,
    /// The first that fits is used.
    meanings: Vec<(Regex, &'static str)>,
}

fn patterns(report: &str, frame: &str, meanings: &[Meaning]) -> Patterns {
    let compile = |pattern: &str| Regex::new(pattern).expect("the pattern is valid");
    let meanings = meanings.iter().map(|&(start, plain)| (compile(&format!("^(?:{start})")), plain));
    Patterns { report: compile(report), frame: compile(frame), meanings: meanings.collect() }
}

static PYTHON: LazyLock<Patterns> = LazyLock::new(|| {
    patterns(
        r#"(?m)^  File ".*\n(?:  .*\n)*(?<name>[A-Za-z_][\w.]*(?::.*)?)$(?:\n[^\n]*){0,3}\s*\z"#,
        r#"File "(.+)", line (\d+)"#,
        &[
            (r"RecursionError\b", NO_STACK),
            (r"IndexError\b", PAST_END),
            (r"(?:Attribute|Type)Error: .*'NoneType'", NULL),
            (r"ZeroDivisionError\b", BY_ZERO),
            (r"EOFError(?m:$|: EOF when reading)", NO_INPUT),
            (r"ValueError: (?:invalid literal for int|could not convert string to float)", NOT_A_NUMBER),
            (r"FileNotFoundError\b", NO_FILE),
        ],
    )
});
static JAVA: LazyLock<Patterns> = LazyLock::new(|| {
    patterns(
        r#"Exception in thread "main" (?:java\.\w+\.)?(?<name>.*)"#,
        r"\tat [^/(\n]*\((.+?):(\d+)\)",
        &[
            (r"StackOverflowError\b", NO_STACK),
            (r"(?:Array|String)?IndexOutOfBoundsException\b", PAST_END),
            (r"NullPointerException\b", NULL),
            (r"ArithmeticException: (?:/|BigInteger divide|Division) by zero", BY_ZERO),
            (r"NoSuchElementException.*\n\tat \S*java\.util\.Scanner\.", NO_INPUT),
            (r"(?:InputMismatch|NumberFormat)Exception\b", NOT_A_NUMBER),
            (r"FileNotFoundException: .*\(No such file|file\.NoSuchFileException\b", NO_FILE),
        ],
    )
});
static RUST: LazyLock<Patterns> = LazyLock::new(|| {
    patterns(
        r"thread '.*' (?:\(\d+\) )?panicked at .*\n(?<name>.*)",
        r"panicked at (.+?):(\d+):\d+",
        &[
            (r"index out of bounds: the len|(?:\w+ )?byte index \d+ is out of bounds", PAST_END),
            (r"attempt to (?:divide by|calculate the remainder with a divisor of) zero", BY_ZERO),
            (r".*: Parse(?:Int|Float)Error \{ kind: (?:Invalid|Empty)", NOT_A_NUMBER),
        ],
    )
});
static ADDRESS: LazyLock<Patterns> = LazyLock::new(|| {
    patterns(
        r"ERROR: AddressSanitizer: (?<name>(?:attempting )?[\w-]+)",
        r"(?m)^ +#\d+ .*? (/.+?):(\d+)(?::\d+)?$",
        &[
            (r"stack-overflow", NO_STACK),
            (r"\S*buffer-(?:over|under)flow", PAST_END),
            (r"heap-use-after-free", "used memory after freeing it"),
            (r"stack-use-after-", "used a local variable after its function or block had ended"),
            (r"attempting double-free", "freed the same memory twice"),
            (r"attempting free", "freed memory that it had not allocated"),
            (r"FPE", "made an impossible division, most likely by zero"),
            (r"SEGV(?s:.*)address points to the zero page", NULL),
            (r"SEGV", "used a pointer that leads nowhere"),
            (r"ABRT", "aborted, by a failed assertion or an uncaught exception"),
        ],
    )
});
static UNDEFINED: LazyLock<Patterns> = LazyLock::new(|| {
    let fatal = "(?:.*null pointer.*|division by zero|index .* out of bounds|execution reached .*)";
    patterns(
        &format!(r"(?m)^.*: runtime error: (?<name>{fatal})"),
        r"^(.+?):(\d+):\d+: runtime error",
        &[(r".*null pointer", NULL), (r"division by zero", BY_ZERO), (r"index ", PAST_END)],
    )
});

impl Patterns {
    fn read(&self, errors: &str, program: &Program, innermost_last: bool) -> Option<Crash> {
        let report = self.report.captures(errors)?;
        let own_frames =
            self.frame.captures_iter(&errors[report.get_match().start()..]).filter_map(|frame| {
                let (_, [path, line]) = frame.extract();
                let ends_with = |whole: &str, end: &str| whole == end || whole.ends_with(&format!("/{end}"));
                let is_named = |name: &str| {
                    ends_with(path, name) && !path.contains("/lib/python") || ends_with(name, path)
                };
                let file = program.sources.iter().find(|file| is_named(&file.name))?;
                Some(Location { file: printable(file.name.as_bytes()), line: line.parse().ok()? })
            });
        let location = if innermost_last { own_frames.last() } else { own_frames.into_iter().next() };
        let name = report.name("name")?;
        let meaning = self.meanings.iter().find(|(start, _)| start.is_match(&errors[name.start()..]));
        Some(Crash {
            name: name.as_str().chars().take(200).collect(),
            plain: meaning.map(|(_, plain)| *plain),
            location,
        })
    }
}

/// The exception or panic that ended a Python, Java or Rust program.
pub fn uncaught(program: &Program, run: &Transcript) -> Option<Crash> {
    let errors = printable(&run.errors());
    match program.language()? {
        Language::Python => PYTHON.read(&errors, program, true),
        Language::Java => JAVA.read(&errors, program, false),
        Language::Rust => RUST.read(&errors, program, false),
        Language::C | Language::Cpp => None,
    }
}

/// Adds the reason and the place to a crash. A sanitizer's findings never change a verdict.
pub fn explain(executor: &Executor, program: &Program, case: &Case, trial: &mut Trial) {
    if trial.judgement.cause != Some(Cause::Crash) {
        return;
    }
    let Some(crash) =
        uncaught(program, &trial.actual).or_else(|| sanitizer_report(executor, program, case, trial))
    else {
        return;
    };
    let judgement = &mut trial.judgement;
    judgement.location = crash.location;
    if program.language() == Some(Language::Java) && crash.name.starts_with("OutOfMemoryError") {
        // The JVM's heap is sized by the memory limit, so this is how Java reaches it.
        (judgement.verdict, judgement.cause) = (Verdict::MemoryLimit, Some(Cause::MemoryLimit));
        judgement.explanation = Some("the program used more memory than it is allowed".into());
        return;
    }
    judgement.explanation = Some(match crash.plain {
        Some(plain) => format!("the program crashed because it {plain} ({})", crash.name),
        None => format!("the program crashed with {}", crash.name),
    });
}

fn sanitizer_report(executor: &Executor, program: &Program, case: &Case, trial: &Trial) -> Option<Crash> {
    let recipe = &executor.programs.assignment.recipe;
    let c_family = matches!(program.language(), Some(Language::C | Language::Cpp));
    let faulted = matches!(trial.actual.ending, Ending::Signalled(signal) if signal != libc::SIGKILL);
    if !c_family || recipe.build.is_some() || !faulted {
        return None;
    }
    let input = replay_of(&trial.actual, case);
    let usual = budget::for_student(case, program.language(), &trial.expected);
    let budget = Budget { cpu: usual.cpu * 5, memory: Budget::TOOL.memory, ..usual };
    let mut plan = Plan { input: &input, ..Plan::of(case, budget, executor.pin_if_random(case)) };
    plan.environment
        .push(("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0:handle_abort=1:handle_sigill=1"));
    let rerun = || {
        let build = || match executor.programs.build_sources(program.sources.clone(), recipe, true) {
            Ok(Built::Program(sanitized)) => Some(sanitized),
            _ => None,
        };
        let sanitized = program.sanitized.get_or_init(build).as_deref();
        executor.execute_afresh(
            sanitized.ok_or_else(|| Error::internal("the sanitizers are not installed"))?,
            &plan,
        )
    };
    let errors = printable(&program.remember(key(&("sanitized", &plan)), rerun).ok()?.errors());
    let undefined = UNDEFINED.read(&errors, program, false).filter(|crash| crash.location.is_some());
    undefined.or_else(|| ADDRESS.read(&errors, program, false))
}
