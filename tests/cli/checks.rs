//! Source rules and marks given by hand.

use predicates::str::contains;
use serde_json::Value;

use crate::games::findings;
use crate::support::{Project, verdicts};

const PLAIN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"hi\"); return 0; }\n";
const TIDY_C: &str = "/* Author: Ada\n * Date: 1 May */\n#include <stdio.h>\n\
                      // Says it, without calling system(\"echo\").\nvoid greet(void) { puts(\"hi\"); }\n\
                      int main(void) { greet(); return 0; }\n";

/// One case worth 10 points, and these checks.
fn project(checks: &str) -> Project {
    Project::with_assignment(&format!("cases: [{{name: greets, expect: hi, points: 10}}]\nchecks:\n{checks}"))
}

fn outcomes(result: &Value) -> Vec<(&str, f64)> {
    let checks = result["checks"].as_array().unwrap().iter();
    checks.map(|check| (check["status"].as_str().unwrap(), check["score"].as_f64().unwrap())).collect()
}

const RUBRIC: &str = "
- {name: file, files: [hi.c], languages: [c], points: 1}
- {name: header, header: [name|author, date], points: 2, deduct: 0.5}
- {name: comments, comments: 1, deduct: 10%}
- {name: functions, min_functions: 2, points: 1}
- {name: short, max_function_lines: 3, deduct: 1}
- {name: calls, forbid: [system, goto], deduct: 1, cap: 2.5}
";

#[test]
fn a_rubric_changes_the_score_and_never_a_verdict() {
    let project = project(RUBRIC);
    let untidy = "// Date: today\n#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **words) {\n\
                  if (n > 5) { system(\"a\"); system(\"b\"); }\ngoto end;\nend: puts(\"hi\");\n}\n";
    project.write("hi.c", TIDY_C).write("Hi.c", untidy);

    let tidy = project.check(&["lab", "hi.c"]);
    assert_eq!((&tidy["score"], &tidy["max_score"]), (&14.0.into(), &14.0.into()), "{tidy:#}");

    let untidy = project.check(&["lab", "Hi.c"]);
    let scores = [0.0, 1.5, -1.0, 0.0, -1.0, -2.5];
    assert_eq!(outcomes(&untidy), scores.map(|score| ("fail", score)));
    assert_eq!((verdicts(&untidy), &untidy["score"]), (vec!["pass"], &7.0.into()));
    let shown = project.gradeline(&["check", "lab", "Hi.c"]).assert().success();
    shown
        .stdout(contains("Hi.c differs in letter case"))
        .stdout(contains("Hi.c:6"))
        .stdout(contains("`goto` is not allowed"));
}

#[test]
fn a_rule_for_another_language_costs_nothing() {
    let project = project(RUBRIC);
    project
        .write("hi.py", "'''Name: Ada\nDate: 1 May'''\ndef a(): print('hi')  # says it\ndef b(): a()\nb()\n");
    let result = project.check(&["lab", "hi.py"]);
    assert_eq!((outcomes(&result)[0], &result["score"]), (("skipped", 1.0), &14.0.into()), "{result:#}");
}

#[test]
fn a_built_executable_neither_earns_nor_loses_by_source_rules() {
    let project = project(RUBRIC);
    project.write("hi.c", PLAIN_C);
    assert!(project.process("gcc").args(["hi.c", "-o", "hi"]).status().unwrap().success());
    let result = project.check(&["lab", "hi"]);
    assert_eq!((outcomes(&result), &result["score"]), (vec![("skipped", 0.0); 6], &10.0.into()));
}

#[test]
fn the_instructors_own_files_are_not_examined() {
    let project = project("- {name: calls, forbid: [puts], points: 1}\nprovide: [greet.c]");
    let greet = "#include <stdio.h>\nvoid greet(void) { puts(\"hi\"); }\n";
    project.write("lab/greet.c", greet).write("ada/greet.c", greet);
    project.write("ada/main.c", "void greet(void);\nint main(void) { greet(); }\n");
    assert_eq!(outcomes(&project.check(&["lab", "ada"])), [("pass", 1.0)]);
}

#[test]
fn rules_about_one_function_cover_its_helpers_and_survive_packing() {
    let project = project(
        "- {name: recursive, require: [recursion, malloc|calloc], in: [down, up], points: 4, deduct: 1}
- {name: no loops, forbid: [for, while], in: [down, across], points: 4, deduct: 1}
- {name: types, min_classes: 1, points: 1}
- {name: header, header: [date], labels: optional, points: 1}",
    );
    project.write(
        "a.c",
        "// 1 May 2026
#include <stdio.h>
#include <stdlib.h>
void *grab(void) { while (0) continue; return calloc(1, 1); }
void down(int n) { free(grab()); if (n) down(n - 1); }
void up(int n) { for (; n < 3; n++) continue; }
int main(void) { for (int i = 0; i < 1; i++) puts(\"hi\"); }
",
    );
    project.gradeline(&["pack", "lab", "--for", "students", "--out", "pack"]).assert().success();
    for assignment in ["lab", "pack"] {
        let class = [project.check(&[assignment, "a.c"])];
        assert_eq!(outcomes(&class[0]), [("fail", 2.0), ("fail", 2.0), ("fail", 0.0), ("pass", 1.0)]);
        let expected = [
            "`up` must use recursion",
            "`up` must use `malloc` or `calloc`",
            "there is no function named `across`",
            "`while` is not allowed in `down` or in what it calls",
            "classes: found 0, expected at least 1",
        ];
        assert_eq!(findings(&class)[0].1, expected);
        assert_eq!(class[0]["checks"][1]["findings"][1]["location"]["line"], 4);
    }
}

#[test]
fn a_command_decides_by_its_exit_status_and_its_words_are_shown() {
    let project =
        project("- {name: warnings, command: [gcc, -Wall, -Werror, -fsyntax-only, '{sources}'], points: 2}");
    project.write("right/-odd name.c", PLAIN_C).write("wrong.c", PLAIN_C.replace("puts", "int idle; puts"));
    assert_eq!(outcomes(&project.check(&["lab", "right"])), [("pass", 2.0)]);
    let wrong = project.check(&["lab", "wrong.c"]);
    assert_eq!(outcomes(&wrong), [("fail", 0.0)]);
    assert!(wrong["checks"][0]["findings"][0]["message"].as_str().unwrap().contains("idle"));
}

#[test]
fn a_missing_tool_is_a_grader_error_and_never_a_deduction() {
    for command in ["[no-such-formatter]", "[sh, -c, no-such-formatter]"] {
        let project = project(&format!("- {{name: format, command: {command}, deduct: 2}}"));
        project.write("class/ada.c", PLAIN_C);
        project.gradeline(&["grade", "lab", "class", "--out", "out"]).assert().code(3);
        let ada = &project.json("out/results.json")["submissions"][0];
        assert_eq!((outcomes(ada), &ada["score"]), (vec![("grader-error", 0.0)], &Value::Null));
    }
}

#[test]
fn a_bad_check_is_refused_with_its_line() {
    let slips = [
        ("- {name: a, comments: 1, manual: true}", ":3: a check needs exactly one of"),
        ("- {name: a, comments: 1, cap: 2}", ":3: `cap` needs `deduct`"),
        ("- {name: a, comments: 1, deduct: -2}", ":3: `deduct`: expected a number of 0 or more"),
        ("- {name: a, comments: 1, in: f}", ":3: `in` needs `forbid` or `require`"),
        ("- {name: a, comments: 1, labels: optional}", ":3: `labels` needs `header`"),
        ("- {name: a, require: linked list, in: f}", ":3: `linked list` describes a whole program"),
        (
            "- {name: a, require: [free, linked lists]}",
            ":3: `linked lists` is neither one name nor a construct",
        ),
        ("- {name: a, require: 'malloc|'}", ":3: a name is empty"),
        ("- {name: Comment, manual: true}", ":3: this name is taken by a column"),
        ("- {name: a, manual: true}\n- {name: A, manual: true}", ":4: duplicate check name"),
    ];
    for (checks, message) in slips {
        project(checks)
            .write("a.c", PLAIN_C)
            .gradeline(&["check", "lab", "a.c"])
            .assert()
            .code(2)
            .stderr(contains(message));
    }
}

fn marked_class() -> Project {
    let project =
        project("- {name: design, manual: true, points: 5}\n- {name: style, manual: true, deduct: 20%}");
    project.write("class/007.py", "print('hi')").write("class/=bo.py", "print('hi')");
    project
}

fn grade(project: &Project, options: &[&str]) -> assert_cmd::assert::Assert {
    project.gradeline(&["grade", "lab", "class", "--out", "out"]).args(options).assert()
}

fn scores(project: &Project) -> Vec<f64> {
    let results = project.json("out/results.json");
    results["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|student| student["score"].as_f64().unwrap())
        .collect()
}

#[test]
fn marks_typed_into_the_template_survive_regrading() {
    let project = marked_class();
    grade(&project, &[]).success();
    let template = project.read("out/marks.csv");
    let header = "id,name,design,design comment,style,style comment,adjustment,comment";
    assert_eq!(template.trim_start_matches('\u{feff}'), format!("{header}\n007,,,,,,,\n'=bo,,,,,,,\n"));
    assert_eq!(scores(&project), [10.0, 10.0]);

    let typed = format!("{header}\n007,,4.5,\"Neat, mostly.\",1,,,\n'=bo,,,,-2,,0.25,See me.\n");
    project.write("out/marks.csv", &typed).write("class/cy.py", "print('hi')");
    for _ in 0..2 {
        grade(&project, &[]).success().stderr(contains("lacks a mark for 2 students, such as =bo"));
        assert_eq!(
            (scores(&project), project.read("out/marks.csv")),
            (vec![13.5, 8.25, 10.0], typed.clone())
        );
    }
    assert!(project.read("out/feedback/007.txt").contains("Neat, mostly."));
}

#[test]
fn marks_are_read_as_a_spreadsheet_saves_them() {
    let project = marked_class();
    project.write(
        "mine.csv",
        "\u{feff}Lab 1;;\r\n\r\nStyle;ID;Design;Notes\r\n;7;4,5;ask\r\n;;;\r\n1;nobody;99;\r\n",
    );
    let graded = grade(&project, &["--marks", "mine.csv"]).success();
    graded
        .stdout(contains("mine.csv:6: no submission has the id \"nobody\""))
        .stdout(contains("the column \"Notes\""));
    assert_eq!(scores(&project), [14.5, 10.0]);
    assert!(!project.path("out/marks.csv").exists());
}

#[test]
fn a_doubtful_mark_stops_the_run_before_anything_is_written() {
    let project = marked_class();
    let slips = [
        ("007,good", "mine.csv:2: \"good\" in the column \"design\" is not a number"),
        ("007,45", "mine.csv:2: \"45\" in the column \"design\" is not from 0 to 5"),
        ("007,1\n7,2", "mine.csv:3: \"007\" already has marks on line 2"),
    ];
    for (rows, message) in slips {
        project.write("mine.csv", format!("id,design\n{rows}\n"));
        grade(&project, &["--marks", "mine.csv"]).code(2).stderr(contains(message));
        assert!(!project.path("out/results.json").exists());
    }
}

#[test]
fn checks_whose_names_differ_only_in_punctuation_keep_their_own_marks() {
    let project =
        project("- {name: Part 1.1, manual: true, points: 5}\n- {name: Part 11, manual: true, points: 5}");
    project.write("class/4821.py", "print('hi')");
    for (marks, score) in [("id,Part 1.1,part 11\n4821.0,1,4\n", 15.0), ("id,Part 11\n4821,4\n", 14.0)] {
        project.write("mine.csv", marks);
        grade(&project, &["--marks", "mine.csv"]).success();
        assert_eq!(scores(&project), [score]);
    }
}

#[test]
fn the_number_that_canvas_adds_to_a_file_name_is_not_charged_to_the_student() {
    let project = project("- {name: file, files: [sum.py|sum.c], points: 1}");
    project.write("class/okaforada_4821_90311_sum-1.py", "print('hi')");
    grade(&project, &[]).success();
    assert_eq!(scores(&project), [11.0]);
}

#[test]
fn a_forbidden_module_is_found_by_its_import_unless_it_is_the_students_own() {
    let project =
        project("- {name: heap, forbid: [heapq], points: 1}\n- {name: sort, forbid: [sort], points: 1}");
    project.write("ada/main.py", "import heapq, sort\nprint('hi')").write("ada/sort.py", "");
    assert_eq!(outcomes(&project.check(&["lab", "ada"])), [("fail", 0.0), ("pass", 1.0)]);
}

#[test]
fn a_python_tool_that_is_not_installed_is_not_charged_to_the_student() {
    let project = project("- {name: lint, command: [python3, -m, no_such_linter, '{sources}'], points: 1}");
    project.write("main.py", "print('hi')");
    assert_eq!(outcomes(&project.check(&["lab", "main.py"])), [("grader-error", 0.0)]);
}

#[test]
fn a_program_that_does_not_build_is_still_to_be_marked() {
    let project = marked_class();
    project.write("class/cy.py", "print(");
    grade(&project, &[]).success().stdout(contains("1 did not build, 3 still to mark by hand"));
}

#[test]
fn a_skipped_check_that_lost_its_points_gets_no_tick() {
    let project = project("- {name: commented, comments: 1, points: 2}");
    project.write("ada/essay.pdf", "");
    project.gradeline(&["check", "lab", "ada"]).assert().stdout(contains("✗ commented  0/2  skipped"));
}
