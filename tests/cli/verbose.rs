//! The log that `--verbose` writes.

use crate::support::Project;

#[test]
fn the_log_names_the_submission_and_the_case_and_keeps_students_text_inert() {
    let project = Project::with_assignment("cases: [{name: greets, input: [x], expect: hi}]");
    let name = "a\x1b[2J\n::error::##[error]b.py";
    project.write(name, r"print('\x1b[2J\n::error::##[error]' + input())");
    let [quiet, verbose] = [&[][..], &["--verbose"]]
        .map(|flag| project.gradeline(&["check", "lab", name, "--no-cache"]).args(flag).output().unwrap());
    assert_eq!((quiet.stdout, quiet.stderr), (verbose.stdout, Vec::new()));

    let log = String::from_utf8(verbose.stderr).unwrap();
    let judged = log.lines().find(|line| line.contains("judged")).unwrap();
    for part in ["submission{id=\"a", "case{name=\"greets\"}", "verdict=\"wrong\""] {
        assert!(judged.contains(part), "{judged}");
    }
    assert!(!log.contains('\x1b') && !log.contains("##["), "{log}");
    assert!(log.lines().all(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit())), "{log}");
}
