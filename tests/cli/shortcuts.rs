//! What makes a class's builds quick leaves each program the same, to the byte, as the plain compiler does.

use crate::support::{Project, assert_all_pass, outcome};

/// Grades six students whose sources differ in a comment, by the hash of `built`. Gives what `--verbose` showed.
fn builds_as_by_hand(name: &str, source: &str, compiler: &str, built: &str) -> String {
    let project = Project::new();
    project.write(name, source);
    let script = format!("{compiler} {name} && cat {built} | sha256sum");
    let hash = project.process("sh").args(["-c", &script]).output().unwrap();
    assert!(hash.status.success(), "{hash:?}");
    let expected = String::from_utf8(hash.stdout).unwrap();
    let case = serde_json::json!({"name": "same", "run": ["sh", "-c", format!("cat {built} | sha256sum")], "expect": expected});
    project.write("lab/assignment.yaml", format!("cases: [{case}]"));
    for student in 0..6 {
        project.write(&format!("class/{student}/{name}"), format!("{source}\n// {student}\n"));
    }
    let graded =
        project.gradeline(&["grade", "lab", "class", "--out", "out", "--verbose"]).assert().success();
    project.json("out/results.json")["submissions"].as_array().unwrap().iter().for_each(assert_all_pass);
    String::from_utf8_lossy(&graded.get_output().stderr).into_owned()
}

#[test]
fn c_is_linked_as_by_hand() {
    let source =
        "#include <stdio.h>\nint count, sizes[4] = {1};\nint main(void) { printf(\"%p\", (void *)&count); }";
    assert!(builds_as_by_hand("main.c", source, "gcc", "a.out").contains("build step"));
}

#[test]
fn a_precompiled_header_changes_no_byte_of_the_executable() {
    let source = "#include <cassert>\n#include <iostream>\n#include <vector>
        int main() { std::vector<int> all{__COUNTER__, __LINE__}; assert(all[1]); std::cout << all[0] << __FILE__; }";
    assert!(builds_as_by_hand("main.cpp", source, "g++", "a.out").matches("/first.h").count() >= 3);
}

#[test]
fn the_resident_javac_changes_no_byte_of_the_classes() {
    let source = "class Main { enum Kind { ONE } public static void main(String[] x) {
        Runnable show = () -> System.out.println(\"é\" + x.length + Kind.ONE); show.run(); } }";
    let log = builds_as_by_hand("Main.java", source, "javac -encoding UTF-8", "*.class");
    assert_eq!(log.matches("succeeded=true").count(), 6, "{log}");
}

#[test]
fn pythons_syntax_is_checked_for_each_student_after_an_error() {
    let project = Project::with_assignment("cases: [{name: three, expect: '3'}]");
    for (student, source) in ["print(3)", "print(3", "print(1 + 2)", "return 3"].iter().enumerate() {
        project.write(&format!("class/{student}/main.py"), source);
    }
    let class = project.grade(&["--jobs", "1"]);
    let verdicts: Vec<_> = class.iter().map(|result| outcome(result, 0).0).collect();
    assert_eq!(verdicts, ["pass", "build-failed", "pass", "build-failed"]);
}

#[test]
fn the_resident_javac_keeps_nothing_of_one_student_for_the_next() {
    let project = Project::with_assignment("cases: [{name: three, expect: '3'}]");
    let main = |value: &str| {
        format!("class Main {{ public static void main(String[] x) {{ System.out.print({value}); }} }}")
    };
    project
        .write("class/a/Main.java", main("Part.VALUE"))
        .write("class/a/Part.java", "class Part { static final int VALUE = 3; }");
    project.write("class/b/Main.java", main("Part.VALUE"));
    project
        .write("class/c/Main.java", main("Part.VALUE"))
        .write("class/c/Part.java", "class Part { static final int VALUE = 4; }");
    project.write("class/d/Main.java", main("Main.class.getResource(\"Part.class\") == null ? 3 : 4"));
    let class = project.grade(&["--jobs", "1"]);
    let verdicts: Vec<_> = class.iter().map(|result| outcome(result, 0).0).collect();
    assert_eq!(verdicts, ["pass", "build-failed", "wrong", "pass"]);
}
