//! Each limit stops a program that passes it, and spares the same program under a higher one.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use predicates::str::contains;

use crate::hosts::{as_ordinary_user, compile};
use crate::support::{Project, assert_all_pass, check_with, outcome, verdicts};

/// The greedy program's arguments, a limit that it passes, one that it does not, and what it is told.
const EXCESSES: &[(&str, &str, &str, &str, &str)] = &[
    ("cpu, 300", "cpu: 100ms", "cpu: 5s", "timeout", "more than 0.1 s of CPU time"),
    ("cpu-in-children, 6", "cpu: 150ms", "cpu: 5s", "timeout", "more than 0.15 s of CPU time"),
    ("cpu-unwaited, 8", "cpu: 150ms", "cpu: 5s", "timeout", "more than 0.15 s of CPU time"),
    ("memory-after-main, 9", "memory: 4MiB", "memory: 64MiB", "memory-limit", "more than 4 MiB of memory"),
    ("wall, 2000", "wall: 100ms", "wall: 20s", "timeout", "had not finished after 0.1 s"),
    ("memory, 100", "memory: 64MiB", "memory: 128MiB", "memory-limit", "more than 64 MiB of memory"),
    ("memory, 6", "memory: 4MiB", "memory: 12MiB", "memory-limit", "more than 4 MiB of memory"),
    (
        "memory-in-children, 4",
        "memory: 24MiB",
        "memory: 128MiB",
        "memory-limit",
        "more than 24 MiB of memory",
    ),
    ("output, 20", "output: 16KiB", "output: 32KiB", "output-limit", "printed more than 16 KiB"),
    ("file, 3", "disk: 2MiB", "disk: 4MiB", "output-limit", "wrote more than 2 MiB to files"),
    ("files, 3", "disk: 2MiB", "disk: 4MiB", "output-limit", "wrote more than 2 MiB to files"),
    ("unnamed-files, 3", "disk: 2MiB", "disk: 4MiB", "output-limit", "wrote more than 2 MiB to files"),
    ("processes, 8", "processes: 8", "processes: 9", "crash", "more than 8 processes"),
    ("threads, 300", "processes: 1", "processes: 32", "crash", "more than 256 threads"),
];

fn greedy_project(cases: impl Iterator<Item = (&'static str, &'static str)>) -> Project {
    let case =
        |(args, limit)| format!("- {{name: '{args}', args: [{args}], limits: {{{limit}}}, expect: done}}\n");
    let project = Project::with_assignment(&format!(
        "compare: {{match: contains}}\ncases:\n{}",
        cases.map(case).collect::<String>()
    ));
    compile(&project, "greedy");
    project
}

#[test]
fn each_limit_has_its_own_verdict_and_message() {
    let project = greedy_project(EXCESSES.iter().map(|excess| (excess.0, excess.1)));
    for result in
        [project.check(&["lab", "greedy"]), check_with(as_ordinary_user(&project), &["lab", "greedy"])]
    {
        for (index, &(args, _, _, verdict, message)) in EXCESSES.iter().enumerate() {
            let (given, explanation) = outcome(&result, index);
            assert!(given == verdict && explanation.contains(message), "{args}: {given}: {explanation}");
        }
    }
}

/// It samples, so it is sure to see only an excess that lasts, or that shows in the totals at the end.
#[test]
fn the_portable_runner_holds_a_program_to_them_too() {
    let is_sure = |args| {
        ["cpu, 300", "cpu-in-children, 6", "memory, 100", "output, 20", "file, 3", "files, 3"].contains(args)
    };
    let excesses = Vec::from_iter(EXCESSES.iter().filter(|excess| is_sure(&excess.0)));
    let project = greedy_project(excesses.iter().map(|excess| (excess.0, excess.1)));
    let result = project.check(&["lab", "greedy", "--runner", "portable"]);
    for (index, &&(args, _, _, verdict, message)) in excesses.iter().enumerate() {
        let (given, explanation) = outcome(&result, index);
        assert!(given == verdict && explanation.contains(message), "{args}: {given}: {explanation}");
    }
}

#[test]
pub fn the_same_programs_pass_under_higher_limits_even_all_at_once() {
    let project = greedy_project(EXCESSES.iter().map(|excess| (excess.0, excess.2)));
    assert_all_pass(&project.check(&["lab", "greedy", "--jobs", "12"]));
}

#[test]
fn deep_and_shut_folders_are_removed() {
    let project = greedy_project([("folders, 3000", "cpu: 20s")].into_iter());
    fs::create_dir(project.path("temporary")).unwrap();
    let mut gradeline = as_ordinary_user(&project);
    gradeline.env("TMPDIR", project.path("temporary"));
    assert_eq!(verdicts(&check_with(gradeline, &["lab", "greedy"])), ["output-limit"]);
    assert_eq!(fs::read_dir(project.path("temporary")).unwrap().count(), 0);
}

#[test]
pub fn a_reference_that_fails_stops_the_run() {
    let project = Project::new();
    project.write("class/ada.c", "int main(){}");
    for (file, source, message) in [
        ("a.c", "int main(){ oops }", "does not build"),
        (
            "a.c",
            "int main(){ return *(volatile int *)0; }",
            "in case `only`, the reference was ended by SIGSEGV",
        ),
        ("a.c", "int main(){ for(;;); }", "the reference used more than 0.2 s of CPU time"),
        ("a.py", "print(1 / 0)", "ZeroDivisionError"),
    ] {
        let limits = if source.contains("for") { "limits: {cpu: 200ms}" } else { "" };
        project.write(
            "lab/assignment.yaml",
            format!("reference: {file}\n{limits}\ncases: [{{name: only, input: [1]}}]"),
        );
        project.write(&format!("lab/{file}"), source);
        project
            .gradeline(&["grade", "lab", "class", "--out", "out"])
            .assert()
            .code(2)
            .stderr(contains(message));
        assert!(!project.path("out/results.json").exists());
    }
}

/// A stall of the host is played by a program that spins in its first runs, which it counts in a file.
#[test]
fn a_time_out_is_forgiven_only_if_a_repeat_shows_that_a_stall_explains_it() {
    let graded = |limit: &str, stalls: usize| {
        let case = |name| format!("- {{name: {name}, args: [{name}], expect: done}}\n");
        let cases = ["a", "b", "c"].map(case).concat();
        let project = Project::with_assignment(&format!("limits: {{cpu: {limit}}}\ncases:\n{cases}"));
        let log = project.path("runs");
        let program = format!(
            r#"#include <stdio.h>
            int main(void) {{ FILE *log = fopen({log:?}, "a"); fputc('.', log), fflush(log);
                while (ftell(log) <= {stalls}); puts("done"); }}"#
        );
        let args = ["lab", "main.c", "--sandbox", "off", "--no-lines", "--jobs", "1"];
        let result = project.write("main.c", program).check(&args);
        (verdicts(&result).join(" "), fs::read(log).unwrap().len())
    };
    assert_eq!(graded("200ms", 1), ("pass pass pass".into(), 4));
    assert_eq!(graded("1s", 1), ("timeout pass pass".into(), 4), "no stall is so long");
    assert_eq!(graded("200ms", 99), ("timeout timeout timeout".into(), 4));
}

#[test]
fn verdicts_do_not_depend_on_load() {
    let project = Project::with_assignment(
        "limits: {cpu: 100ms, wall: 300ms}\nreference: solution.c\ncompare: {turns: strict}\n\
         cases: [{name: typed, input: [1, 2, 3, 4, 5, 6]}]",
    );
    let program = |step: &str| {
        format!(
            "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n\
             int main(){{ int n; while (printf(\"? \"), scanf(\"%d\", &n) == 1) {{ {step}; printf(\"%d\\n\", n); }} }}"
        )
    };
    project.write("lab/solution.c", program(""));
    fs::create_dir(project.path("class")).unwrap();
    let class = [
        ("blocks", "pause()", "timeout"),
        (
            "floods",
            "for (;;) puts(\"again and again and again and again and again and again\")",
            "output-limit",
        ),
        ("right", "", "pass"),
        ("sleeps", "sleep(1)", "pass"),
        ("spins", "for (;;)", "timeout"),
        ("thinks", "while (clock() < n * 4000)", "pass"),
        ("wrong", "n += n == 4", "wrong"),
    ];
    for (name, step, _) in class {
        project.write("step.c", program(step));
        assert!(
            project
                .process("gcc")
                .args(["step.c", "-o", &format!("class/{name}")])
                .status()
                .unwrap()
                .success()
        );
    }
    let grade = |jobs| {
        let results = project.grade(&["--no-cache", "--jobs", jobs]);
        results.iter().map(|result| verdicts(result)[0].to_owned()).collect::<Vec<_>>()
    };
    let alone = grade("1");
    assert_eq!(alone, class.map(|(_, _, verdict)| verdict));

    let finished = AtomicBool::new(false);
    let loaded = std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !finished.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let loaded = scope.spawn(|| (0..20).map(|_| grade("16")).collect::<Vec<_>>()).join();
        finished.store(true, Ordering::Relaxed);
        loaded
    });
    assert_eq!(loaded.unwrap(), vec![alone; 20]);
}
