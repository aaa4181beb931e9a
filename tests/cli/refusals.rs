//! What the sandbox refuses is said, and the assignment can allow more.

use predicates::prelude::*;
use predicates::str::contains;

use crate::hosts::lacking;
use crate::support::{GRADELINE, Project, assert_all_pass, check_with, outcome};

/// Every system has it, and no run may read it.
const CLOSED: &str = "/etc/profile";

#[test]
fn a_failure_after_a_refusal_is_told_as_that_to_the_student_and_the_instructor() {
    let project = Project::with_assignment("cases: [{name: only, expect: answer}]");
    let reads = format!("#include <stdio.h>\nint main(void) {{ putchar(fgetc(fopen({CLOSED:?}, \"r\"))); }}");
    project.write("class/ada.c", reads).write("class/bo.py", "import os\nos.kill(os.getppid(), 0)");
    project
        .write("class/cy.py", format!("import os\ntry: open({CLOSED:?})\nexcept OSError: print('answer')"));
    project.write("class/di.py", "open('no-such-file')");
    project.write(
        "class/ed/Main.java",
        "class Main { public static void main(String[] args) throws Exception {
        java.nio.file.Files.write(java.nio.file.Files.createTempFile(\"a\", null), new byte[1]); } }",
    );
    let summary = project.gradeline(&["grade", "lab", "class", "--out", "out"]).assert().success();
    let refusal = format!("the sandbox did not let the program use `{CLOSED}`");
    summary.stdout(
        contains(format!("ada: {refusal}")).and(contains("bo: the sandbox did not let the program signal")),
    );

    let class = project.json("out/results.json")["submissions"].clone();
    let causes = [0, 1, 2, 3, 4].map(|student| class[student]["cases"][0]["cause"].as_str());
    assert_eq!(causes, [Some("refused"), Some("refused"), None, Some("crash"), Some("no-output")]);
    assert!(class[0]["cases"][0].get("location").is_none());
    assert!(project.read("out/report/index.html").contains("A refusal by the sandbox"));
    project
        .gradeline(&["check", "lab", "class/ada.c"])
        .assert()
        .code(1)
        .stdout(contains("did not let the program"));
}

#[test]
fn a_file_in_the_real_tmp_is_told_apart_from_one_that_does_not_exist() {
    let project = Project::with_assignment("cases: [{name: only, expect: answer}]");
    let real = tempfile::NamedTempFile::new_in("/tmp").unwrap();
    for (path, cause) in
        [(real.path().to_owned(), "refused"), (real.path().with_extension("absent"), "crash")]
    {
        let result = project.write("main.py", format!("open({path:?})")).check(&["lab", "main.py"]);
        assert_eq!(result["cases"][0]["cause"], cause);
    }
}

#[test]
fn a_host_that_cannot_give_a_run_its_own_network_says_so() {
    let project = Project::with_assignment("cases: [{name: only, expect: bound}]");
    project.write("main.py", "import socket\nsocket.socket().bind(('127.0.0.1', 0))\nprint('bound')");
    let result = check_with(lacking(&project, "namespaces"), &["lab", "main.py"]);
    assert!(outcome(&result, 0).1.contains("use an Internet socket on this machine"), "{result:#}");
}

#[test]
fn a_refusal_that_the_reference_meets_too_is_told_to_the_instructor_alone() {
    let project = Project::with_assignment("reference: main.py\ncases: [{name: only, input: []}]");
    let prints = |text| format!("try: open({CLOSED:?})\nexcept OSError: print('{text}')");
    project.write("lab/main.py", prints("cannot open it")).write("class/ada.py", prints("fine"));
    assert_ne!(project.grade(&[])[0]["cases"][0]["cause"], "refused");
    assert!(
        project.json("out/results.json")["notices"].to_string().contains("for the reference in case `only`")
    );
}

#[test]
fn the_assignment_can_open_more_folders_to_builds_and_runs_and_its_pack_does_too() {
    let project = Project::new();
    project.write("home/course/answer.h", "#define ANSWER 42\n").write("home/course/word", "read");
    let course = project.path("home/course").display().to_string();
    project.write(
        "main.c",
        format!(
            "#include <stdio.h>\n#include <answer.h>\nint main(void) {{ printf(\"%d %c %d\", ANSWER,
                fgetc(fopen(\"{course}/word\", \"r\")), fopen(\"{course}/word\", \"a\") != NULL); }}"
        ),
    );
    let check = |assignment| {
        let mut gradeline = project.process(GRADELINE);
        gradeline.env("HOME", project.path("home"));
        check_with(gradeline, &[assignment, "main.c"])
    };
    let rest = format!("env: {{CPATH: {course}}}\ncases: [{{name: only, expect: 42 r 0}}]");
    project.write("lab/assignment.yaml", &rest);
    assert_eq!(outcome(&check("lab"), 0).0, "build-failed");
    project.write("lab/assignment.yaml", format!("sandbox: {{read: [~/course, /no/such/folder]}}\n{rest}"));
    assert_all_pass(&check("lab"));
    project.gradeline(&["pack", "lab", "--for", "students", "--out", "pack"]).assert().success();
    assert_all_pass(&check("pack"));
}
