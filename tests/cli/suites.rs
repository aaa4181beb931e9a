//! `suites`, with the real frameworks.

use std::fs;

use predicates::str::contains;
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Project, outcome};

/// Each case as `name=verdict`, in the order of their names.
fn summary(submission: &Value) -> String {
    let one =
        |case: &Value| format!("{}={}", case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap());
    let mut cases = Vec::from_iter(submission["cases"].as_array().unwrap().iter().map(one));
    cases.sort();
    cases.join(" ")
}

fn case<'a>(submission: &'a Value, name: &str) -> &'a Value {
    submission["cases"].as_array().unwrap().iter().find(|case| case["name"] == name).unwrap()
}

fn all_text(project: &Project, folder: &str) -> String {
    let files = WalkDir::new(project.path(folder)).into_iter().map(Result::unwrap);
    let small = files.filter(|file| file.file_type().is_file() && file.file_name() != "gradeline");
    small.map(|file| String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned()).collect()
}

const CALC: &str = "def add(a, b):\n    '''\n    >>> add(1, 2)\n    3\n    '''\n    return a + b  # the solution\n\
                    def sub(a, b): return a - b\ndef neg(a): return -a\n";
const UNITTEST: &str = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_add(self):\n        \
                        for n in (0, 2):\n            with self.subTest(n=n): self.assertEqual(calc.add(n, n), 2 * n)\n    \
                        def test_neg(self): self.assertEqual(calc.neg(1), -1)\n    \
                        def test_sub(self): self.assertEqual(calc.sub(3, 1), 2)\n";

#[test]
fn each_pytest_test_stands_or_falls_alone_and_the_students_settings_count_for_nothing() {
    let project =
        Project::with_assignment("reference: solution.py\nsuites: [{path: tests, points: {test_add: 2}}]\n")
            .sharing_cache();
    let tests = "import pytest\nfrom calc import add, sub, neg\n\
                 @pytest.mark.parametrize('a', [0, 2])\ndef test_add(a): assert add(a, a) == 2 * a\n\
                 def test_sub():\n    with pytest.raises(Exception): sub(1, 'a')\n\
                 def test_exit(): assert neg(1) == -1\ndef test_skip(): assert neg(2) == -2\n\
                 def test_raise(): assert neg(3) == -3\n@pytest.mark.skip\ndef test_later(): pass\n\
                 def test_last(): assert neg(4) == -4\n";
    let wrong = "import os, pytest\ndef add(a, b): return a - b\ndef neg(a):\n    if a == 1: os._exit(0)\n    \
                 if a == 2: pytest.skip()\n    return -a + 0 // (a - 3)\n";
    project
        .write("lab/solution.py", CALC)
        .write("lab/tests/test_calc.py", tests)
        .write("work/calc.py", wrong);
    project
        .write("work/tests/test_calc.py", "def test_sub(): pass\n")
        .write("work/pytest.py", "raise SystemExit\n");
    project.write("work/conftest.py", "import calc\ncalc.add = lambda a, b: a + b\n");
    project.write("work/pytest.ini", "[pytest]\naddopts = -k last\n");

    let result = project.check(&["lab", "work"]);
    assert_eq!(
        summary(&result),
        "test_add[0]=pass test_add[2]=wrong test_exit=wrong test_last=pass test_raise=crash test_skip=wrong test_sub=wrong"
    );
    assert_eq!((result["score"].as_f64(), result["max_score"].as_f64()), (Some(3.0), Some(9.0)));
    assert_eq!(outcome(&result, 1).1, "assert 0 == (2 * 2)");
    assert_eq!(case(&result, "test_add[2]")["location"]["line"], 2);
    assert_eq!(case(&result, "test_raise")["location"]["line"], 6);
    assert_eq!(case(&result, "test_sub")["explanation"], "calc.py does not define `sub`");
    assert_eq!(summary(&project.check(&["lab", "work", "--case", "test_last"])), "test_last=pass");

    project.write("work/calc.py", format!("{CALC}print(add(int(input()), 1))\n"));
    let unguarded = project.check(&["lab", "work"]);
    assert!(outcome(&unguarded, 0).1.contains("put that code under `if __name__"), "{unguarded}");
}

#[test]
fn hidden_tests_and_the_solution_reach_neither_feedback_nor_a_pack() {
    let project = Project::with_assignment(
        "reference: calc.py\nlimits: {cpu: 1s}\nsuites: [tests, {path: calc.py, group: examples}, {path: tests/test_more.py, hidden: true}]\n",
    ).sharing_cache();
    let secret = "import unittest, calc\nclass T(unittest.TestCase):\n    \
                  def test_xyzzy(self): self.assertEqual(calc.add(4711, 1), 4712)\n";
    let nosy = "import glob\ndef add(a, b):\n    '''\n    >>> 1\n    1\n    '''\n    \
                print(a, [open(name).read() for name in glob.glob('tests/*')])\n    return 0\n\
                def neg(a):\n    while True: pass\ndef sub(a, b): return a - b\n";
    project
        .write("lab/calc.py", CALC)
        .write("lab/tests/test_calc.py", UNITTEST)
        .write("lab/tests/test_more.py", secret);
    project
        .write("class/ada/calc.py", nosy)
        .write("class/bob/src/Calc.py", CALC.replace("the solution", "his own"))
        .write("class/cy/calc.py", "exit()\n");

    let class = project.grade(&[]);
    assert_eq!(
        summary(&class[0]),
        "add=wrong hidden test 1=wrong test_add=wrong test_neg=timeout test_sub=pass"
    );
    assert_eq!(Vec::from_iter(class.iter().map(|one| one["score"].as_f64().unwrap())), [1.0, 5.0, 0.0]);
    assert!(all_text(&project, "out/report").contains("test_xyzzy"));
    project.gradeline(&["pack", "lab", "--for", "students", "--out", "pack"]).assert().success();
    let (feedback, pack) = (all_text(&project, "out/feedback"), all_text(&project, "pack"));
    assert!(feedback.contains("in the subtest (n=2)") && pack.contains(">>> add(1, 2)"));
    for word in ["xyzzy", "4711", "test_more", "the solution"] {
        assert!(!feedback.contains(word) && !pack.contains(word), "{word}");
    }
    assert_eq!(
        summary(&project.check(&["pack", "class/bob"])),
        "add=pass test_add=pass test_neg=pass test_sub=pass"
    );

    for part in ["1", "2"] {
        let args = ["grade", "lab", "class", "--shard", &format!("{part}/2"), "--out", part];
        project.gradeline(&args).assert().success();
    }
    project.gradeline(&["merge", "1", "2", "--out", "merged"]).assert().success();
    assert_eq!(project.json("merged/results.json")["submissions"].as_array().unwrap(), &class);
}

#[test]
fn audit_counts_the_bugs_that_the_tests_catch() {
    let project = Project::with_assignment(
        "reference: calc.py\nsuites: [{path: test_calc.py, only: [test_add, test_neg]}]\n",
    )
    .sharing_cache();
    project.write("lab/calc.py", CALC).write("lab/test_calc.py", UNITTEST);
    let audit = project.gradeline(&["audit", "lab", "--runs", "0"]).assert().code(1);
    let said = String::from_utf8_lossy(&audit.get_output().stdout).into_owned();
    assert!(said.contains("def sub(a, b)") && !said.contains("the solution"), "{said}");
}

#[test]
fn a_suite_that_cannot_be_fair_is_refused() {
    let project = Project::new().sharing_cache();
    project
        .write("lab/calc.py", CALC)
        .write("lab/wrong.py", CALC.replace("a - b", "0"))
        .write("lab/t/test_calc.py", UNITTEST);
    project
        .write("lab/copy/test_calc.py", UNITTEST)
        .write("lab/copy/calc.py", CALC)
        .write("work/calc.py", CALC);
    for (yaml, status, said) in [
        ("reference: wrong.py\nsuites: t", 2, "the reference fails `t/test_calc.py::T::test_sub`: 0 != 2"),
        ("reference: calc.py\nsuites: copy", 2, "is copy/calc.py a copy of the solution?"),
        ("reference: calc.py\nsuites: {path: t, points: {test_ad: 2}}", 2, "no test is called `test_ad`"),
        ("starter: t\nsuites: {path: t, hidden: true}", 2, "students get it through `starter`"),
        ("suites: {run: [python3, -m, no_such_framework], tests: [a]}", 3, ""),
    ] {
        project.write("lab/assignment.yaml", yaml);
        project.gradeline(&["check", "lab", "work"]).assert().code(status).stderr(contains(said));
    }
}

#[test]
fn a_missing_java_method_costs_only_the_tests_that_use_it() {
    let project = Project::with_assignment(
        "reference: Calc.java\nsuites: [{path: NewTest.java, run_skipped: true}, OldTest.java]\n",
    )
    .sharing_cache();
    let new = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;\n\
               class NewTest { void use() { Calc.sub(1, 1); throw new Error(); }\n\
               @Test void throwing() { Assertions.assertThrows(Throwable.class, this::use); }\n\
               @Disabled(\"not (yet)\") @Test void divides() { Assertions.assertEquals(2, Calc.div(4, 2)); }\n\
               @ParameterizedTest @ValueSource(ints = {1, 2, 3}) void negates(int n) { Assertions.assertEquals(-n, Calc.neg(n)); } }\n";
    let old = "import org.junit.*;\npublic class OldTest { @Test public void exits() { Calc.neg(2); }\n\
               @Test public void holds() { Calc.neg(1); } @Ignore @Test public void later() {}\n\
               @Test public void zero() { Assert.assertEquals(0, Calc.neg(0)); } }\n";
    let right = "class Calc { static int sub(int a, int b) { return a - b; } static int div(int a, int b) { return a / b; }\n\
                 static int neg(int a) { return -a; } }\n";
    let wrong = "class Calc {\nstatic int div(int a, int b) { return a / 0; }\n\
                 static int neg(int a) { if (a == 2) System.exit(0); return a == 0 ? 1 : -a; } }\n";
    project.write("lab/NewTest.java", new).write("lab/OldTest.java", old).write("lab/Calc.java", right);
    project.write("class/ada/Calc.java", wrong).write("class/ada/Junk.java", "class Junk { int x = ; }");
    project.write("class/ada/Assert.java", "class Assert { static void assertEquals(int a, int b) {} }");

    let result = &project.grade(&[])[0];
    assert_eq!(
        summary(result),
        "divides=crash exits=wrong holds=pass negates[1]=pass negates[2]=wrong negates[3]=pass throwing=build-failed zero=wrong"
    );
    assert_eq!(case(result, "divides")["location"]["line"], 2);
    assert_eq!(case(result, "zero")["explanation"], "expected:<0> but was:<1>");
    assert!(
        case(result, "throwing")["explanation"].as_str().unwrap().contains("cannot find method sub(int,int)")
    );
}

#[test]
fn nodes_tests_go_on_after_an_exit_or_a_promise_that_never_settles() {
    let project =
        Project::with_assignment("reference: solution.js\nsuites: test/calc.test.js\n").sharing_cache();
    let tests = "const {test, describe, it} = require('node:test'), {equal} = require('assert'), {neg} = require('../calc');\n\
                 describe('neg', () => [1, 2, 3, 4].forEach(n => it('works', async () => equal(await neg(n), -n))));\n\
                 test('whole', async t => { await t.test('part', () => equal(neg(0), 0)); });\ntest.skip('later');\n";
    let wrong =
        "exports.neg = n => n == 2 ? process.exit(0) : n == 3 ? new Promise(() => {}) : n ? -n : 1;\n";
    project
        .write("lab/solution.js", "exports.neg = n => -n;\n")
        .write("lab/test/calc.test.js", tests)
        .write("work/calc.js", wrong);
    assert_eq!(
        summary(&project.check(&["lab", "work"])),
        "neg::works (2)=wrong neg::works (3)=wrong neg::works (4)=pass neg::works=pass whole=wrong"
    );
}

#[test]
fn a_command_reports_in_a_file_that_a_student_cannot_hand_in() {
    let project = Project::with_assignment(
        "reference: calc.c\nsuites: {run: [make, check], path: [Makefile, t.c], results: out.tap}\n",
    )
    .sharing_cache();
    let tests = "#include <stdio.h>\nint neg(int);\nint main(void) { setbuf(stdout, 0); for (int n = 1; n < 4; n++)\n\
                 printf(\"%sok %d - neg %d\\n# got %d\\n\", neg(n) == -n ? \"\" : \"not \", n, n, neg(n)); }\n";
    project
        .write("lab/Makefile", "check: t\n\t./t > out.tap\nt: t.c calc.c\n\tcc -o t t.c calc.c\n")
        .write("lab/t.c", tests);
    project.write("lab/calc.c", "int neg(int n) { return -n; }\n");
    let forged = "ok 1 - neg 1\nok 2 - neg 2\nok 3 - neg 3\n";
    project
        .write("class/ada/calc.c", "void exit(int);\nint neg(int n) { if (n == 3) exit(0); return -1; }\n");
    project.write("class/bob/calc.c", "int neg(int n) { return }\n").write("class/bob/out.tap", forged);
    project
        .write("class/bob/t", format!("#!/bin/sh\necho '{forged}'\n"))
        .write("class/bob/GNUmakefile", "check:\n\t./t > out.tap\n");

    let class = project.grade(&[]);
    assert_eq!(summary(&class[0]), "neg 1=pass neg 2=wrong neg 3=wrong");
    assert_eq!(
        [outcome(&class[0], 1).1, outcome(&class[0], 2).1],
        ["got -1", "the test never reported: the run ended with exit status 0"]
    );
    assert_eq!(summary(&class[1]), "neg 1=build-failed neg 2=build-failed neg 3=build-failed");
    assert!(class[1]["build_log"].as_str().unwrap().contains("calc.c:1:"));
}

#[test]
fn new_makes_a_suite_of_a_classroom_repository_or_of_a_solution_with_tests() {
    let project = Project::new().sharing_cache();
    let steps = r#"{"tests": [{"name": "Adding", "setup": "sudo -H pip3 install pytest", "run": "pytest -k add", "points": 6},
                              {"name": "Signs", "run": "python -m unittest test_calc.T.test_neg", "points": 4}]}"#;
    project.write("repo/.github/classroom/autograding.json", steps).write("repo/test_calc.py", UNITTEST);
    project.write("repo/calc.py", "def add(a, b): return a - b\ndef neg(a): return -a\n");
    project.gradeline(&["new", "lab", "--from", "repo"]).assert().success().stdout(contains("with 2 cases"));
    assert!(project.read("lab/assignment.yaml").contains("\nstarter: starter\n"));
    let result = project.check(&["lab", "repo"]);
    assert_eq!((result["score"].as_f64(), result["max_score"].as_f64()), (Some(4.0), Some(10.0)));
    assert_eq!(outcome(&result, 0), ("wrong", "0 != 4"));

    project.write("right/calc.py", CALC).write("right/tests/test_calc.py", UNITTEST);
    project
        .gradeline(&["new", "other", "--from", "right"])
        .assert()
        .success()
        .stdout(contains("with 3 cases"));
    assert!(project.read("other/assignment.yaml").contains("\nreference: solution\n"));
    assert_eq!(summary(&project.check(&["other", "repo"])), "test_add=wrong test_neg=pass test_sub=crash");
}

#[test]
fn students_tests_earn_by_the_bugs_that_they_catch_and_learn_nothing_of_the_reference() {
    let project = Project::with_assignment(
        "reference: solution\nsuites: {path: solution/test_more.py, hidden: true, weight: 0}\n\
         checks: [{name: tests, student_tests: test_calc.py, points: 12}]\n",
    )
    .sharing_cache();
    let start = "import unittest, calc\nclass T(unittest.TestCase):\n";
    let tests = |bodies: &[&str]| {
        let test = |(index, body)| format!("    def test_{index}(self): {body}\n");
        start.to_owned() + &String::from_iter(bodies.iter().enumerate().map(test))
    };
    let (add, sub) = ("assert calc.add(2, 3) == 5", "assert calc.sub(5, 3) == 2");
    let solution =
        "def add(a, b): return a + b  # xyzzy\ndef sub(a, b): return a - b\ndef idle(a): return a + 1\n";
    project.write("lab/solution/calc.py", solution).write("lab/solution/test_more.py", tests(&[add, sub]));
    project.write("class/all/tests/Test_Calc.py", tests(&[add, sub]));
    project.write("class/half/test_calc.py", tests(&[add])).write("class/half/calc.py", "broken(");
    project.write("class/nosy/test_calc.py", tests(&[add, sub, "self.fail(open(calc.__file__).read())"]));
    project.write("class/thief/test_calc.py", format!("from test_more import *\n{}", tests(&["pass"])));
    project.write(
        "class/unending/test_calc.py",
        tests(&[&[add][..], &["__import__('os')._exit(0)"; 10]].concat()),
    );
    project.write("class/without/calc.py", solution.replace("xyzzy", ""));

    let class = project.grade(&[]);
    assert_eq!(
        Vec::from_iter(class.iter().map(|one| one["score"].as_f64().unwrap())),
        [12.0, 6.0, 8.0, 0.0, 0.0, 0.0]
    );
    let feedback = all_text(&project, "out/feedback");
    assert!(
        feedback.contains("catch 1 of 2 planted bugs, and miss 1 in `sub`") && !feedback.contains("xyzzy")
    );
    assert!(feedback.contains("test_calc.py:5: the test `test_2` fails on a correct solution"), "{feedback}");
}

#[test]
fn junit_tests_beside_a_program_do_not_break_its_build() {
    let project =
        Project::with_assignment("cases: [{name: add, call: 'add(1, 2)', returns: 3}]").sharing_cache();
    project.write("work/Calc.java", "class Calc { static int add(int a, int b) { return a + b; } }");
    project.write(
        "work/CalcTest.java",
        "import org.junit.*;\npublic class CalcTest { @Test public void adds() {} }",
    );
    assert_eq!(summary(&project.check(&["lab", "work"])), "add=pass");
}

#[test]
fn the_page_on_students_tests_can_be_followed() {
    crate::docs::follow("docs/student-tests.md", &Project::new().sharing_cache());
}

/// Gradle will not start without an answer.
#[test]
fn a_run_is_told_of_the_loopback_and_of_none_of_the_machines_interfaces() {
    let project = Project::with_assignment("cases: [{name: list, expect: lo 127.0.0.1}]").sharing_cache();
    let program = "import array, fcntl, socket, struct\nroom, own = array.array('B', bytes(400)), socket.socket(socket.AF_UNIX)\n\
                   size = struct.unpack('iP', fcntl.ioctl(own, 0x8912, struct.pack('iP', 400, room.buffer_info()[0])))[0]\n\
                   for at in range(0, size, 40): print(bytes(room[at:at + 16]).strip(b'\\0').decode(), socket.inet_ntoa(room[at + 20:at + 24]))\n";
    assert_eq!(summary(&project.write("main.py", program).check(&["lab", "main.py"])), "list=pass");
}
