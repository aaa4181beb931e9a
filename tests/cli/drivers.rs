//! `call` cases in the compiled languages.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, assert_all_pass, repository, verdicts};

/// The program's own comments are its cases: `//: STATEMENTS => OUTCOME`. The outcome is the last statement's value,
/// what it `raises`, what `code` prints, `!` and a part of the feedback on a case that must fail, or `grader-error`.
fn does_as_its_comments_say(name: &str) {
    let source = fs::read_to_string(repository(&format!("tests/cli/programs/calls/{name}"))).unwrap();
    let rows =
        Vec::from_iter(source.lines().filter_map(|line| line.strip_prefix("//: ")?.split_once(" => ")));
    let case = |(number, &(statements, outcome)): (usize, &(&str, &str))| {
        let name = format!("{number} {statements}");
        let calls = Vec::from_iter(statements.split("; "));
        match (statements.strip_prefix("code "), outcome.strip_prefix("raises ")) {
            (Some(code), _) => json!({"name": name, "code": code, "expect": {"text": outcome}}),
            (_, Some(class)) => json!({"name": name, "call": calls, "raises": class}),
            _ if outcome.starts_with('!') || outcome == "grader-error" => {
                json!({"name": name, "call": calls, "returns": 0})
            }
            _ => json!({"name": name, "call": calls, "returns": {"literal": outcome}}),
        }
    };
    let cases = Vec::from_iter(rows.iter().enumerate().map(case));
    let project = Project::with_assignment(&json!({"cases": cases}).to_string()).sharing_cache();
    let results = project.write(name, &source).check(&["lab", name]);
    assert_eq!(verdicts(&results).len(), rows.len(), "{results:#}");
    let is_wrong = |((_, outcome), case): &(&(&str, &str), &Value)| match outcome.strip_prefix('!') {
        Some(part) => {
            ["pass", "grader-error"].contains(&case["verdict"].as_str().unwrap())
                || !feedback(case).contains(part)
        }
        None => case["verdict"] != if *outcome == "grader-error" { outcome } else { "pass" },
    };
    let wrong = rows.iter().zip(results["cases"].as_array().unwrap()).filter(is_wrong);
    let wrong =
        Vec::from_iter(wrong.map(|(row, case)| format!("{row:?}: {} {}", case["verdict"], feedback(case))));
    assert!(wrong.is_empty(), "{}\n{}", wrong.join("\n"), results["build"]);
}

fn feedback(case: &Value) -> String {
    let place =
        format!("{}:{}", case["location"]["file"].as_str().unwrap_or_default(), case["location"]["line"]);
    format!("{} {place}", case["explanation"].as_str().unwrap_or_default())
}

#[test]
fn c_takes_arrays_strings_structs_and_out_parameters() {
    does_as_its_comments_say("all.c");
}

#[test]
fn cpp_takes_containers_overloads_templates_and_classes() {
    does_as_its_comments_say("all.cpp");
}

#[test]
fn java_takes_collections_records_and_starts_each_case_afresh() {
    does_as_its_comments_say("All.java");
}

#[test]
fn rust_takes_borrows_results_enums_and_private_items() {
    does_as_its_comments_say("all.rs");
}

#[test]
fn go_takes_slices_errors_and_unexported_names() {
    does_as_its_comments_say("all.go");
}

const STRICT: &str = r#"
flags: {c: [-std=c89, -pedantic, -Wall, -Wextra, -Wmissing-declarations, -Werror]}
cases:
  - {name: twice, call: "twice(2)", returns: 4}
  - {name: thrice, call: "thrice(2)", returns: 6}
"#;

#[test]
fn strict_flags_apply_to_the_students_code_and_not_to_ours() {
    let project = Project::with_assignment(STRICT).sharing_cache();
    project
        .write("right/sums.h", "int twice(int);\nint thrice(int);\n")
        .write("right/twice.c", "#include \"sums.h\"\nint twice(int n) { return 2 * n; }\n")
        .write("right/twice (1).c", "int twice(int n) { return 0; }\n")
        .write(
            "right/main.c",
            "#include \"sums.h\"\nint thrice(int n) { return twice(n) + n; }\nint main(void) { return 1; }\n",
        )
        .write("right/try.c", "int main(void) { broken }\n");
    assert_all_pass(&project.check(&["lab", "right"]));
    let results = project
        .write("wrong.c", "int main(void) {\n    int unused;\n    return 0;\n}\n")
        .check(&["lab", "wrong.c"]);
    let shown = results.to_string();
    assert!(shown.contains("unused variable") && !shown.contains("gradeline_"), "{results:#}");
}

#[test]
fn the_guides_example_finds_both_bugs() {
    crate::docs::follow("docs/call-types.md", &Project::new().sharing_cache());
}

/// The assignment that `new` writes passes its own solution, and fails a copy with `bug` for `right`.
fn drafts_cases_that_catch(name: &str, source: &str, right: &str, bug: &str) -> String {
    let project = Project::new().sharing_cache();
    project.write(name, source).gradeline(&["new", "lab", "--from", name]).assert().success();
    assert_all_pass(&project.check(&["lab", name]));
    let wrong = project.write(name, source.replace(right, bug)).check(&["lab", name]);
    assert!(verdicts(&wrong).contains(&"wrong"), "{wrong:#}");
    project.gradeline(&["hunt", "lab", name]).assert().code(1);
    project.read("lab/assignment.yaml")
}

#[test]
fn new_gives_a_c_array_its_length_and_a_handle_its_functions() {
    let source = "#include <stdlib.h>\ntypedef struct { int sum; } tally;\n\
        int total(const int *a, int n) { return n ? a[0] + total(a + 1, n - 1) : 0; }\n\
        tally *tally_new(void) { return calloc(1, sizeof(tally)); }\n\
        void tally_add(tally *t, int n) { t->sum += n; }\nint tally_sum(tally *t) { return t->sum; }\n\
        void tally_free(tally *t) { free(t); }\nvoid each(void (*visit)(int)) { visit(1); }\n\
        static int helper(int n) { return n; }\nchar initial(char name[]) { return *name; }\n";
    let yaml = drafts_cases_that_catch("sums.c", source, "+= n", "= n");
    for part in [
        "total([3, 1, 2], 3)",
        "total([], 0)",
        "total([<items1>], <n>)",
        "it = tally_new()",
        "tally_add(it, ",
        "initial('hello')",
    ] {
        assert!(yaml.contains(part), "{part} in {yaml}");
    }
    assert!(["tally_free", "each(", "helper("].iter().all(|part| !yaml.contains(part)), "{yaml}");
}

#[test]
fn new_finds_the_types_that_python_does_not_state() {
    let source = "def shout(q):\n    return q.upper()\ndef best(q, k):\n    '''\n    >>> best([9, 4], 1)\n    '''\n    return sorted(q)[:k]\n\
        def merge(xs, ys):\n    return sorted(xs + ys)\ndef passes(mark):\n    return mark >= 50\n\
        class Cents:\n    def __init__(self, n): self.n = n\n    def __str__(self): return f'{self.n}c'\n\
        \x20   def __add__(self, other): return Cents(self.n + other.n)\nLOW, HIGH = range(2)\n";
    let yaml = drafts_cases_that_catch("lab.py", source, "sorted(q)", "q");
    for part in [
        "shout('hello')",
        "best([9, 4], 1)",
        "best([<items1>], <0..20>)",
        "merge([1, 2, 5], [2, 5, 7])",
        "a+1..a+4",
        "passes(50)",
        "passes(<0..55>)",
        "str(it)",
        "it + Cents(",
    ] {
        assert!(yaml.contains(part), "{part} in {yaml}");
    }
}
