//! The bundled Adventure, graded and played.

use crate::games::{At, Mistake, assert_caught, findings, grade_samples, result};
use crate::support::Project;

/// Planted in the Python sample, since each Java copy would take seconds to grade.
const MISTAKES: &[Mistake] = &[
    Mistake {
        right: "line[0] != \"/\"",
        wrong: "line[:2] != \"//\"",
        case: "comments and empty lines",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "\"\\t\" if \"\\t\" in line else \" \"",
        wrong: "None",
        case: "fields with tabs between",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "BACK[rest[1]]",
        wrong: "rest[1]",
        case: "all twelve directions and back",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: "if mark == \"=\":",
        wrong: "if mark in \"-=\":",
        case: "the goal is out of reach",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "\"goal\" in reached",
        wrong: "\"goal\" in rooms",
        case: "the goal is out of reach",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: " | {room for _, room, _ in items}",
        wrong: "",
        case: "an item in an unknown room",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "items.append([name, target, item[2]])",
        wrong: "items.insert(0, [name, target, item[2]])",
        case: "taking",
        at: At::Turn(7),
        says: "",
    },
    Mistake {
        right: "move(name, None, here)",
        wrong: "move(name, None, next(iter(rooms)))",
        case: "carrying to another room",
        at: At::Turn(5),
        says: "",
    },
    Mistake {
        right: "verb == \"take\" and name",
        wrong: "verb == \"take\"",
        case: "unknown commands",
        at: At::Turn(3),
        says: "",
    },
    Mistake {
        right: "except EOFError:",
        wrong: "except KeyError:",
        case: "the end of input",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: ".splitlines()",
        wrong: ".splitlines()[:199]",
        case: "the largest map",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "in open(name).read().splitlines()",
        wrong: "in [line[:199] for line in open(name).read().splitlines()]",
        case: "the largest map",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "input(\">>> \")",
        wrong: "input(\">>> \")[:79]",
        case: "the largest map",
        at: At::Turn(1),
        says: "",
    },
    Mistake {
        right: "{room for room, _ in exits} | set(exits.values())",
        wrong: "{to for (_, way), to in exits.items() if way != 'out'}",
        case: "a two-way exit from an unknown room",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "for room in reached:",
        wrong: "for room in (room for room in rooms if room in reached):",
        case: "a way that runs against the file",
        at: At::Turn(0),
        says: "",
    },
    Mistake {
        right: "here != \"goal\"",
        wrong: "\"goal\" not in here",
        case: "rooms named like the goal",
        at: At::Turn(0),
        says: "",
    },
];

#[test]
fn the_samples_are_graded() {
    let class = grade_samples("adventure");
    assert_eq!(findings(&class), [("wrong-unfinished", vec!["classes: found 1, expected at least 2"])]);
    assert_eq!(result(&class, "wrong-unfinished", "all twelve directions and back")["verdict"], "pass");
    assert_eq!(result(&class, "wrong-unfinished", "the goal is out of reach")["turn"], 0);
    assert_eq!(result(&class, "wrong-one-pass", "lines in any order")["turn"], 0);
}

#[test]
fn each_mistake_is_caught_at_its_turn() {
    assert_caught("adventure", "right-python.py", MISTAKES);
}

#[test]
fn it_plays_the_built_in_map_or_one_saved_on_windows() {
    let project = Project::new();
    let built_in = project.gradeline(&["play", "adventure"]).write_stdin("quit\n").assert();
    built_in
        .success()
        .stdout(predicates::str::starts_with("This is a valid map.\nYou are on a shingle beach."));
    project.write("own.game", "\u{feff}+ hall A hall.\r\n+ goal Gold!\r\n- hall up goal\r\n");
    let own = project.gradeline(&["play", "adventure", "own.game"]).write_stdin("up\r\n").assert();
    own.success().stdout("This is a valid map.\nA hall.\n>>> Gold!\nGoodbye!\n");
}
