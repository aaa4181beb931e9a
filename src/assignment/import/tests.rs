//! What the converted files load as. `tests/cli/new.rs` grades with them.

use serde_json::{Value, json};

use super::convert;
use crate::assignment::{Assignment, load};
use crate::error::Result;
use crate::model::{ExitRule, Input};

fn import(name: &str, text: &str) -> Result<(Assignment, String)> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    write(name, text);
    write("in.txt", "from a file\r\n");
    let imported = convert(&folder.path().join(name))?;
    write("assignment.yaml", &imported.yaml);
    Ok((load(folder.path()).expect(&imported.yaml), imported.notes.join("\n")))
}

fn autograding(tests: Value) -> (Assignment, String) {
    import("autograding.json", &json!({"tests": tests}).to_string()).unwrap()
}

fn commands(assignment: &Assignment) -> Vec<String> {
    let commands = assignment.cases.iter().map(|case| case.run.as_ref().or(assignment.recipe.run.as_ref()));
    commands.map(|command| command.unwrap().join(" ")).collect()
}

#[test]
fn a_setup_that_all_tests_share_becomes_the_build() {
    let (assignment, _) =
        autograding(json!([{"name": "a", "setup": "make", "run": "./a"}, {"name": "b", "run": "./b"}]));
    assert_eq!(assignment.recipe.build.as_ref().unwrap(), &["make"]);
    assert_eq!(commands(&assignment), ["./a", "./b"]);
}

#[test]
fn a_test_that_needs_no_build_does_not_fail_with_it() {
    let tests = json!([{"name": "a", "setup": "make", "run": "./a"}, {"name": "b", "run": "test -f README"}]);
    let (assignment, _) = autograding(tests);
    assert_eq!(assignment.recipe.build.as_ref().unwrap(), &["true"]);
    assert_eq!(commands(&assignment)[1], "bash -c ( make ) </dev/null >&2; test -f README");
}

#[test]
fn timeouts_and_points_keep_each_dialects_units() {
    let seconds = |assignment: &Assignment| -> Vec<_> {
        assignment.cases.iter().map(|case| (case.limits.cpu.unwrap().as_secs(), case.points)).collect()
    };
    let tests = json!([{"name": "a", "run": "x", "timeout": "0.5", "points": 2}, {"name": "b", "run": "x", "points": null}]);
    assert_eq!(seconds(&autograding(tests).0), [(30, 2.0), (60, 0.0)]);
    let tests = json!([{"name": "a", "type": "run", "run": "x", "timeout": 3}, {"name": "b", "type": "run", "run": "x"}]);
    assert_eq!(seconds(&import("tests.json", &tests.to_string()).unwrap().0), [(3, 1.0), (10, 1.0)]);
}

#[test]
fn whatever_is_left_out_is_named() {
    let (assignment, notes) = autograding(json!([
        {"name": "a", "setup": "sudo -H pip3 install pytest && touch x", "run": "python -m pytest", "weight": 3},
        {"name": "a", "run": "x"},
        {"name": "ahead", "run": "x", "output": "a(?=b)", "comparison": "regex"},
        {"name": "idle\n\u{1b}"},
    ]));
    assert_eq!(assignment.cases.len(), 2);
    assert_eq!(commands(&assignment)[0], "bash -c ( touch x ) </dev/null >&2 || exit; python3 -m pytest");
    for named in
        ["`sudo -H pip3 install pytest` is left", "`weight`", "`a (2)`", "`ahead` is left", "`idle` is left"]
    {
        assert!(notes.contains(named), "{named} is not in:\n{notes}");
    }
}

#[test]
fn javascript_patterns_match_the_same_text() {
    for (pattern, text) in
        [(r"^{a}$", "{a}"), (r"^a{2}$", "aa"), (r"a[^]b", "a\nb"), (r"^[[&&]\<\/\é$", "[</é")]
    {
        let (assignment, _) =
            autograding(json!([{"name": "a", "run": "x", "output": pattern, "comparison": "regex"}]));
        let ours = String::from_utf8(assignment.cases[0].expect.clone().unwrap()).unwrap();
        assert!(regex::Regex::new(&ours).unwrap().is_match(text), "{pattern} became {ours}");
    }
}

#[test]
fn classroom_50_reads_fixtures_from_its_own_folder_alone() {
    let tests = json!([
        {"name": "a", "type": "io", "run": "cat", "input-file": "in.txt", "expected": "x", "failure-details": "none"},
        {"name": "b", "type": "io", "run": "cat", "input-file": "../in.txt", "expected": "x"},
    ]);
    let (assignment, notes) = import("tests.json", &tests.to_string()).unwrap();
    let [case] = &assignment.cases[..] else { panic!() };
    assert_eq!(case.input, Input::Stdin(b"from a file\n".into()));
    assert_eq!((case.hidden, case.compare.exit), (true, ExitRule::Ignored));
    assert!(notes.contains("`b` is left out, with its points: its `input-file` leaves"));
}

#[test]
fn workflow_steps_become_cases() {
    let workflow = "on: [push]
jobs:
  grade:
    steps:
      - uses: actions/checkout@v4
      - {name: Set up Java, uses: actions/setup-java@v4}
      - uses: classroom-resources/autograding-io-grader@v1
        with: {test-name: sum, command: ./sum, input: ' 1 2 ', expected-output: 3.00, comparison-method: exact, max-score: 4}
      - uses: classroom-resources/autograding-grading-reporter@v1";
    let (assignment, notes) = import("classroom.yml", workflow).unwrap();
    let [case] = &assignment.cases[..] else { panic!() };
    assert_eq!((&case.input, case.expect.as_deref()), (&Input::Stdin(b"1 2".into()), Some(&b"3.00"[..])));
    assert_eq!(case.points, 4.0);
    assert!(notes.starts_with("The step `Set up Java` is left out."));
}

#[test]
fn check50_values_are_what_check50_made_of_them() {
    let checks = r#"check50:
  files: &files
    - !exclude "*"
    - !require hello.py
  dependencies: [numpy]
  checks:
    greets:
      - {run: python3 hello.py, stdin: [1, true], stdout: ['a\tb', 'c\\n', 2.50]}"#;
    let (assignment, notes) = import(".cs50.yaml", checks).unwrap();
    assert_eq!(assignment.submit, ["hello.py"]);
    assert_eq!(assignment.cases[0].input, Input::Lines(vec!["1".into(), "True".into()]));
    assert_eq!(assignment.cases[0].expect.as_deref(), Some(&b"a\tb\nc\\n\n2.5"[..]));
    assert!(["`dependencies`", "`!exclude`", "`True`", "`2.5`"].iter().all(|named| notes.contains(named)));
}

#[test]
fn a_file_with_nothing_to_convert_is_refused() {
    for (name, text, cause) in [
        ("a.yml", "check50: true", "a.yml:1: these checks are written in Python"),
        ("a.yml", "check50:\n  checks:\n    a:\n      - {run: x, stdot: y}", "a.yml:4: unknown key `stdot`"),
        ("a.yml", "cases: []", "a.yml:1: neither"),
        ("a.json", "{\n\"tests\": [,]}", "a.json:2: not valid JSON"),
        ("a.json", "{}", "a.json:1: expected a list of tests"),
        ("a.json", "[3]", "no test that can be converted\n  The test `test` is left out"),
    ] {
        let message = import(name, text).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
