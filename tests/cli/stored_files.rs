//! What users stored with gradeline 0.1.0 opens whole. `tests/fixtures/0.1.0/README.md` says how each file was made.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, assert_all_pass, repository, verdicts};

/// A copy of the fixtures.
fn stored() -> Project {
    let project = Project::new();
    let mut copy = project.process("cp");
    assert!(copy.arg("-R").arg(repository("tests/fixtures/0.1.0/.")).arg(".").status().unwrap().success());
    project
}

/// Later versions may add fields, so `now` need only have all that `then` had.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, field)| assert_keeps(&now[key], field, &format!("{path}.{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then, &format!("{path}[]")));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

/// The verdicts that 0.1.0 gave a student.
fn verdicts_of<'a>(results: &'a Value, id: &str) -> Vec<&'a str> {
    verdicts(results["submissions"].as_array().unwrap().iter().find(|one| one["id"] == id).unwrap())
}

#[test]
fn shards_merge_into_all_that_one_run_wrote() {
    let project = stored();
    let merge = |kind: &str| {
        let shards = [1, 2].map(|number| format!("shards/{kind}-{number}.json"));
        project.gradeline(&["merge", "--out", kind]).args(shards).assert().success();
    };
    merge("marked");
    assert_keeps(&project.json("marked/results.json"), &project.json("out/results.json"), "results");
    merge("unmarked");
    assert_eq!(project.read("unmarked/marks.csv"), project.read("blank-marks.csv"));
}

#[test]
fn results_fill_a_gradebook() {
    let project = stored();
    project.write("book.csv", "Username,Twice [Total Pts: 18 Score] |1\nright,\nshouts,\nwrong,\nabsent,\n");
    let mut export = project.gradeline(&["export", "out", "--to", "blackboard", "--gradebook", "book.csv"]);
    export.assert().success().stdout(contains("\nright,18.5\nshouts,10.5\nwrong,9\nabsent,0\n"));
}

#[test]
fn grading_into_an_old_folder_keeps_its_marks_and_every_score() {
    let project = stored();
    let (before, marks) = (project.json("out/results.json"), project.read("out/marks.csv"));
    let after = project.grade(&["--roster", "roster.csv"]);
    assert_eq!(after.len(), 6);
    for (now, then) in after.iter().zip(before["submissions"].as_array().unwrap()) {
        for field in ["id", "score", "max_score", "groups", "checks"] {
            assert_keeps(&now[field], &then[field], field);
        }
        assert_eq!(verdicts(now), verdicts(then));
    }
    assert_eq!(project.read("out/marks.csv"), marks);
}

#[test]
fn packs_give_the_verdicts_that_their_assignment_gave() {
    let project = stored();
    let mut zip =
        zip::ZipArchive::new(fs::File::open(project.path("packs/autograder.zip")).unwrap()).unwrap();
    zip.extract(project.path("gradescope")).unwrap();
    let results = project.json("out/results.json");
    let packs = [
        ("packs/students", 6),
        ("packs/github/.gradeline", 6),
        ("packs/slurm/assignment", 7),
        ("gradescope/assignment", 7),
    ];
    for (pack, cases) in packs {
        for id in ["right", "wrong"] {
            let checked = project.check(&[pack, &format!("class/{id}.c")]);
            assert_eq!(verdicts(&checked), verdicts_of(&results, id)[..cases], "{pack}, {id}");
        }
    }
}

#[test]
fn a_packs_built_reference_still_starts() {
    let project = stored();
    let builds = [
        ("executable", "cc dice/dice.c -o $0/a.out", "dice/dice.c"),
        ("command", "cc dice/dice.c -o $0/dice", "dice/dice.c"),
        ("class", "javac -d $0 dice/Dice.java", "dice/Dice.java"),
    ];
    for (start, build, right) in builds {
        let pack = format!("packs/reference-{start}");
        let folder = format!("{pack}/packed/reference");
        fs::create_dir(project.path(&folder)).unwrap();
        assert!(project.process("sh").args(["-c", build, &folder]).status().unwrap().success());
        // The second case has no recorded run.
        assert_eq!(verdicts(&project.check(&[&pack, right])), ["pass"; 2], "{start}");
        project.gradeline(&["play", &pack, "x"]).assert().success().stdout("Dice\n");
    }
}

#[test]
fn receipts_let_a_new_pack_replace_an_old_one_and_keep_edits() {
    let project = stored();
    project.write("packs/students/cases/1-typed.yaml", "edited");
    let pack = |audience, out| {
        let url = "https://example.edu/gradeline.git";
        project.gradeline(&["pack", "lab", "--for", audience, "--out", out, "--install-from", url]).assert()
    };
    // Whether the edit can stay depends on whether this version writes that case just as 0.1.0 did.
    pack("students", "packs/students")
        .stderr(contains("cases/1-typed.yaml").and(contains("did not write").not()));
    assert_eq!(project.read("packs/students/cases/1-typed.yaml"), "edited");

    project.write(
        "lab/assignment.yaml",
        project.read("lab/assignment.yaml").replace("name: usage", "name: help"),
    );
    pack("github", "packs/github").success().stderr(contains("earlier pack: .gradeline/cases/6-usage.yaml"));
    pack("slurm", "packs/slurm").success().stderr(contains("earlier pack: assignment/cases/6-usage.yaml"));
    pack("gradescope", "packs/autograder.zip").success();
}

#[test]
fn assignments_from_new_record_and_hunt_still_grade() {
    let project = stored();
    assert_eq!(verdicts(&project.check(&["assignments/new", "class/right.c"])), ["pass"; 3]);
    assert_eq!(verdicts(&project.check(&["assignments/new", "class/wrong.c"]))[1], "wrong");
    assert_eq!(verdicts(&project.check(&["assignments/imported", "class/right.c"])), ["pass"; 2]);
}

#[test]
fn copies_of_the_games_still_pass_a_right_program() {
    let project = stored();
    let games = [
        ("adventure", "right-python.py", "*"),
        ("frogger", "right-c.c", "*"),
        ("hangman", "right-c", "*"),
        ("twenty-four", "right-c.c", "*"),
        ("snake", "right-rand.cpp", "moving"),
    ];
    for (game, sample, cases) in games {
        let sample = repository(&format!("cases/{game}/samples/{sample}"));
        assert_all_pass(&project.check(&[
            &format!("assignments/{game}"),
            sample.to_str().unwrap(),
            "--case",
            cases,
        ]));
    }
}
