//! What a pack holds, and that it grades as the assignment does.

use std::fs;

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::course::{self, SOLUTION};
use crate::support::{Project, repository, verdicts};

fn pack(project: &Project, options: &[&str]) -> Assert {
    project.gradeline(&["pack", "lab", "--for", "students", "--out", "pack"]).args(options).assert()
}

/// The pack's files that hold `text`, apart from gradeline itself.
fn holding(project: &Project, text: &str) -> Vec<String> {
    let holds = |bytes: &[u8]| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    let files = course::files(project, "pack").into_iter().filter(|(name, _)| name != "gradeline");
    files.filter(|(name, bytes)| name.contains(text) || holds(bytes)).map(|(name, _)| name).collect()
}

const NOWHERE: [&str; 0] = [];

#[test]
fn a_students_pack_checks_the_public_cases_and_gives_nothing_else_away() {
    let project = course::project();
    let graded = project.check(&["lab", "class/bo"]);
    pack(&project, &[]).success().stderr(contains("hidden cases left out: 1"));
    fs::remove_dir_all(project.path("lab")).unwrap();
    for secret in ["unseen", "987654", "SOURCE-OF-THE-SOLUTION", "scanf", "a remark on the side"] {
        assert_eq!(holding(&project, secret), NOWHERE, "{secret}");
    }
    let checked = project.check(&["pack", "class/bo"]);
    assert_eq!(checked["cases"][1]["turn"], 1);
    for field in ["name", "verdict", "score", "max_score", "turn", "explanation"] {
        assert_eq!(
            [0, 1].map(|at| &checked["cases"][at][field]),
            [0, 1].map(|at| &graded["cases"][at][field])
        );
    }
    assert_eq!(checked["max_score"], 15.0);

    project.write("pack/mine.c", course::right());
    let mut own = assert_cmd::Command::from(project.process("pack/gradeline"));
    own.args(["check", "pack", "pack"]).assert().success();
    project.gradeline(&["play", "pack"]).assert().code(2).stderr(contains("--with-reference"));
}

#[test]
fn a_pack_keeps_data_provided_files_checkers_and_checks_to_the_byte() {
    let project = Project::with_assignment(
        r#"reference: solution.c
submit: [copy.c]
provide: [../shared/given.h]
flags: {c: [-DFLAG]}
files: {data.bin: {path: data.bin}}
checks:
  - {name: no goto, forbid: goto, deduct: 10%, languages: c}
  - {name: style, manual: true, points: 1}
groups: {bonus: {extra_credit: true, all_or_nothing: true}}
cases:
  - {name: bytes, stdin: {path: data.bin}, outputs: [copy.bin], compare: exact}
  - {name: "stated: no", stdin: "a\r\n", expect: "a\r\n", outputs: {copy.bin: {path: data.bin}}, compare: exact}
  - {name: checked, stdin: "no\n", compare: {checker: checker.py}, group: bonus}
"#,
    );
    let copy = r#"#include "given.h"
int main(void) {
    FILE *in = fopen("data.bin", "r"), *out = fopen("copy.bin", "w");
    for (int c; (c = getc(in)) != EOF;) putc(c, out);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    goto end;
end:
    return 0;
}"#;
    project.write("lab/solution.c", copy).write("copy.c", copy).write("lab/data.bin", b"\0\xff\r\n");
    project.write("shared/given.h", "#ifdef FLAG\n#include <stdio.h>\n#endif\n");
    project.write("lab/checker.py", "print('the checker ran')\nraise SystemExit(1)\n");
    let told = ["can read the checker checker.py", "can read the provided given.h", "marked by hand: style"]
        .map(contains);
    pack(&project, &[]).success().stderr(told[0].clone().and(told[1].clone()).and(told[2].clone()));
    fs::remove_dir_all(project.path("shared")).unwrap();
    fs::remove_dir_all(project.path("lab")).unwrap();

    let checked = project.check(&["pack", "copy.c"]);
    assert_eq!(verdicts(&checked), ["pass", "pass", "wrong"]);
    assert!(checked["cases"][2].to_string().contains("the checker ran"));
    assert_eq!((&checked["score"], &checked["max_score"]), (&1.8.into(), &2.0.into()));
    project.write("copy.c", copy.replace("putc(c, out)", "putc(c & 127, out)"));
    assert_eq!(verdicts(&project.check(&["pack", "copy.c"]))[..2], ["wrong"; 2]);
}

#[test]
fn cases_that_need_the_reference_come_only_with_it() {
    let project = Project::with_assignment(
        "reference: solution.c\ncases:\n  - {name: title, args: [x]}\n  - {name: roll, chance: {seeds: 50}}\n",
    );
    let dice = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n/* SOURCE-OF-THE-SOLUTION */\n\
        int main(int count, char **words) { srand(time(0)); if (count > 1) puts(\"Dice\"); else printf(\"%d\\n\", 1 + rand() % 2); }";
    project.write("lab/solution.c", dice).write("mine.c", dice.replace("1 + rand()", "2 - rand()"));

    pack(&project, &[])
        .success()
        .stderr(contains("they need the reference, which --with-reference adds: roll"));
    assert_eq!(verdicts(&project.check(&["pack", "mine.c"])), ["pass"]);

    pack(&project, &["--with-reference"]).success();
    fs::remove_dir_all(project.path("lab")).unwrap();
    assert_eq!(holding(&project, "SOURCE-OF-THE-SOLUTION"), NOWHERE);
    assert_eq!(verdicts(&project.check(&["pack", "mine.c"])), ["pass", "pass"]);
    project.write("mine.c", dice.replace("1 + rand()", "7 + rand()"));
    assert_eq!(verdicts(&project.check(&["pack", "mine.c"])), ["pass", "wrong"]);
    project.gradeline(&["play", "pack", "x"]).assert().success().stdout("Dice\n");
}

#[test]
fn a_java_reference_is_packed_as_classes() {
    let project = Project::with_assignment("reference: solution\ncases: [{name: greets}]\n");
    let source = "package lab; /* SOURCE-OF-THE-SOLUTION */\n\
        public class Hello { public static void main(String[] args) { System.out.println(\"hi\"); } }";
    project.write("lab/solution/Hello.java", source).write("lab/solution/notes.md", "SOURCE-OF-THE-SOLUTION");
    pack(&project, &["--with-reference"]).success();
    assert_eq!(holding(&project, "SOURCE-OF-THE-SOLUTION"), NOWHERE);
    project.gradeline(&["play", "pack"]).assert().success().stdout("hi\n");
}

#[test]
fn a_reference_that_cannot_go_without_its_source_is_refused() {
    let project = Project::with_assignment("reference: solution.py\ncases: [{name: greets}]\n");
    project.write("lab/solution.py", "print('hi')\n");
    pack(&project, &["--with-reference"]).code(2).stderr(contains("is its own source"));

    project.write(
        "lab/assignment.yaml",
        "reference: solution.py\ncases: [{name: greets, compare: {checker: solution.py}}]\n",
    );
    pack(&project, &[]).code(2).stderr(contains("their checker holds the reference's source: greets"));

    project
        .write("lab/assignment.yaml", "reference: solution\ncases: [{name: reads}]\n")
        .write("lab/solution/words.txt", "");
    project.write(
        "lab/solution/main.c",
        "#include <stdio.h>\nint main(void) { puts(fopen(\"words.txt\", \"r\") ? \"yes\" : \"no\"); }",
    );
    pack(&project, &["--with-reference"]).code(2).stderr(contains("behaves differently in case `reads`"));
    assert!(!project.path("pack").exists());
}

#[test]
fn a_bundled_games_pack_has_every_public_case_with_its_chance_and_players() {
    let project = Project::new();
    let sample = repository("cases/hangman/samples/right-c").display().to_string();
    project.gradeline(&["pack", "hangman", "--for", "students", "--out", "pack"]).assert().success();
    let [whole, packed] = ["hangman", "pack"].map(|assignment| project.check(&[assignment, &sample]));
    let public = whole["cases"].as_array().unwrap().iter().filter(|case| case["hidden"] != true);
    assert_eq!(packed["cases"], serde_json::Value::from_iter(public.cloned()));
    assert!(project.read("pack/HANDOUT.md").contains("Hangman"));
}

#[test]
fn packing_again_replaces_the_earlier_pack_and_nothing_else() {
    let project = course::project();
    project.write("pack/starter.c", "mine");
    pack(&project, &[]).success();
    assert_ne!(holding(&project, "negative"), NOWHERE);
    project.write("lab/assignment.yaml", course::ASSIGNMENT.replace("points: 2", "hidden: true"));
    pack(&project, &[]).success();
    assert_eq!(holding(&project, "negative"), NOWHERE);
    assert_eq!(project.read("pack/starter.c"), "mine");

    let onto_itself = ["pack", "lab", "--for", "students", "--out", "lab"];
    project.gradeline(&onto_itself).assert().code(2).stderr(contains("did not write lab/assignment.yaml"));
    assert_eq!(project.read("lab/solution.c"), SOLUTION);
}

/// Packs that are in students' hands must keep working, so this text never changes.
#[test]
fn a_recording_of_format_1_is_read() {
    let project = Project::with_assignment("recorded: recorded.json\ncases: [{name: one, input: [1]}]\n");
    let mut recording = json!({"format": 1, "cases": {"one": {"form": "lines", "exit": 0, "cpu_ms": 1, "turns": [
        {"output": "Number? "}, {"input": {"line": "1"}, "output": "Twice is 2\nNumber? "}, {"input": "end", "output": []}]}}});
    project.write("lab/recorded.json", recording.to_string()).write("right.c", course::right());
    project.write("wrong.c", course::right().replace("n + n", "n"));
    assert_eq!(verdicts(&project.check(&["lab", "right.c"])), ["pass"]);
    assert_eq!(project.check(&["lab", "wrong.c"])["cases"][0]["turn"], 1);

    project.write("lab/assignment.yaml", "recorded: recorded.json\ncases: [{name: one, input: [2]}]\n");
    project
        .gradeline(&["check", "lab", "right.c"])
        .assert()
        .code(2)
        .stderr(contains("no recorded run of case `one`"));
    recording["format"] = 2.into();
    project.write("lab/recorded.json", recording.to_string());
    project.gradeline(&["check", "lab", "right.c"]).assert().code(2).stderr(contains("is in format 2"));
}

#[test]
fn a_public_pack_lists_the_cases_files_and_warns_of_one_meant_for_a_hidden_case() {
    let yaml = "reference: solution.c\nfiles: {open.txt: {text: a}, key.txt: {text: b}}\ncases:\n\
        - {name: seen, args: [open.txt, monkey.txt]}\n\
        - {name: unseen, hidden: true, args: [open.txt, own.txt], input: [load key.txt], files: {own.txt: {text: c}}}";
    let project = Project::with_assignment(yaml);
    project.write("lab/solution.c", SOLUTION);
    pack(&project, &[])
        .success()
        .stderr(contains("students can read the cases' files key.txt, open.txt\n"))
        .stderr(contains("only hidden cases name key.txt").and(contains("warning").count(1)));
}

fn pack_for(project: &Project, audience: &str, out: &str) -> Assert {
    // Carrying a debug build would only take time.
    project
        .gradeline(&["pack", "lab", "--for", audience, "--out", out, "--install-from", "repository"])
        .assert()
}

#[test]
fn packing_again_keeps_added_files_and_edits_and_names_what_it_removes() {
    let project = course::project();
    pack_for(&project, "slurm", "pack").success();
    let edited = project.read("pack/grade.sbatch").replace("2G", "8G");
    project.write("pack/grade.sbatch", &edited).write("pack/assignment/cases/mine.yaml", "mine");
    project.write("lab/assignment.yaml", course::ASSIGNMENT.replace("small", "little"));
    pack_for(&project, "slurm", "pack")
        .success()
        .stderr(contains("kept your changes to grade.sbatch"))
        .stderr(contains("removed from the earlier pack: assignment/cases/1-small.yaml\n"));
    assert_eq!(project.read("pack/grade.sbatch"), edited);
    assert_eq!(project.read("pack/assignment/cases/mine.yaml"), "mine");

    let before = course::files(&project, "pack");
    pack_for(&project, "students", "pack").code(2).stderr(contains("pack/grade.sbatch has changed since"));
    assert_eq!(course::files(&project, "pack"), before);
}

#[test]
fn one_repository_can_hold_the_packs_for_github_and_gitlab() {
    let project = course::project();
    let pipelines = || {
        ["pack/.github/workflows/gradeline.yml", "pack/.gitlab-ci.yml"]
            .map(|name| project.path(name).exists())
    };
    pack_for(&project, "github", "pack").success();
    for host in ["gitlab", "github"] {
        pack_for(&project, host, "pack").success();
        assert_eq!(pipelines(), [true; 2]);
    }
    pack_for(&project, "students", "pack").success();
    assert_eq!(pipelines(), [false; 2]);
}

#[test]
fn a_damaged_receipt_lets_a_pack_replace_nothing() {
    let project = course::project();
    project.write("pack/.gradeline-pack", "assignment.yaml\ncases\n").write("pack/assignment.yaml", "mine");
    pack_for(&project, "students", "pack").code(2).stderr(contains("did not write pack/assignment.yaml"));
    assert_eq!(project.read("pack/assignment.yaml"), "mine");
}

#[test]
fn a_zip_replaces_only_an_earlier_packs_zip() {
    let project = course::project();
    let download = course::zip(&[("ada.c", b"work")]);
    project.write("submissions.zip", &download);
    for (audience, assignment) in [("gradescope", "assignment"), ("students", "students")] {
        pack_for(&project, audience, "submissions.zip")
            .code(2)
            .stderr(contains("did not write submissions.zip"));
        assert_eq!(fs::read(project.path("submissions.zip")).unwrap(), download);

        let name = format!("{audience}.zip");
        (0..2).for_each(|_| _ = pack_for(&project, audience, &name).success());
        let open = || fs::File::options().read(true).write(true).open(project.path(&name)).unwrap();
        zip::ZipArchive::new(open()).unwrap().extract(project.path("unpacked")).unwrap();
        assert_eq!(verdicts(&project.check(&[&format!("unpacked/{assignment}"), "class/ada.c"]))[0], "pass");

        let mut added = zip::ZipWriter::new_append(open()).unwrap();
        added.start_file("mine.txt", zip::write::SimpleFileOptions::default()).unwrap();
        added.finish().unwrap();
        pack_for(&project, audience, &name).code(2).stderr(contains("has changed since"));
    }
}

#[test]
fn a_packed_or_copied_adventure_can_be_played() {
    let project = Project::new();
    project.gradeline(&["new", "lab", "--from", "adventure"]).assert().success();
    pack_for(&project, "students", "pack").success();
    for assignment in ["lab", "pack"] {
        let played = project.gradeline(&["play", assignment]).write_stdin("quit\n").assert();
        played.success().stdout(contains("This is a valid map.\nYou are on a shingle beach."));
    }
}

#[test]
fn no_handout_points_at_the_samples_which_packs_lack() {
    for game in fs::read_dir(repository("cases")).unwrap() {
        let handout = fs::read_to_string(game.unwrap().path().join("README.md")).unwrap();
        assert!(!handout.contains("samples/"), "{handout}");
    }
}
