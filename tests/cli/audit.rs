//! `audit`.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::hunt::{GRAMMAR, LARGEST, project};
use crate::support::{Project, verdicts};

fn audit(project: &Project, args: &[&str]) -> Value {
    let output = project.gradeline(&["audit", "lab", "--format", "json"]).args(args).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let survivors = report["survivors"].as_array().unwrap().len() as u64;
    assert_eq!(output.status.code(), Some((survivors > 0).into()));
    assert_eq!(report["mutants"], report["caught"].as_u64().unwrap() + survivors);
    report
}

fn survivors(report: &Value) -> &[Value] {
    report["survivors"].as_array().unwrap()
}

#[test]
fn a_missing_boundary_is_named_in_each_language() {
    let solutions = [
        (
            "a.c",
            "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\nputs(n < 18 ? \"minor\" : \"adult\"); }",
        ),
        (
            "a.cpp",
            "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n);\nputs(n < 18 ? \"minor\" : \"adult\"); }",
        ),
        (
            "A.java",
            "class A { public static void main(String[] a) {\nint n = new java.util.Scanner(System.in).nextInt();\nSystem.out.println(n < 18 ? \"minor\" : \"adult\"); } }",
        ),
        ("a.py", "\nn = int(input())\nif n < 18: print('minor')\nelse: print('adult')"),
        (
            "a.rs",
            "fn main() {\nlet n: u8 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\nif n < 18 { println!(\"minor\") } else { println!(\"adult\") } }",
        ),
    ];
    for (file, source) in solutions {
        let cases = "[{name: young, input: [17]}, {name: old, input: [40]}]";
        let project = Project::with_assignment(&format!("reference: {file}\ncases: {cases}"));
        let report = audit(project.write(&format!("lab/{file}"), source), &["--runs", "0"]);
        assert!(report["caught"].as_u64().unwrap() >= 2, "{report:#}");
        assert_eq!(survivors(&report).len(), 2, "{report:#}");
        for (survivor, change) in survivors(&report).iter().zip(["n <= 18", "n < 19"]) {
            assert_eq!((&survivor["file"], &survivor["line"]), (&file.into(), &3.into()));
            assert!(survivor["after"].as_str().unwrap().contains(change), "{survivor}");
        }
    }
}

#[test]
fn the_cases_that_an_audit_offers_catch_every_survivor_that_it_exposed() {
    let project = project(GRAMMAR);
    project.write("lab/largest.c", LARGEST.replace("    return 0;", "if (best < 0) puts(\"Cold.\");"));
    let report = audit(&project, &["--runs", "60", "--save", "lab/cases/audit.yaml"]);
    let (exposed, unexposed): (Vec<_>, Vec<_>) =
        survivors(&report).iter().partition(|one| one["input"].is_array());
    assert!(!exposed.is_empty(), "{report:#}");
    // No input can tell this one from the original.
    assert!(
        unexposed.iter().any(|one| one["after"].as_str().unwrap().contains("number >= best")),
        "{report:#}"
    );

    let again = audit(&project, &["--runs", "0"]);
    assert_eq!((&again["mutants"], survivors(&again).len()), (&report["mutants"], unexposed.len()));
    assert!(verdicts(&project.check(&["lab", "lab/largest.c"])).iter().all(|&verdict| verdict == "pass"));
}

#[test]
fn a_solutions_own_bug_is_not_blamed_on_the_planted_one() {
    let project = Project::with_assignment(
        "reference: a.py\ncases: [{name: a, input: [3]}]\ngenerate: {input: <-5..5>}",
    );
    project
        .write("lab/a.py", "print(input())")
        .write("b.py", "n = abs(int(input()))\nif n > 99: n = n\nprint(n)");
    let report = audit(&project, &["--solution", "b.py", "--runs", "4"]);
    assert!(
        !survivors(&report).is_empty() && survivors(&report).iter().all(|one| one["input"].is_null()),
        "{report:#}"
    );
}

#[test]
fn bugs_that_do_not_build_or_change_nothing_are_not_counted() {
    let project = Project::with_assignment("reference: a.c\ncases: [{name: a}]");
    project.write("lab/a.c", "#include <stdio.h>\n#define UNUSED 0\nint main() { char *s = \"ab\"; putchar(*(s + 1)); return *(1 + s) != 'b'; }");
    let report = audit(&project, &["--runs", "0"]);
    assert_eq!((&report["identical"], &report["unbuilt"]), (&json!(1), &json!(1)), "{report:#}");
}

#[test]
fn a_sample_of_the_bugs_repeats_with_its_seed() {
    let project = project("");
    let sample = || audit(&project, &["--limit", "4", "--seed", "2", "--runs", "0"]);
    let report = sample();
    assert!(
        report["mutants"].as_u64().unwrap() <= 4 && report["possible"].as_u64().unwrap() > 10,
        "{report}"
    );
    assert_eq!(report, sample());
}

#[test]
fn an_audit_needs_source_that_passes() {
    let project = project("");
    project.write("wrong.c", LARGEST.replace("Largest", "Most"));
    project
        .gradeline(&["audit", "lab", "--solution", "wrong.c"])
        .assert()
        .code(2)
        .stderr(contains("fails `three`"));
    project.gradeline(&["audit", "frogger"]).assert().code(2).stderr(contains("--solution"));
}

#[test]
fn a_bug_that_only_makes_the_checker_fail_is_not_caught() {
    let yaml = "reference: a.py\ncompare: {checker: checker.py}\ncases: [{name: one, input: [4]}]";
    let project = Project::with_assignment(yaml);
    project.write("lab/a.py", "n = int(input())\nprint(n + 1)\n");
    // It cannot cope with a program that prints nothing.
    project.write("lab/checker.py", "import sys\nsys.exit(int(open(sys.argv[3]).read()) != 5)\n");
    let report = audit(&project, &["--runs", "0"]);
    assert!(report["caught"].as_u64().unwrap() >= 2, "{report:#}");
    let [silent] = survivors(&report) else { panic!("{report:#}") };
    assert_eq!(silent["kind"], "dropped-statement");
    assert!(
        silent["reference_failure"].as_str().unwrap().starts_with("in case `one`, the checker ended with")
    );
    project.gradeline(&["audit", "lab"]).assert().code(1).stdout(contains("would get no score"));
}
