//! What the tests of every bundled game share: grading its samples, and planting mistakes in one.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use serde_json::Value;

use crate::support::{GRADELINE, Project, repository};

/// A student's mistake, as one replacement in a right sample, and where it must be caught.
pub struct Mistake {
    /// Text that occurs once in the sample.
    pub right: &'static str,
    pub wrong: &'static str,
    pub case: &'static str,
    pub at: At,
    /// Part of the explanation; may be empty.
    pub says: &'static str,
}

/// The turn at which a case must fail.
pub enum At {
    Turn(u64),
    /// Any turn whose failed case, as in `results.json`, passes this test.
    Where(fn(&Value) -> bool),
}

/// Grades `cases/GAME/samples` as a class and returns its submissions.
/// Each `right-*` must earn full marks for all but extra credit, and each `wrong-*` must not.
pub fn grade_samples(game: &str) -> Vec<Value> {
    let samples = repository(&format!("cases/{game}/samples"));
    let project = Project::new().sharing_cache();
    project
        .gradeline(&["grade", game, samples.to_str().unwrap(), "--out", "out", "--no-lines"])
        .assert()
        .success();
    let class = project.json("out/results.json")["submissions"].as_array().unwrap().clone();
    assert_eq!(class.len(), fs::read_dir(samples).unwrap().count());
    for submission in &class {
        let id = submission["id"].as_str().unwrap();
        assert!(submission["build_log"].is_null(), "{id}: {}", submission["build_log"]);
        let failed = cases(submission).find(|case| case["verdict"] != "pass" && case["extra_credit"] != true);
        match failed {
            Some(case) => assert!(id.starts_with("wrong-"), "{id} failed {}", summary(case)),
            None => assert!(id.starts_with("right-"), "{id} passed"),
        }
    }
    class
}

/// Plants each mistake in its own copy of `cases/GAME/samples/SAMPLE`, and checks that on its one case.
pub fn assert_caught(game: &str, sample: &str, mistakes: &[Mistake]) {
    let source = fs::read_to_string(repository(&format!("cases/{game}/samples/{sample}"))).unwrap();
    let file = sample.rsplit('/').next().unwrap();
    let project = Project::new().sharing_cache();
    let missed = mistakes.iter().filter_map(|mistake @ Mistake { right, wrong, case, .. }| {
        assert_eq!(source.matches(right).count(), 1, "`{right}` must occur once in {sample}");
        project.write(file, source.replace(right, wrong));
        let case = &project.check(&[game, file, "--case", case, "--no-lines"])["cases"][0];
        (!mistake.is_caught_by(case)).then(|| format!("`{right}` -> `{wrong}`: {}", summary(case)))
    });
    let missed: Vec<_> = missed.collect();
    assert!(missed.is_empty(), "not caught as expected:\n{}", missed.join("\n"));
}

/// The result of `cases/GAME/samples/SAMPLE` once each text, which occurs in it, is replaced.
pub fn check_variant(game: &str, sample: &str, edits: &[(&str, &str)]) -> Value {
    let mut source = fs::read_to_string(repository(&format!("cases/{game}/samples/{sample}"))).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "`{old}` must occur in {sample}");
        source = source.replace(old, new);
    }
    let file = sample.rsplit('/').next().unwrap();
    Project::new().sharing_cache().write(file, source).check(&[game, file, "--no-lines"])
}

/// The names of the cases, extra credit apart, that [`check_variant`] does not pass.
pub fn failed_cases(game: &str, sample: &str, edits: &[(&str, &str)]) -> Vec<String> {
    let submission = check_variant(game, sample, edits);
    let failed = cases(&submission).filter(|case| case["verdict"] != "pass" && case["extra_credit"] != true);
    failed.map(|case| case["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_game_says_how_to_leave_on_a_terminal_and_nowhere_else() {
    for (game, way_out) in [
        ("adventure", "type quit"),
        ("frogger", "Ctrl-D"),
        ("hangman", "answer no"),
        ("snake", "q quits"),
        ("twenty-four", "choose 3"),
    ] {
        let project = Project::new();
        project.gradeline(&["play", game]).assert().success().stderr("");
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let mut terminal = fs::File::from(openpt(flags).unwrap());
        unlockpt(&terminal).unwrap();
        let side = ioctl_tiocgptpeer(&terminal, flags).unwrap();
        let played =
            project.process(GRADELINE).args(["play", game]).stdin(Stdio::null()).stderr(side).output();
        assert!(played.unwrap().status.success(), "{game}");
        let mut help = Vec::new();
        // A terminal whose other side has closed reports an error in place of the end.
        terminal.read_to_end(&mut help).unwrap_err();
        assert!(String::from_utf8_lossy(&help).contains(way_out), "{game}");
    }
}

/// One submission's result in one case.
pub fn result<'a>(class: &'a [Value], id: &str, case: &str) -> &'a Value {
    let submission = class.iter().find(|submission| submission["id"] == id).expect(id);
    cases(submission).find(|result| result["name"] == case).expect(case)
}

/// The submissions that fail any check, each with what its checks find.
pub fn findings(class: &[Value]) -> Vec<(&str, Vec<&str>)> {
    let by_submission = class.iter().map(|submission| {
        let failed =
            submission["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "fail");
        let found = failed.flat_map(|check| check["findings"].as_array().unwrap());
        (
            submission["id"].as_str().unwrap(),
            found.map(|one| one["message"].as_str().unwrap()).collect::<Vec<_>>(),
        )
    });
    by_submission.filter(|(_, found)| !found.is_empty()).collect()
}

impl Mistake {
    fn is_caught_by(&self, case: &Value) -> bool {
        let Some(turn) = case["turn"].as_u64().filter(|_| case["verdict"] != "pass") else { return false };
        let is_excused = case["only_slips"] == true;
        let on_time = match self.at {
            At::Turn(expected) => turn == expected,
            At::Where(test) => test(case),
        };
        on_time && !is_excused && case["explanation"].as_str().is_some_and(|text| text.contains(self.says))
    }
}

fn cases(submission: &Value) -> impl Iterator<Item = &Value> {
    submission["cases"].as_array().unwrap().iter()
}

fn summary(case: &Value) -> String {
    format!("{} is {} at turn {}: {}", case["name"], case["verdict"], case["turn"], case["explanation"])
}
