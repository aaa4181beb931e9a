//! Small C programs with a first-year's mistakes, and what `check` tells their authors.

use serde_json::Value;

use crate::support::Project;

const GREETER: &str = r#"#include <stdio.h>
#include <string.h>
int main(void) {
    int age;
    char name[40];
    printf("Age: ");
    while (scanf("%d", &age) == 1 && age > 0) {
        getchar();
        printf("Name: ");
        fgets(name, sizeof name, stdin);
        name[strcspn(name, "\n")] = 0;
        printf("Welcome, %s!\n", name);
        printf("Half: %.1f\n", age / 2.0);
        printf("Age: ");
    }
    puts("Bye");
    return 0;
}
"#;

/// A project whose reference is `source`, with one case.
fn assignment(source: &str, settings: &str, case: &str) -> Project {
    let yaml = format!("reference: solution.c\n{settings}\ncases:\n  - name: only\n    {case}\n");
    let project = Project::with_assignment(&yaml);
    project.write("lab/solution.c", source);
    project
}

fn result_of(project: &Project, source: &str) -> Value {
    project.write("student.c", source);
    project.check(&["lab", "student.c"])["cases"][0].clone()
}

fn greeter_with(right: &str, wrong: &str) -> String {
    assert!(GREETER.contains(right), "{right}");
    GREETER.replacen(right, wrong, 1)
}

/// Each row is an edit to the greeter, and the verdict, turn and cause that it earns.
fn assert_told(project: &Project, rows: &[(&str, &str, &str, u64, &str)]) {
    for &(right, wrong, verdict, turn, cause) in rows {
        let result = result_of(project, &greeter_with(right, wrong));
        let told = (result["verdict"].as_str(), result["turn"].as_u64(), result["cause"].as_str());
        assert_eq!(told, (Some(verdict), Some(turn), Some(cause)), "{wrong}: {result:#}");
    }
}

#[test]
fn a_mistake_in_the_text_is_named_at_its_turn() {
    assert_told(
        &assignment(GREETER, "", "input: [21, Al, 30, Bo, 0]"),
        &[
            ("Welcome", "welcome", "presentation", 2, "letter-case"),
            ("%.1f", "%f", "presentation", 2, "number-format"),
            ("Welcome", "Welcom", "wrong", 2, "misspelling"),
            ("age / 2.0", "age / 2 * 1.0", "wrong", 2, "wrong-number"),
            (r#"puts("Bye")"#, r#"fwrite("Bye", 1, 4, stdout)"#, "wrong", 5, "unprintable"),
        ],
    );
}

#[test]
fn a_mistake_in_reading_is_named_at_its_turn() {
    assert_told(
        &assignment(GREETER, "", "input: [21, Al, 30, Bo, 0]"),
        &[
            (r#"printf("Name: ");"#, "", "wrong", 1, "missing-prompt"),
            ("getchar();", "", "wrong", 1, "leftover-newline"),
            (" && age > 0", "", "wrong", 5, "kept-going"),
            ("2.0);", "2.0); return 0;", "wrong", 2, "stopped-early"),
            ("age / 2.0", "(double)(age / (age - 30))", "crash", 2, "crash"),
        ],
    );
}

#[test]
fn a_loop_that_ignores_the_end_of_input_is_told_so() {
    let project = assignment(GREETER, "", "input: [21, Al]");
    let result = result_of(&project, &greeter_with("== 1 &&", "!= 0 &&"));
    assert_eq!((&result["cause"], &result["turn"]), (&"loop-after-input".into(), &3.into()), "{result:#}");
    assert!(result["explanation"].as_str().unwrap().contains("input had run out"));
}

#[test]
fn output_that_is_never_flushed_passes_with_a_note_unless_turns_are_strict() {
    let buffered =
        greeter_with("int age;", "int age; static char held[4096]; setvbuf(stdout, held, _IOFBF, 4096);");
    let lenient = result_of(&assignment(GREETER, "", "input: [21, Al, 0]"), &buffered);
    assert_eq!(lenient["verdict"], "pass");
    assert!(lenient["notes"][0].as_str().unwrap().contains("flush"), "{lenient:#}");
    let strict = result_of(&assignment(GREETER, "compare: {turns: strict}", "input: [21, Al, 0]"), &buffered);
    assert_eq!((&strict["verdict"], &strict["cause"]), (&"wrong".into(), &"unflushed-prompt".into()));
}

/// A red `@` walks along a box, leaving no trail, until `q`.
const WALKER: &str = r#"#include <stdio.h>
#include <termios.h>
#include <unistd.h>
int main(void) {
    struct termios mode;
    tcgetattr(0, &mode);
    mode.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(0, TCSANOW, &mode);
    char key = 0;
    for (int steps = 0; key != 'q'; steps++) {
        printf("\033[2J\033[H┌──────────────────────┐\n│%*s\033[31m@\033[0m%*s│\n", steps, "", 21 - steps, "");
        printf("└──────────────────────┘\n%s", steps ? "Walking" : "====================ready");
        fflush(stdout);
        if (read(0, &key, 1) != 1) break;
    }
    return 0;
}
"#;

const CURSES_WALKER: &str = r#"#include <curses.h>
int main(void) {
    initscr(); cbreak(); noecho(); keypad(stdscr, TRUE);
    start_color(); init_pair(1, COLOR_RED, COLOR_BLACK);
    WINDOW *frame = derwin(stdscr, 3, 24, 0, 0);
    int steps = 0;
    do {
        erase();
        box(frame, 0, 0);
        mvaddch(1, 1 + steps, '@' | COLOR_PAIR(1));
        mvaddstr(3, 0, steps++ ? "Walking" : "====================ready");
    } while (getch() != 'q');
    endwin();
    return 0;
}
"#;

#[test]
fn a_curses_program_equals_one_that_prints_its_own_codes() {
    let project = assignment(WALKER, "flags: {c: [-lncurses]}\ncompare: {colour: true}", "keys: a b c q");
    let right = result_of(&project, CURSES_WALKER);
    assert_eq!(right["verdict"], "pass", "{right:#}");
    let hasty = result_of(&project, &CURSES_WALKER.replace("1 + steps,", "1 + steps + steps / 2,"));
    assert_eq!(
        (&hasty["turn"], &hasty["explanation"]),
        (&2.into(), &"row 2, column 4 shows a blank; expected @".into())
    );
    let blue = result_of(&project, &CURSES_WALKER.replace("COLOR_RED", "COLOR_BLUE"));
    assert_eq!(blue["explanation"], "row 2, column 2 shows @ in blue; expected red");
}

#[test]
fn the_lines_left_out_of_input_and_standard_error_are_counted_truly() {
    let project = Project::with_assignment("cases: [{name: one, expect: ok, stdin: {path: long.txt}}]");
    project.write("lab/long.txt", "… 1 …\n".repeat(50));
    project.write("s.py", "import sys\nfor n in range(100): print('noise', n, file=sys.stderr)");
    let feedback =
        String::from_utf8(project.gradeline(&["check", "lab", "s.py"]).output().unwrap().stdout).unwrap();
    let shown = feedback.matches("│ noise").count();
    assert!(shown > 10 && feedback.contains(&format!("… {} more lines", 100 - shown)), "{feedback}");
    // Input that looks like our own line is still shown as input.
    assert!(feedback.contains("│ «… 1 …»\n  │ … 34 more lines …\n"), "{feedback}");
}

#[test]
fn what_an_imported_test_runner_printed_reaches_the_student() {
    let project = Project::new();
    project.write(
        "autograding.json",
        r#"{"tests": [{"name": "add", "run": "python3 runner.py", "output": ""}]}"#,
    );
    project.write(
        "s/runner.py",
        "print('passed\\n' * 60 + 'FAILED test_add - assert -1 == 5')\nraise SystemExit(1)",
    );
    project.gradeline(&["new", "lab", "--from", "autograding.json"]).assert().success();
    let feedback =
        String::from_utf8(project.gradeline(&["check", "lab", "s"]).output().unwrap().stdout).unwrap();
    for told in ["exit status 1; expected 0", "… 21 earlier lines", "│ FAILED test_add - assert -1 == 5"]
    {
        assert!(feedback.contains(told), "{feedback}");
    }
}
