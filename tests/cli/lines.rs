//! Feedback shows the student's statement behind a failure, with its values and the calls that led there.

use serde_json::Value;

use crate::support::{Project, outcome, repository};

/// Each program in `programs/table` prints these rows, and goes wrong in the way that its first input picks.
const TABLE: &str = "int(input('Mode: '))\nprint('Hello')\nfor i in range(int(input('Size: '))): print('row', i, 'is', 10 * i + 10)";
const WAYS: [&str; 6] = ["wrong", "ends", "reads", "endless", "slow", "crashes"];

/// The activity, the text of the line, and the values.
fn shown(case: &Value) -> (&str, &str, String) {
    let source = &case["source"];
    let number = |value: &Value| value.as_u64().unwrap_or_else(|| panic!("no line: {case:#}")) as usize;
    let line = &source["lines"][number(&case["location"]["line"]) - number(&source["first_line"])];
    let values = case["values"].as_array().into_iter().flatten();
    let values =
        values.map(|one| format!("{} = {}", one["name"].as_str().unwrap(), one["value"].as_str().unwrap()));
    (source["activity"].as_str().unwrap(), line.as_str().unwrap().trim(), Vec::from_iter(values).join(", "))
}

/// `expected` has, for each of [`WAYS`], a part of the line and a part of the values. An empty line is not tried.
fn go_wrong_in_every_way(program: &str, limit: &str, expected: [(&str, &str); 6]) {
    let tried = Vec::from_iter((1..).zip(WAYS).zip(expected).filter(|(_, (line, _))| !line.is_empty()));
    let case = |&((mode, way), _): &((u32, &str), _)| {
        let limits = if matches!(way, "endless" | "slow") { format!("cpu: {limit}") } else { String::new() };
        format!("- {{name: {way}, input: ['{mode}', '3'], limits: {{{limits}}}}}\n")
    };
    let project = Project::with_assignment(&format!(
        "reference: table.py\ncases:\n{}",
        String::from_iter(tried.iter().map(case))
    ))
    .sharing_cache();
    project.write("lab/table.py", TABLE);
    let result =
        project.check(&["lab", repository("tests/cli/programs/table").join(program).to_str().unwrap()]);
    for (case, ((_, way), (line, values))) in result["cases"].as_array().unwrap().iter().zip(tried) {
        let (activity, progress) = match way {
            "wrong" => ("printed", None),
            "ends" => ("ended", None),
            "reads" => ("read", None),
            "endless" => ("looping", Some("never-ends")),
            "slow" => ("looping", Some("slow")),
            _ => ("fault", None),
        };
        let found = shown(case);
        assert!(
            found.0 == activity && found.1.contains(line) && found.2.contains(values),
            "{way}: {found:?}"
        );
        assert_eq!(
            (case["source"]["progress"].as_str(), &case["location"]["file"]),
            (progress, &program.into()),
            "{way}"
        );
        if matches!(way, "wrong" | "crashes") {
            assert_eq!(case["source"]["function"], "show");
            assert!(case["source"]["calls"][0]["text"].as_str().unwrap().contains("show("), "{case:#}");
        }
    }
}

#[test]
fn c_shows_its_lines() {
    let wrong = ("printf(\"%d\\n\"", "t->rows[i].value = 21, i = 1, calls = 2");
    let (endless, crash) = (("while (mode == 4", "i = 0, n = 3"), ("printf(\"%s", "t->rows = NULL, i = 0"));
    let ways = [wrong, ("return 0; /* early */", ""), ("&n", ""), endless, ("for (long k", "top = 9"), crash];
    go_wrong_in_every_way("table.c", "0.15s", ways);
}

#[test]
fn cpp_shows_its_lines() {
    let (wrong, crash) =
        (("cout << name", "name = \"row\", i = 1, values = [10, 21, 30]"), ("cout << name", "i = 2"));
    let ways =
        [wrong, ("mode == 2", ""), ("cin >> n", ""), ("while (lo < hi)", "lo = 0, hi = 1"), ("", ""), crash];
    go_wrong_in_every_way("table.cpp", "0.15s", ways);
}

#[test]
pub fn python_shows_its_lines() {
    let (wrong, crash) =
        (("print(f", "i = 1, self.values[i] = 21"), ("print(f", "i = 2, self.values = [10, 20]"));
    let ways = [wrong, ("return", "mode = 2"), ("n = int", ""), ("while", "i = 0"), ("for k", "k = "), crash];
    go_wrong_in_every_way("table.py", "0.2s", ways);
}

#[test]
fn java_shows_its_lines() {
    let (wrong, crash) =
        (("println", "values[i] = 21, extra = [1.5]"), ("println", "i = 2, values = [10, 20]"));
    let ways = [wrong, ("return", "mode = 2"), ("int n", ""), ("while", "i = 0"), ("", ""), crash];
    go_wrong_in_every_way("Table.java", "0.6s", ways);
}

#[test]
pub fn javascript_shows_its_lines() {
    let (wrong, crash) = (("console.log", "this.values[i].v = 21"), ("console.log", "[{v: 10}, {v: 20}]"));
    let ways = [wrong, ("process.exit", "mode = 2"), ("const n", ""), ("while", "i = 0"), ("", ""), crash];
    go_wrong_in_every_way("table.js", "0.4s", ways);
}

#[test]
fn go_shows_its_lines() {
    let (wrong, crash) =
        (("Println", "t.values[i] = 21, zero = 0"), ("Println", "i = 2, t.values = [10, 20]"));
    let ways = [wrong, ("return", "mode = 2"), ("&n", ""), ("for mode", "i = 0"), ("", ""), crash];
    go_wrong_in_every_way("table.go", "0.15s", ways);
}

#[test]
fn rust_shows_its_lines() {
    let (wrong, crash) =
        (("self.values[i]", "= 21, i = 1, extra = Some(1)"), ("self.values[i]", "[10, 20], i = 2"));
    let ways = [wrong, ("return", ""), ("read_line", ""), ("while", "i = 0"), ("", ""), crash];
    go_wrong_in_every_way("table.rs", "0.15s", ways);
}

#[test]
fn the_first_wrong_character_is_found_under_the_cases_rules_and_past_slips() {
    let cases = "reference: sum.py\ncases:\n\
        - {name: a, input: ['2']}\n\
        - {name: b, input: ['3']}\n\
        - {name: slipped, input: ['5']}\n\
        - {name: picked, input: ['5'], compare: {only: 'Sum: (\\d+)'}}\n\
        - {name: loose, stdin: '5', compare: {ignore: [case]}}\n";
    let project = Project::with_assignment(cases).sharing_cache();
    project.write("lab/sum.py", "n = int(input())\nprint('Welcome to the 11 sums')\nprint('Sum:', n + n)");
    project.write(
        "main.py",
        "n = int(input())\nprint('WELCOME to the 11 sums')\nprint('Sum: ', end='')\nprint(n + n + n // 5)",
    );
    let result = project.check(&["lab", "main.py"]);
    for case in &result["cases"].as_array().unwrap()[2..] {
        assert_eq!(shown(case), ("printed", "print(n + n + n // 5)", "n = 5".into()), "{}", case["name"]);
    }
}

#[test]
fn the_wrong_character_may_be_inside_a_number_or_a_gap_or_be_the_last_line_break() {
    let project = Project::with_assignment("compare: exact\ncases: [{name: a, stdin: '', expect: '  12'}]")
        .sharing_cache();
    for (name, parts) in
        [("a", "'  1', '3'"), ("b", "'  ', ' 12'"), ("c", "'  12', '\\n'"), ("d", "'  ', '1'")]
    {
        let source = format!("right, wrong = {parts}\nprint(right, end='')\nprint(wrong, end='')");
        project.write(&format!("class/{name}.py"), source);
    }
    for result in project.grade(&[]) {
        let (activity, line, _) = shown(&result["cases"][0]);
        assert_eq!((activity, line), ("printed", "print(wrong, end='')"), "{}", result["id"]);
    }
}

#[test]
fn nothing_is_said_of_a_failure_that_does_not_repeat_or_of_text_that_was_only_flushed() {
    let project = Project::with_assignment("cases: [{name: one, expect: hello}]").sharing_cache();
    project.write("class/changes.py", "import sys\nprint('a' if 'gradeline_trace' in sys.modules else 'b')");
    project.write("class/flushes.py", "out = open(1, 'w')\nout.write('b')\nout.close()");
    project.write("class/mixes.py", "import os\nos.write(1, b'hex')\nprint('other')");
    for result in project.grade(&[]) {
        assert!(outcome(&result, 0).0 == "wrong" && result["cases"][0]["location"].is_null(), "{result:#}");
    }
}

#[test]
fn a_time_out_is_called_endless_or_slow_only_on_evidence() {
    let project =
        Project::with_assignment("limits: {cpu: 0.2s}\ncases: [{name: one, expect: hello}]").sharing_cache();
    project.write("class/a.py", "import time\nwhile time.process_time() < 0.3:\n    pass\nprint('hello')");
    project.write("class/b.py", "n = 1\nwhile n != 0:\n    n += 2");
    let results = project.grade(&[]);
    assert!(
        outcome(&results[0], 0).1.ends_with("it does end when it is given more time"),
        "{:#}",
        results[0]
    );
    let unknown = &results[1]["cases"][0];
    assert!(shown(unknown).1 == "while n != 0:" && unknown["source"]["progress"].is_null(), "{unknown:#}");
}

#[test]
fn every_format_shows_the_line_and_none_shows_a_hidden_case_or_a_provided_file() {
    let cases = "provide: [helper.py]\ncases:\n\
        - {name: open, input: ['4'], expect: '5'}\n\
        - {name: closed, input: ['7654'], expect: '5', hidden: true}\n";
    let project = Project::with_assignment(cases).sharing_cache();
    project.write("lab/helper.py", "def show(number):\n    secret = number\n    print(secret)\n");
    project.write("class/ann/main.py", "from helper import show\nn = int(input())\nshow(n) # <b>\n");
    for format in ["text", "json", "github", "junit", "gradescope"] {
        let output = project.gradeline(&["check", "lab", "class/ann", "--format", format]).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(
            text.contains("show(n)") && (format == "json" || text.contains("Values: n = 4")),
            "{format}: {text}"
        );
        assert!(!text.contains("secret") && !text.contains("7654"), "{format}: {text}");
        assert!(format != "github" || text.contains("::error file=class/ann/main.py,line=3,"), "{text}");
    }
    project.grade(&[]);
    let page = project.read("out/feedback/ann.html");
    assert!(
        page.contains("n = 4")
            && page.contains("main.py:3")
            && !page.contains("# <b>")
            && !page.contains("7654")
    );
}

#[test]
fn a_call_that_raises_never_returns_or_prints_wrongly_shows_its_line() {
    let cases = "cases:\n\
        - {name: raises, call: 'last([1, 2])', returns: 2}\n\
        - {name: loops, call: 'spin(3)', returns: 0, limits: {cpu: 0.3s}}\n\
        - {name: prints, call: ['show(1)', 'show(2)'], expect: \"1\\n2\\n\"}\n";
    let project = Project::with_assignment(cases).sharing_cache();
    let python = "def last(items):\n    n = len(items)\n    return items[n]\n\
                  def spin(n):\n    while n > 0:\n        m = n - 1\ndef show(n):\n    print(n * n)\n";
    let javascript = "function last(items) {\nconst n = items.length;\nreturn items[n].x;\n}\n\
                      function spin(n) {\nwhile (n > 0) {}\n}\nfunction show(n) {\nconsole.log(`${n * n}`);\n}\n";
    project.write("class/a.py", python).write("class/b.js", javascript);
    for result in project.grade(&[]) {
        let expected = [
            ("fault", "return items[n]", "n = 2"),
            ("looping", "while", "n = 3"),
            ("printed", "n * n", "n = 2"),
        ];
        for (case, (activity, line, values)) in result["cases"].as_array().unwrap().iter().zip(expected) {
            let found = shown(case);
            assert!(found.0 == activity && found.1.contains(line) && found.2.contains(values), "{found:?}");
        }
    }
}

#[test]
fn a_wrong_exit_status_shows_where_the_program_ended() {
    let project =
        Project::with_assignment("compare: {exit: true}\ncases: [{name: a, expect: hi}]").sharing_cache();
    project.write("main.py", "import sys\nstatus = 3\nprint('hi')\nsys.exit(status)\nprint('more')");
    let result = project.check(&["lab", "main.py"]);
    assert_eq!(shown(&result["cases"][0]), ("exited", "sys.exit(status)", "status = 3".into()));
}

#[test]
fn only_a_failure_that_is_told_gets_a_second_run() {
    let project = Project::with_assignment(
        "cases: [{name: a, expect: 'x 1'}, {name: b, expect: 'x 1'}, {name: c, expect: 'y', hidden: true}]",
    )
    .sharing_cache();
    for (number, second_runs) in [(1, 0), (2, 1)] {
        project.write("main.py", format!("print('x', {number})"));
        let output = project.gradeline(&["check", "lab", "main.py", "--verbose"]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).matches("retraced").count(), second_runs);
    }
}

#[test]
fn a_unit_test_that_crashes_shows_its_values() {
    let project =
        Project::with_assignment("suites: [{path: test_last.py}]\nreference: last.py\n").sharing_cache();
    let test = "import unittest\nfrom last import last\nclass T(unittest.TestCase):\n    def test_last(self):\n        self.assertEqual(last([1, 2]), 2)\n";
    project.write("lab/test_last.py", test).write("lab/last.py", "def last(items):\n    return items[-1]\n");
    project.write("last.py", "def last(items):\n    n = len(items)\n    return items[n]\n");
    let result = project.check(&["lab", "last.py"]);
    assert_eq!(shown(&result["cases"][0]), ("fault", "return items[n]", "items = [1, 2], n = 2".into()));
}
