//! The runner of Windows and macOS, on Linux: it passes the Linux runner's own tests, and says when it cannot judge.
//!
//! `GRADELINE_RUNNER=portable cargo test` runs every other test under it too. Those of the sandbox then fail.

use std::process::Stdio;

use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use crate::hosts::{eventually, marked};
use crate::support::{GRADELINE, IS_PORTABLE, Project, assert_all_pass, check_with, outcome};

macro_rules! as_under_linuxs_runner {
    ($($module:ident: [$($test:ident,)*])*) => {$($(
        #[test]
        fn $test() {
            IS_PORTABLE.set(true);
            crate::$module::$test();
        }
    )*)*};
}

as_under_linuxs_runner! {
    chance: [
        seeds_accept_any_way_of_seeding_and_other_generators,
        seeds_pin_python_and_cpp_references,
        any_reference_can_follow_and_play,
        javas_generators_are_pinned,
        a_java_timer_fires_under_a_pinned_clock,
    ]
    hangman: [
        the_samples_are_graded_whatever_they_draw_and_the_rubric_applies,
    ]
    javascript: [
        a_game_is_stepped_by_ticks,
        a_line_is_typed_before_a_time_limit_and_after_a_slow_prompt,
        all_the_input_can_be_read_at_once,
        chance_is_pinned_and_differs_between_cases,
        each_way_of_reading_takes_exact_turns_and_echoes_nothing,
        enter_is_a_return_only_in_raw_mode_and_a_return_in_a_line_is_kept,
        timers_are_skipped_in_order_and_the_clocks_agree,
    ]
    limits: [
        the_same_programs_pass_under_higher_limits_even_all_at_once,
        a_reference_that_fails_stops_the_run,
    ]
    lines: [
        python_shows_its_lines,
        javascript_shows_its_lines,
    ]
    record: [
        at_a_terminal_each_prompt_comes_before_its_line,
    ]
    snake: [
        every_generator_and_way_of_drawing_passes_and_earns_its_own_honours,
    ]
    turns: [
        turns_are_exact_however_a_program_waits,
        sleeps_are_skipped_and_the_clock_agrees,
        a_loop_that_ignores_the_end_of_input_is_stopped_and_told_so,
        long_lines_and_control_characters_arrive_whole,
        a_program_need_not_read_and_may_write_a_great_deal_first,
        bytes_are_compared_as_bytes_and_silence_is_an_ordinary_failure,
        a_tick_runs_out_any_timed_read_without_waiting,
    ]
}

fn portable_project(yaml: &str) -> Project {
    IS_PORTABLE.set(true);
    Project::with_assignment(yaml)
}

#[test]
fn a_program_with_no_hook_is_run_plainly_and_a_case_that_needs_turns_is_undecided() {
    let project = portable_project(
        "reference: twice.py\ncases: [{name: fixed, input: [2, 3]}, {name: followed, input: [2, 3], chance: follow}]",
    );
    project.write("lab/twice.py", "import sys\nfor line in sys.stdin: print(2 * int(line))");
    for (factor, verdict) in [(2, "pass"), (3, "wrong")] {
        project.write("twice", format!("#!/bin/sh\nwhile read -r n; do echo $(({factor} * n)); done"));
        let result = project.check(&["lab", "twice"]);
        assert_eq!(outcome(&result, 0).0, verdict);
        assert_eq!(result["cases"][1]["cause"], "undecided");
        assert!(result["notes"].to_string().contains("plain runner"), "{result:#}");
    }
    let told = contains("followed  –/1  undecided");
    project
        .gradeline(&["check", "lab", "twice"])
        .assert()
        .code(3)
        .stdout(told)
        .stdout(contains("only on Linux"));
}

#[test]
fn habits_with_standard_input_end_as_under_linuxs_runner() {
    let project = portable_project("cases: [{name: sum, input: [3, 4], expect: '7'}]");
    let sum = |before: &str, between: &str| {
        format!(
            "#include <cstdio>\n#include <iostream>\n\
             int main() {{ int a = 0, b = 0; {before}; std::cin >> a; {between}; std::cin >> b; std::cout << a + b; }}"
        )
    };
    project.write("class/a.cpp", sum("", "std::cin.sync()"));
    project.write("class/b.cpp", sum(r#"std::freopen("absent.txt", "r", stdin)"#, ""));
    let class = project.grade(&["--no-lines"]);
    assert_eq!((outcome(&class[0], 0).0, outcome(&class[1], 0).0), ("pass", "wrong"));

    project.write("lab/assignment.yaml", "cases: [{name: keys, keys: [a, tick, b], expect: ab}]");
    let counter = "#include <sys/ioctl.h>\n#include <termios.h>\n#include <unistd.h>\n\
        int main(void) { struct termios t; tcgetattr(0, &t); t.c_lflag &= ~ICANON; tcsetattr(0, 0, &t);
            for (;;) { int n; char c; ioctl(0, FIONREAD, &n); if (n) read(0, &c, 1), write(1, &c, 1); usleep(9000); } }";
    assert_all_pass(&project.write("keys.c", counter).check(&["lab", "keys.c"]));
}

#[test]
fn a_program_gets_no_descriptor_that_gradeline_inherited() {
    let project = portable_project("cases: [{name: a, expect: closed}]");
    project.write("main.py", "import os\nprint('open' if os.path.exists('/dev/fd/7') else 'closed')");
    let mut gradeline = project.process("sh");
    gradeline.args(["-c", r#"exec "$0" "$@" 7</dev/null"#, GRADELINE]);
    assert_all_pass(&check_with(gradeline, &["lab", "main.py"]));
}

#[test]
fn a_read_that_the_hook_misses_is_still_answered() {
    let project = portable_project("cases: [{name: a, input: [one, two], expect: owt}]");
    project.write("main.py", "import subprocess\ninput()\nsubprocess.run(['rev'])");
    assert_all_pass(&project.check(&["lab", "main.py"]));
}

#[test]
fn a_reference_with_no_hook_stops_only_the_cases_that_need_one() {
    let project =
        portable_project("reference: echo\ncases: [{name: typed, input: [a]}, {name: pressed, keys: [a]}]");
    project.write("lab/echo", "#!/bin/sh\nhead -n 1").write("main.py", "print(input())");
    let result = project.check(&["lab", "main.py"]);
    assert_eq!((outcome(&result, 0).0, &result["cases"][1]["cause"]), ("pass", &"undecided".into()));
}

#[test]
fn too_many_processes_fail_and_a_wait_that_may_be_a_sleep_is_undecided() {
    let project = portable_project(
        "cases: [{name: many, args: [9], expect: a, limits: {processes: 4}}, {name: waits, args: [0], expect: a, limits: {wall: 200ms}}]",
    );
    let source = "#include <stdlib.h>\n#include <unistd.h>\n\
                  int main(int count, char **args) { for (int i = atoi(args[1]); i && fork(); i--); pause(); }";
    let result = project.write("main.c", source).check(&["lab", "main.c", "--no-lines"]);
    assert!(outcome(&result, 0).1.contains("more than 4 processes"), "{result:#}");
    assert_eq!(result["cases"][1]["cause"], "undecided");
}

#[test]
fn printing_now_and_then_does_not_put_off_the_wall_limit_and_the_command_to_repeat_names_the_runner() {
    let project = portable_project("cases: [{name: a, input: [1], expect: a, limits: {wall: 300ms}}]");
    // It ends by itself after 20 s, with a wrong output.
    let source = "#include <stdio.h>\n#include <sys/syscall.h>\n#include <time.h>\n#include <unistd.h>\n\
        int main(void) { for (int i = 0; i < 1000; i++) puts(\".\"), syscall(SYS_nanosleep, &(struct timespec){0, 20000000}, 0); }";
    let mut check = project.write("main.c", source).gradeline(&["check", "lab", "main.c", "--no-lines"]);
    check
        .assert()
        .code(3)
        .stdout(contains("undecided"))
        .stdout(contains("main.c --runner portable --case a"));
}

#[test]
fn other_peoples_code_is_refused_without_a_sandbox() {
    let project = portable_project("cases: [{name: a, expect: a}]");
    project.write("class/ada.py", "print('a')");
    let refused =
        project.process(GRADELINE).args(["grade", "lab", "class", "--out", "out"]).output().unwrap();
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--sandbox off"));
    project.gradeline(&["check", "lab", "class/ada.py"]).assert().success().stderr("");
}

#[test]
fn no_process_outlives_its_case_or_gradeline() {
    let project = portable_project("");
    let marker = project.path("marker").display().to_string();
    let case = |then| format!("{{name: {then}, args: [{then}, {marker}], expect: done}}");
    project.write(
        "lab/assignment.yaml",
        format!("limits: {{wall: 900s}}\ncases: [{}, {}]", case("exit"), case("hang")),
    );
    project.write(
        "main.py",
        "import os, signal, sys\nsignal.signal(signal.SIGHUP, signal.SIG_IGN)\n\
         if not os.fork(): os.setpgid(0, 0), signal.alarm(900), signal.pause()\n\
         if sys.argv[1] == 'hang': signal.alarm(900), signal.pause()\nprint('done')",
    );
    assert_all_pass(&project.check(&["lab", "main.py", "--case", "exit"]));
    assert_eq!(marked(&marker), [0; 0]);
    for signal in [Signal::KILL, Signal::TERM] {
        let mut check = project.process(GRADELINE);
        check
            .args(["check", "lab", "main.py", "--case", "hang"])
            .env("TMPDIR", project.path(""))
            .stdout(Stdio::null());
        let mut gradeline = check.spawn().unwrap();
        eventually("both processes have started", || marked(&marker).len() == 2);
        kill_process(Pid::from_child(&gradeline), signal).unwrap();
        gradeline.wait().unwrap();
        eventually("both have gone", || marked(&marker).is_empty());
    }
}
