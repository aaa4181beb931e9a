//! The bundled Twenty-four, graded and played.

use crate::games::{At, Mistake, assert_caught, failed_cases, findings, grade_samples, result};
use crate::support::Project;

const MISTAKES: &[Mistake] = &[
    Mistake {
        right: "symbol == '/') return 2;",
        wrong: "symbol == '/') return 1;",
        case: "precedence",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: "carry_out(rank(symbol));",
        wrong: "carry_out(rank(symbol) + 1);",
        case: "left to right",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: "result = left - right;",
        wrong: "result = right - left;",
        case: "the handout's examples",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: "result = left / right;",
        wrong: "result = left / right - (left * right < 0 && left % right);",
        case: "rounding on any puzzle",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: "int *values;",
        wrong: "signed char *values;",
        case: "large and negative values",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: "unused[digit] != 0",
        wrong: "unused[digit] > 0",
        case: "the wrong numbers",
        at: At::Turn(7),
        says: "",
    },
    Mistake {
        right: "unused[puzzle[i]]++;",
        wrong: "unused[puzzle[i]] = 1;",
        case: "a number that is shown twice",
        at: At::Turn(2),
        says: "",
    },
    Mistake {
        right: "    value_count = 0;\n",
        wrong: "",
        case: "playing again keeps the level",
        at: At::Turn(4),
        says: "",
    },
    Mistake {
        right: "line[0] == 'M'",
        wrong: "toupper(line[0]) == 'M'",
        case: "any other level is easy",
        at: At::Turn(4),
        says: "not a line of easy.txt, but of medium.txt",
    },
    Mistake {
        right: "srand(time(NULL));",
        wrong: "srand(24);",
        case: "the puzzle varies from round to round",
        at: At::Turn(15),
        says: "not random",
    },
    Mistake {
        right: "rand() % puzzle_count",
        wrong: "rand() % (puzzle_count + 1)",
        case: "only lines of the file",
        at: At::Where(|case| case["cause"] == "illegal-choice"),
        says: "0, 0, 0, 0",
    },
    Mistake {
        right: "rand() % puzzle_count",
        wrong: "({ static int next; next++ % puzzle_count; })",
        case: "the puzzle varies from round to round",
        at: At::Turn(17),
        says: "came in the order of easy.txt",
    },
    Mistake {
        right: "rand() % puzzle_count",
        wrong: "rand() % puzzle_count % 400",
        case: "a thousand puzzles",
        at: At::Where(|case| case["cause"] == "illegal-choice"),
        says: "were among the first",
    },
];

#[test]
fn the_samples_are_graded_whatever_they_draw() {
    let class = grade_samples("twenty-four");
    let [("wrong-no-precedence", found)] = &findings(&class)[..] else { panic!("{:?}", findings(&class)) };
    assert_eq!(found[1], "the program must use `free`");
    assert_eq!(result(&class, "wrong-no-precedence", "missing any puzzle")["turn"], 2);
    assert_eq!(result(&class, "wrong-no-precedence", "left to right")["verdict"], "pass");
    assert_eq!(
        result(&class, "wrong-own-numbers", "the puzzle varies from round to round")["cause"],
        "illegal-choice"
    );
}

#[test]
fn each_mistake_is_caught_at_its_turn() {
    assert_caught("twenty-four", "right-c.c", MISTAKES);
}

#[test]
fn relying_on_the_size_of_the_courses_files_fails_only_the_cases_about_size() {
    let failed = failed_cases("twenty-four", "right-c.c", &[("rand() % puzzle_count", "rand() % 11")]);
    assert_eq!(failed, ["only lines of the file", "a thousand puzzles"]);
}

#[test]
fn it_can_be_played_with_no_puzzle_files() {
    let played = Project::new().gradeline(&["play", "twenty-four"]).write_stdin(&b"H\n\xff\n"[..]).assert();
    let pattern = r"(?s)use are: \d, \d, \d, \d\..*Invalid symbol.*use are.*Exiting";
    played.success().stdout(predicates::str::is_match(pattern).unwrap());
}
