//! A limit of the host is lifted if it can be. Otherwise a run that meets it is a `grader-error`, and not cached.

use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::hosts::{NOBODY, as_ordinary_user, eventually, has_user_namespaces, marked};
use crate::support::{GRADELINE, Project, assert_all_pass, check_with, outcome, verdicts};

const CHECK: [&str; 4] = ["lab", "main.c", "--jobs", "1"];
const HEADERS: &str = "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <sys/resource.h>\n\
                       #include <sys/wait.h>\n#include <unistd.h>\n";

/// Each is right, and needs more than the `ulimit` beside it gives.
const NEEDY: [(&str, &str); 6] = [
    ("-v 1000000", "char *room = malloc(2000000000); if (!room) return puts(\"no memory\"), 0; *room = 1;"),
    ("-d 1000000", "char *room = malloc(2000000000); *room = 1;"),
    ("-s 1024", "volatile char room[3000000]; for (int i = 0; i < sizeof room; i++) room[i] = 1;"),
    (
        "-s 8192",
        "if (setrlimit(RLIMIT_STACK, &(struct rlimit){64 << 20, 64 << 20})) return perror(\"stack\"), 1;",
    ),
    ("-f 4096", "FILE *file = fopen(\"x\", \"w\"); for (int i = 0; i < 6000000; i++) fputc(1, file);"),
    (
        "-f 4096",
        "signal(SIGXFSZ, SIG_IGN); static char b[6000000]; if (fwrite(b, sizeof b, 1, fopen(\"x\", \"w\")) < 1) return 0;",
    ),
];

fn project_with(work: &str) -> Project {
    let project = Project::with_assignment("cases: [{name: only, expect: done}]");
    project.write("main.c", format!("{HEADERS}int main(void) {{ {work} puts(\"done\"); }}"));
    project
}

/// Root could lift even a hard limit, so this starts gradeline as an ordinary user.
fn under_ulimit(project: &Project, options: &str) -> Command {
    let gradeline = as_ordinary_user(project);
    let mut shell = project.process("bash");
    shell.args(["-c", &format!(r#"ulimit {options} && exec "$0" "$@""#)]).arg(gradeline.get_program());
    if rustix::process::geteuid().is_root() {
        shell.uid(NOBODY).gid(NOBODY);
    }
    shell
}

#[track_caller]
fn assert_blames_the_host(result: &Value, words: &str) {
    let (verdict, explanation) = outcome(result, 0);
    assert!(verdict == "grader-error" && explanation.contains(words), "{words}: {result:#}");
}

#[test]
fn a_hard_limit_that_a_program_meets_is_a_grader_error_and_a_soft_one_is_lifted() {
    for (limit, work) in NEEDY {
        let project = project_with(work);
        let flag = format!("`ulimit {}`", &limit[..2]);
        assert_blames_the_host(&check_with(under_ulimit(&project, limit), &CHECK), &flag);
        // With the same cache.
        assert_all_pass(&check_with(under_ulimit(&project, &format!("-S {limit}")), &CHECK));
    }
}

#[test]
fn a_wrong_program_that_meets_no_limit_of_the_host_still_fails() {
    let limits = "-v 4000000 -s 8192 -f 400000";
    for (work, verdict) in [("return puts(\"wrong\"), 0;", "wrong"), ("*(volatile int *)0 = 1;", "crash")] {
        let project = project_with(work);
        assert_eq!(verdicts(&check_with(under_ulimit(&project, limits), &CHECK)), [verdict]);
    }
}

#[test]
fn doctor_names_the_limits_that_it_cannot_lift() {
    let project = Project::new();
    let mut doctor = under_ulimit(&project, "-s 4096 -f 400000 && ulimit -S -d 4000000");
    let report = String::from_utf8(doctor.arg("doctor").output().unwrap().stdout).unwrap();
    assert!(report.contains("4 MiB of stack (`ulimit -s`)") && report.contains("`ulimit -f`"), "{report}");
    assert!(!report.contains("`ulimit -d`"), "{report}");
}

#[test]
fn a_fork_that_the_users_process_limit_refuses_is_a_grader_error() {
    if !rustix::process::geteuid().is_root() {
        return eprintln!("skipped: this needs a user who has no other processes");
    }
    let forks =
        "for (int i = 0; i < 30; i++) { int child = fork(); if (child < 0) return 0; if (!child) _exit(0); }";
    let project = project_with(forks);
    assert!(project.process("cp").args([GRADELINE, "copy"]).status().unwrap().success());
    assert!(
        project.process("chmod").args(["-R", "a+rwX", "."]).arg(project.cache()).status().unwrap().success()
    );
    let limited = |most: u32| {
        let mut command = project.process("prlimit");
        command.args([&format!("--nproc={most}"), "./copy"]).uid(59_999).gid(59_999);
        check_with(command, &CHECK)
    };
    assert_blames_the_host(&limited(20), "`ulimit -u`");
    assert_all_pass(&limited(200));
}

/// With `TMPDIR` on a disk of its own, mounted with these options.
fn on_disk(project: &Project, options: &str) -> Command {
    std::fs::create_dir_all(project.path("disk")).unwrap();
    let mut command = project.process("unshare");
    let script = format!(r#"mount -t tmpfs -o {options} none disk && TMPDIR=$PWD/disk exec "$0" "$@""#);
    command.args(["--map-root-user", "--mount", "sh", "-c", &script, GRADELINE]);
    command
}

#[test]
fn a_small_temporary_folder_is_a_grader_error_and_a_noexec_one_is_passed_over() {
    if !has_user_namespaces() {
        return eprintln!("skipped: this needs user namespaces, to mount a disk");
    }
    let fills = "static char b[1 << 20]; FILE *file = tmpfile(); \
                 for (int i = 0; i < 40; i++) if (fwrite(b, sizeof b, 1, file) < 1) return 0;";
    let project = project_with(fills);
    assert_blames_the_host(&check_with(on_disk(&project, "size=30m"), &CHECK), "nearly full");
    assert_all_pass(&check_with(on_disk(&project, "noexec"), &CHECK));
    for (options, words) in [("size=30m", "of free space in"), ("noexec", "is mounted `noexec`")] {
        let report = on_disk(&project, options).arg("doctor").output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&report).contains(words), "{}", String::from_utf8_lossy(&report));
    }
}

#[test]
fn a_kill_from_outside_is_a_grader_error_but_a_programs_own_is_a_crash() {
    for signal in [Signal::KILL, Signal::TERM] {
        let project = project_with("pause();");
        let marker = project.path("marker").display().to_string();
        let case = format!("{{name: only, args: [{marker}], expect: done, limits: {{wall: 100s}}}}");
        project.write("lab/assignment.yaml", format!("cases: [{case}]"));
        std::thread::scope(|scope| {
            let result = scope.spawn(|| project.check(&CHECK));
            eventually("the program has started", || marked(&marker).len() == 1);
            kill_process(Pid::from_raw(marked(&marker)[0]).unwrap(), signal).unwrap();
            assert_blames_the_host(&result.join().unwrap(), "from outside");
        });
        let project = project_with(&format!("raise({});", signal.as_raw()));
        assert_eq!(verdicts(&project.check(&CHECK)), ["crash"]);
    }
}
