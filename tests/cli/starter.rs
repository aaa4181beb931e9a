//! `gradeline starter`, and the starter code of the bundled games.

use predicates::str::contains;

use crate::support::{Project, verdicts};

const LAB: &str = "
starter: {main.py: \"# TODO\\n\", notes/hints.txt: \"Think.\\n\", given.py: \"old\\n\"}
provide: {given.py: \"GREETING = 'hi'\\n\"}
cases: [{name: one, expect: hi}]
";

#[test]
fn it_writes_what_is_missing_and_keeps_the_students_work() {
    let project = Project::with_assignment(LAB);
    project.write("work/main.py", "print('mine')\n");
    let written = project.gradeline(&["starter", "lab", "work"]).assert().success();
    written.stdout(contains("Kept your own work/main.py")).stdout(contains("Wrote work/notes/hints.txt"));
    let texts = ["main.py", "notes/hints.txt", "given.py"].map(|name| project.read(&format!("work/{name}")));
    assert_eq!(texts, ["print('mine')\n", "Think.\n", "GREETING = 'hi'\n"]);
}

#[test]
fn a_students_pack_carries_the_starter() {
    let project = Project::with_assignment(LAB);
    project.gradeline(&["pack", "lab", "--for", "students", "--out", "pack"]).assert().success();
    project.gradeline(&["starter", "pack"]).assert().success().stdout(contains("Wrote main.py"));
    assert_eq!(project.read("main.py"), "# TODO\n");
}

#[test]
fn an_assignment_without_starter_code_says_so() {
    let project = Project::with_assignment("cases: [{name: one, expect: hi}]");
    project.gradeline(&["starter", "lab", "work"]).assert().code(2).stderr(contains("has no starter code"));
    assert!(!project.path("work").exists());
}

#[test]
fn each_games_starter_builds_and_runs_but_is_no_solution() {
    for (game, case) in [
        ("adventure", "the lighthouse"),
        ("frogger", "empty river"),
        ("hangman", "five misses"),
        ("snake", "first screen"),
        ("twenty-four", "one round"),
    ] {
        let project = Project::new();
        project.gradeline(&["starter", game, game]).assert().success();
        assert!(project.read(&format!("{game}/README.md")).contains(&format!("gradeline starter {game}")));
        assert_eq!(verdicts(&project.check(&[game, game, "--case", case])), ["wrong"], "{game}");
    }
}
