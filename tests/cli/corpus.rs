//! Small programs that must print the same under gradeline as on a bare terminal.
//!
//! Each file in `tests/corpus` holds one language's programs, and a new language needs only a new file. It
//! starts with `file:`, `build:` if there is a build, and `run:`, which say how a person would run one. After a
//! blank line comes text that goes before every program. Each program follows a line `=== its name`, and is
//! typed the same [`INPUT`].

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;
use rustix::pty::OpenptFlags;
use rustix::termios::{self, LocalModes, OptionalActions, Winsize};
use serde_json::json;

use crate::hosts::{eventually, has_user_namespaces, lacking};
use crate::support::{GRADELINE, Project, check_with, repository, verdicts};

const INPUT: [&str; 3] = ["3", "4", "five six"];

struct Program {
    name: String,
    file: String,
    build: Option<String>,
    run: String,
    source: String,
    by_hand: OnceLock<(String, i32)>,
}

static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(programs);

fn programs() -> Vec<Program> {
    let mut programs = Vec::new();
    for entry in fs::read_dir(repository("tests/corpus")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let (settings, rest) = text.split_once("\n\n").unwrap();
        let setting = |key| settings.lines().find_map(|line| line.strip_prefix(key)).map(String::from);
        let rest = format!("\n{rest}");
        let mut parts = rest.split("\n=== ");
        let prelude = parts.next().unwrap().trim_start();
        programs.extend(parts.map(|part| part.split_once('\n').unwrap()).map(|(name, source)| Program {
            name: name.into(),
            file: setting("file: ").unwrap(),
            build: setting("build: "),
            run: setting("run: ").unwrap(),
            source: format!("{prelude}\n{source}\n"),
            by_hand: OnceLock::new(),
        }));
    }
    programs
}

/// What the program prints and its exit status, as a job of a shell on a terminal with all the input typed ahead.
fn by_hand(project: &Project, program: &Program) -> (String, i32) {
    project.write(&format!("hand/{}", program.file), &program.source);
    let in_folder = |name| {
        let mut command = project.process(name);
        command
            .current_dir(project.path("hand"))
            .env("LANG", "C.UTF-8")
            .env("TZ", "UTC0")
            .env("TERM", "dumb");
        for name in ["LC_ALL", "http_proxy", "HTTP_PROXY", "JAVA_TOOL_OPTIONS", "PYTHONUNBUFFERED"] {
            command.env_remove(name);
        }
        command
    };
    if let Some(build) = &program.build {
        assert!(in_folder("sh").args(["-c", build]).status().unwrap().success(), "{}", program.name);
    }

    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut keyboard = File::from(rustix::pty::openpt(flags).unwrap());
    rustix::pty::unlockpt(&keyboard).unwrap();
    let terminal = File::from(rustix::pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap());
    let mut modes = termios::tcgetattr(&terminal).unwrap();
    modes.local_modes -= LocalModes::ECHO;
    termios::tcsetattr(&terminal, OptionalActions::Now, &modes).unwrap();
    termios::tcsetwinsize(&terminal, Winsize { ws_row: 30, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    write!(keyboard, "{}\n\x04\x04\x04", INPUT.join("\n")).unwrap();

    // The shell stays, as a person's would, until the program's children have ended too.
    // It closes what the tests inherited from whatever started them.
    let start = "exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-; ulimit -S -s 8192";
    let script = format!("{start}; {}; echo $? >../status; exec sleep 600", program.run);
    let mut shell = in_folder("setsid");
    shell.args(["--ctty", "sh", "-mc", &script]);
    shell.stdin(terminal.try_clone().unwrap()).stdout(terminal.try_clone().unwrap()).stderr(terminal);
    let mut session = shell.spawn().unwrap();
    drop(shell);
    let screen = std::thread::spawn(move || {
        let mut shown = Vec::new();
        // Reading fails once nobody has the terminal open.
        let _ = keyboard.read_to_end(&mut shown);
        String::from_utf8(shown).unwrap().replace("\r\n", "\n")
    });
    let status = || fs::read_to_string(project.path("status")).ok()?.trim().parse().ok();
    eventually(&program.name, || status().is_some() && living_in_session(session.id()) == 1);
    session.kill().and_then(|()| session.wait()).unwrap();
    (screen.join().unwrap(), status().unwrap())
}

fn living_in_session(session: u32) -> usize {
    let stats = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|entry| fs::read_to_string(entry.path().join("stat")));
    let is_member = |stat: &String| {
        let fields = Vec::from_iter(stat.rsplit(") ").next().unwrap().split(' '));
        fields[0] != "Z" && fields.get(3) == Some(&session.to_string().as_str())
    };
    stats.filter(is_member).count()
}

/// Those whose names are in `undecided` may be left so.
fn assert_same_both_ways(
    programs: &[&Program],
    undecided: &[&str],
    gradeline: impl Fn(&Project) -> Command + Sync,
) {
    let difference = |&program: &&Program| {
        let project = Project::new().sharing_cache();
        let (printed, status) = program.by_hand.get_or_init(|| by_hand(&project, program));
        assert!(!printed.is_empty() && *status < 100, "{}: {status}: {printed}", program.name);
        let case = json!({"name": "same", "input": INPUT, "expect": {"text": printed}});
        let assignment =
            json!({"compare": {"exact": true, "exit": status}, "limits": {"cpu": "10s"}, "cases": [case]});
        project.write("lab/assignment.yaml", assignment.to_string());
        project.write(&format!("work/{}", program.file), &program.source);
        let result = check_with(gradeline(&project), &["lab", "work"]);
        let is_excused = undecided.contains(&&*program.name) && result["cases"][0]["cause"] == "undecided";
        (verdicts(&result) != ["pass"] && !is_excused)
            .then(|| format!("{}, {}: {printed:?}\n{result}\n", program.file, program.name))
    };
    // Most of the time goes in waiting.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let differences: String = pool.install(|| programs.par_iter().filter_map(difference).collect());
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn every_program_of_the_corpus_prints_what_it_does_by_hand() {
    let mut programs = Vec::from_iter(PROGRAMS.iter());
    assert!(programs.len() >= 100, "{}", programs.len());
    let has_network = has_user_namespaces();
    programs.retain(|program| has_network || !program.name.ends_with("(needs a network)"));
    assert_same_both_ways(&programs, &[], |project| project.process(GRADELINE));
}

#[test]
fn the_c_programs_of_the_corpus_do_so_under_ptrace_and_landlock_1_too() {
    let mut programs = Vec::from_iter(PROGRAMS.iter());
    programs.retain(|program| program.file == "main.c" && !program.name.contains("(needs a"));
    assert_same_both_ways(&programs, &[], |project| lacking(project, "listener,version-1"));
}

#[test]
fn under_the_portable_runner_too_unless_it_reads_a_clock_that_no_hook_can_move() {
    let undecided = [
        "file times follow a sleep",
        "every clock follows a sleep",
        "a timer descriptor expires during a sleep",
        "files in tmp, and their times",
    ];
    // These have no hook of their own, and would only add their builds' time.
    let programs = PROGRAMS.iter().filter(|program| !["main.go", "main.rs"].contains(&&*program.file));
    assert_same_both_ways(&Vec::from_iter(programs), &undecided, |project| {
        let mut gradeline = project.process(GRADELINE);
        gradeline.env("GRADELINE_RUNNER", "portable");
        gradeline
    });
}
