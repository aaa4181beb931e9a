//! A broken assignment gets its file, line and cause.

use super::{Lab, one_case};

#[track_caller]
fn assert_starts(message: &str, start: &str) {
    assert!(message.starts_with(start), "\n     got: {message}\nexpected: {start}");
}

#[test]
fn a_broken_case_is_refused_at_its_line() {
    let lab = Lab::new().with("data/words.txt", "");
    for (keys, expected) in [
        ("points: 1\ninptu: [1]", "5: unknown key `inptu`; did you mean `input`?"),
        ("tolerance: 1", "4: unknown key `tolerance`; did you mean `compare`? `tolerance` goes under it"),
        ("timeout: 1", "4: unknown key `timeout`; did you mean `limits`?"),
        ("input: [\u{1b}]", "4: YAML cannot hold a control character; write \"\\x1b\""),
        ("expected: 3", "4: unknown key `expected`; did you mean `expect`?"),
        ("compare:\n  color: true", "5: unknown key `color`; did you mean `colour`?"),
        (
            "compare: {ignore: [case, blank_lines]}",
            "4: `ignore`: unknown value `blank_lines`; did you mean `blank-lines`?",
        ),
        ("compare: exakt", "4: `compare`: unknown value `exakt`; did you mean `exact`?"),
        ("input: [1]\ninput: [2]", "5: duplicate key `input`"),
        ("input: [1]\nstdin: x", "5: a case cannot have both `input` and `stdin`"),
        (
            "input:\n  - a\n  - b: c",
            "6: `input`: expected text, found a mapping; put text with : or { in quotes",
        ),
        ("input:\n  - a\n  - !quit", "6: YAML takes a leading ! for a tag"),
        ("input: [*]", "4: not valid YAML"),
        ("points: -1", "4: `points`: `-1` is not a number of points"),
        ("points: nan", "4: `points`: `nan` is not a number of points"),
        ("points: 1,5", "4: `points`: `1,5` is not a number of points"),
        ("hidden: maybe", "4: `hidden`: expected true or false, found `maybe`"),
        ("keys:\n  - up\n  - rihgt", "6: `rihgt` is not a key"),
        ("keys: x5", "4: `x5` must follow a key"),
        ("keys: up x0", "4: `x0` is not a count"),
        ("keys: up x99999999999999999999", "4: `x99999999999999999999` is not a count"),
        ("keys: up x60000 down x60000", "4: over the limit of 100000 keys"),
        ("limits: {cpu: 0}", "4: `cpu`: `0` is not a time"),
        ("limits: {memory: 256}", "4: no program starts in that `memory`; give a unit"),
        ("limits: {output: lots}", "4: `output`: `lots` is not a size"),
        ("limits: {processes: 0}", "4: `processes` must be at least 1"),
        ("limits: {processes: -2}", "4: `processes`: -2 is out of range"),
        ("limits: [1s]", "4: `limits`: expected a mapping, found a list"),
        ("chance: {seeds: 0}", "4: `seeds` must be from 1"),
        ("compare: {tolerance: -1}", "4: `tolerance` cannot be negative"),
        ("compare: {tolerance: nan}", "4: `tolerance`: expected a number, found `nan`"),
        ("compare: {presentation: 50}", "4: `presentation`: `50` is not a share"),
        ("compare: {exit: 256}", "4: `exit`: `256` is not true, false or an exit status"),
        ("compare: {only: (}", "4: `only`: regex parse error"),
        ("compare: {replace: {(: x}}", "4: `replace`: regex parse error"),
        (r"compare: {replace: {'(\d+) ms': $1ms}}", "4: `replace`: the pattern has no group `1ms`"),
        ("compare: {replace: [{pattern: (a), with: '${2}'}]}", "4: `replace`: the pattern has no group `2`"),
        ("args: a 'b", "4: `args`: a quote is left open"),
        ("compare: {checker: judge.py}", "4: cannot read judge.py"),
        ("compare: {match: regex}", "3: case `a` has `match: regex`, which needs the pattern in `expect`"),
        ("compare: {match: regex}\nexpect: (", "3: case `a` has a bad pattern"),
        ("files: {../x: y}", "4: the file name `../x` leaves the program's folder"),
        ("outputs: [/tmp/x]", "4: the file name `/tmp/x` leaves the program's folder"),
        ("files: {w.txt: data/wrods.txt}", "4: there is no file data/wrods.txt"),
        ("files: {w.txt: wrods.txt}", "4: there is no file wrods.txt"),
        ("files: {a: x, a/b: y}", "4: `a` is both a file and a folder"),
        ("files: {a: x, ./a: y}", "4: two files are named `a`"),
        ("stdin: {path: /dev/null}", "4: cannot read /dev/null: it is not a regular file"),
        ("run: []", "4: `run`: the command is empty"),
        ("run: make && ./game", "4: `run`: no shell reads this command"),
        ("player: win\nexpect: x", "3: case `a` has a `player`, whose input varies"),
    ] {
        assert_starts(&lab.refusal(one_case(keys)), &format!("assignment.yaml:{expected}"));
    }
}

#[test]
fn an_assignment_that_would_misgrade_is_refused() {
    let lab = Lab::new().with("lost/1.in", "").with("lost/2.out", "").with("bare/1.in", "");
    for (yaml, expected) in [
        ("", "1: the assignment has no cases"),
        ("# nothing\nreference: solution.c\ncases: []", "1: the assignment has no cases"),
        ("---\nname: a\n---\nname: b", "3: `---` starts a second YAML document"),
        ("groups:\n  g: {points: 5}", "2: unknown key `points`; did you mean `weight`?"),
        ("- a", "1: expected a mapping, found a list"),
        ("name: a\n\tcases: []", "2: this line is indented with a tab"),
        ("novelty: 1\nformat: 2", "2: this gradeline reads `format` 1, not 2"),
        ("name: a\nrefrence: solution.c", "2: unknown key `refrence`; did you mean `reference`?"),
        ("name: a\nreference: solution.py", "2: cannot read solution.py"),
        ("name: a\nreference: {game: chess}", "2: `chess` is not a bundled game; those are "),
        ("flags: {c++: [-O2]}", "1: `flags`: unknown value `c++`"),
        ("cases:\n  - expect: a", "2: `cases`: the key `name` is missing"),
        ("cases:\n  - name: a", "2: case `a` has no `expect`, and the assignment has no `reference`"),
        ("cases:\n  - {name: a, player: win}", "2: case `a` has a `player`, which needs a `reference`"),
        ("cases:\n  - {name: a, expect: b, outputs: [c]}", "2: case `a` does not say what `c` must hold"),
        ("cases:\n  - {name: a, expect: b}\n  - {name: a, expect: c}", "3: duplicate case name `a`"),
        ("groups: {one: }\ncases:\n  - {name: a, group: oen}", "3: unknown group `oen`; did you mean `one`?"),
        ("groups:\n  - name: g\n  - name: g", "3: duplicate group name `g`"),
        ("groups:\n  - weight: 1", "2: a group needs a `name`"),
        (
            "groups:\n  g: {weight: 5}\ncases: [{name: a, expect: b}]",
            "2: group `g` has a weight but no cases",
        ),
        ("late: {penalty: 120%}", "1: `penalty`: `120%` is not a share"),
        ("name: a\npairs: lost", "2: lost/2.out has no .in file beside it"),
        ("name: a\npairs: bare", "2: case `1` has no `expect`"),
    ] {
        assert_starts(&lab.refusal(yaml), &format!("assignment.yaml:{expected}"));
    }
    assert_starts(&lab.refusal(b"name: a\nhint: caf\xe9"), "assignment.yaml:2: not UTF-8");
}

#[test]
fn a_fault_in_a_case_file_names_that_file() {
    let lab = Lab::new().with("cases/more.yml", "- name: b\n- name: a\n");
    assert_eq!(lab.refusal(one_case("")), "cases/more.yml:2: duplicate case name `a`");
}

#[test]
fn size_nesting_and_aliases_have_limits() {
    let lab = Lab::new();
    assert_starts(&lab.refusal("#".repeat(17 << 20)), "assignment.yaml: over the limit of 16 MiB");
    for deep in ["[".repeat(1 << 20), format!("{}x", "- ".repeat(100))] {
        assert_starts(
            &lab.refusal(deep),
            "assignment.yaml:1: lists and mappings are nested more than 64 deep",
        );
    }
    for long in ["x".repeat(1 << 16), format!("0.{}", "1".repeat(1 << 16))] {
        let refusal = lab.refusal(one_case(&format!("input: [&a {long}{}]", ", *a".repeat(600))));
        assert_eq!(
            refusal,
            "assignment.yaml:4: with its aliases expanded, the file is over the limit of 32 MiB"
        );
    }
    let doublings: String = (1..40).map(|n| format!("- &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(lab.refusal(format!("- &a0 x\n{doublings}")).contains("aliases expand too many times"));
    std::fs::File::create(lab.0.path().join("huge")).unwrap().set_len(1 << 30).unwrap();
    assert!(lab.refusal(one_case("files: [huge]")).contains("over the limit of 512 MiB"));
}

#[test]
fn a_tab_or_a_special_space_in_the_indentation_is_named_with_its_line() {
    let good = "reference: solution.c\ncases:\n  - name: a\n    expect: |\n      one\n      \ttwo\n    input:\n      - 3\n";
    let changes = [
        ("  - name", "\t- name", "3: this line is indented with a tab"),
        ("  - name", "\u{a0}\u{a0}- name", "3: this line is indented with a no-break space"),
        ("- name", "-\u{a0}name", "3: this line is indented with a no-break space"),
        ("    input", "\tinput", "7: this line is indented with a tab"),
        ("    input", " \u{a0} \u{a0}input", "7: this line is indented with a no-break space"),
        ("    input", "\u{3000}\u{3000}input", "7: this line is indented with a special space (U+3000)"),
        // This one is valid YAML, and would type the dash too.
        ("      - 3", "     \u{a0}- 3", "8: this line is indented with a no-break space"),
        ("reference: ", "reference:\u{a0}", "1: the colon is followed by a no-break space"),
        ("name: ", "name:\u{a0}", "3: the colon is followed by a no-break space"),
        ("- 3", "- [3", "9: not valid YAML"),
    ];
    let lab = Lab::new();
    for (from, to, told) in changes {
        let refusal = lab.refusal(good.replace(from, to));
        assert!(refusal.starts_with(&format!("assignment.yaml:{told}")), "{to:?}: {refusal}");
    }
    let text = lab.load(good.replace("one", "\u{a0}one")).cases.remove(0).expect.unwrap();
    assert_eq!(text, "\u{a0}one\n\ttwo\n".as_bytes());
}
