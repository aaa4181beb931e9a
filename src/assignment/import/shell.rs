//! Makes other graders' shell commands work in a fresh folder without a network.

use std::sync::LazyLock;

use regex::Regex;

use super::Conversion;

/// Matches any of `programs` where a command starts.
fn command_pattern(programs: &str) -> Regex {
    Regex::new(&format!(r"(?m)(^|[;&|(])(\s*(?:sudo\s+(?:-\w+\s+)*)?)({programs})($|[\s;])"))
        .expect("the patterns are constants")
}

static INSTALLER: LazyLock<Regex> = LazyLock::new(|| {
    command_pattern(
        r"(?:python3?\s+-m\s+)?pip3?\s+install|apt(?:-get)?|npm\s+(?:install|ci|i)|yarn\s+install|(?:conda|gem|bundle)\s+install",
    )
});
static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    command_pattern(
        r"(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-\d+)?|c?make|javac|rustc|ghc|(?:cargo|go|dotnet)\s+build",
    )
});
static DOWNLOADER: LazyLock<Regex> = LazyLock::new(|| {
    command_pattern(r"mvn|gradle|\./gradlew|\./mvnw|dotnet|npm|npx|cargo|curl|wget|docker|git")
});
static PYTHON: LazyLock<Regex> = LazyLock::new(|| command_pattern("python"));

pub fn compiles(command: &str) -> bool {
    COMPILER.is_match(command)
}

/// The command as it can run here, which may be nothing.
pub fn adapt(command: &str, conversion: &mut Conversion) -> String {
    let mut command = command.replace("\r\n", "\n").replace('\0', "").trim().to_owned();
    if INSTALLER.is_match(&command) {
        let steps = command.split("&&").flat_map(|step| step.split_inclusive([';', '\n']));
        let (installs, kept): (Vec<_>, Vec<_>) =
            steps.map(str::trim).partition(|step| INSTALLER.is_match(step));
        for install in installs {
            conversion.note(format!(
                "`{install}` is left out, as runs have no network; install that on this machine."
            ));
        }
        let kept = kept.iter().map(|step| step.trim_end_matches(';')).filter(|step| !step.is_empty());
        command = kept.collect::<Vec<_>>().join(" && ");
    }
    if let Some(found) = DOWNLOADER.captures(&command) {
        conversion
            .note(format!("`{}` gets no network and no home folder; check that it still works.", &found[3]));
    }
    if command.contains("CLASSROOM50_BUNDLE_DIR") {
        conversion.note(
            "`$CLASSROOM50_BUNDLE_DIR` is now the submission's folder; list its files under `provide`.",
        );
        command = command.replace("${CLASSROOM50_BUNDLE_DIR}", ".").replace("$CLASSROOM50_BUNDLE_DIR", ".");
    }
    if PYTHON.is_match(&command) {
        conversion.note("`python` is now `python3`, the name that every system has.");
        command = PYTHON.replace_all(&command, "${1}${2}python3${4}").into_owned();
    }
    command
}

/// A command whose output and input are kept apart from the test's.
pub fn aside(command: &str, input: &str) -> String {
    // A comment or a here-document must not swallow the bracket.
    let end = if command.contains(['#', '\n']) { "\n" } else { "" };
    let input = match input.strip_suffix('\n').unwrap_or(input) {
        "" => "</dev/null".to_owned(),
        text => format!("<<<'{}'", text.replace('\'', r"'\''")),
    };
    format!("( {command}{end} ) {input} >&2")
}

/// The arguments that run `command`, through a shell only if it needs one.
pub fn arguments(command: &str) -> Vec<String> {
    let words: Vec<_> = command.split(' ').filter(|word| !word.is_empty()).map(str::to_owned).collect();
    let is_plain = command.chars().all(|c| c.is_alphanumeric() || " _-+./,:".contains(c));
    match words.first().map(String::as_str) {
        None => vec!["true".to_owned()],
        Some(program) if is_plain && !["cd", "exit", "exec", "source", ".", "time"].contains(&program) => {
            words
        }
        Some(_) => ["bash", "-c", command].map(str::to_owned).into(),
    }
}
