//! Finding a submission's language and entry point, building it, and explaining what broke.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use predicates::str::contains;

use crate::support::{GRADELINE, Project, assert_all_pass, check_with, outcome};

pub const EXPECTS_THREE: &str = "cases: [{name: three, input: [9], expect: '3'}]";
const C_ROOT: &str = "#include <math.h>\n#include <stdio.h>\nint main(void) { double x; scanf(\"%lf\", &x); printf(\"%g\", sqrt(x)); }";

pub fn class_of(files: &[(&str, &str)]) -> Project {
    let project = Project::with_assignment(EXPECTS_THREE);
    for (name, content) in files {
        project.write(&format!("class/{name}"), content);
    }
    project
}

#[test]
fn c_and_cpp_are_built_whatever_their_files_are_called() {
    let main = "#include <stdio.h>\n#include \"three.h\"\nint main(void) { printf(\"%d\", three()); }";
    let project = class_of(&[
        ("names/-é f.c", C_ROOT),
        ("upper/@MAIN.C", C_ROOT),
        ("several/src/game.c", main),
        ("several/include/three.h", "int three(void);"),
        ("several/src/three.c", "/* int main() { */ int three(void) { return 3; }"),
        ("several/test_three.c", "int main(void) { return 1; }"),
        ("several/run.py", "print('a helper')"),
        (
            "included/main.cpp",
            "#include <cstdio>\n#include \"part.cpp\"\nextern \"C\" int one();\nint main() { printf(\"%d\", two() + one()); }",
        ),
        ("included/part.cpp", "int two() { return 2; }"),
        ("included/one.c", "int one(void) { int new = 1; return new; }"),
    ]);
    let class = project.grade(&[]);
    class.iter().for_each(assert_all_pass);
    assert_eq!(class[2]["notes"][0], "ran src/game.c, and not test_three.c");
}

#[test]
fn javas_main_class_is_found_in_any_package() {
    let project = class_of(&[
        (
            "packaged/Play.java",
            "\u{feff}package a.b; public class Play { public static void main(String[] x) { System.out.print(Part.THREE()); } }",
        ),
        (
            "packaged/Part.java",
            "package a.b; class Part { static int THREE() { return 3; } public static void main(String[] demo) { String a = \"1\", b = \"2\"; } }",
        ),
    ]);
    project.write(
        "class/latin/Any.java",
        b"// caf\xe9\nclass Other { public static void main(String... x) { System.out.print(3); } }",
    );
    project.grade(&[]).iter().for_each(assert_all_pass);
}

#[test]
fn python_rust_and_built_programs_need_no_configuration() {
    let project = class_of(&[
        ("python/a_helper_with_a_long_name.py", "# Imported, so not the program.\nTHREE = 3"),
        ("python/play.py", "from a_helper_with_a_long_name import THREE\nprint(THREE)"),
        ("rust/game.rs", "mod part; fn main() { println!(\"{}\", part::THREE); }"),
        ("rust/part.rs", "pub const THREE: u8 = 3;"),
        ("cargo/Cargo.toml", "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2021\""),
        ("cargo/src/lib.rs", "pub const THREE: u8 = 3;"),
        ("cargo/src/main.rs", "fn main() { println!(\"{}\", game::THREE); }"),
    ]);
    project.write("root.c", C_ROOT);
    assert!(project.process("gcc").args(["root.c", "-lm", "-o", "class/built"]).status().unwrap().success());
    fs::set_permissions(project.path("class/built"), fs::Permissions::from_mode(0o644)).unwrap();
    let class = project.grade(&[]);
    assert_eq!(class.len(), 4);
    class.iter().for_each(assert_all_pass);
}

#[test]
fn make_builds_from_source_with_the_provided_files() {
    let project = Project::with_assignment(&format!("build: [make]\nprovide: [Makefile]\n{EXPECTS_THREE}"));
    project.write(
        "lab/Makefile",
        "game: game.c\n\t$(CC) game.c -lm -o made && cp -p made game && chmod 700 game && rm made\n",
    );
    project.write("work/game.c", C_ROOT).write("work/Makefile", "all:\n\tfalse\n");
    fs::copy("/bin/true", project.path("work/game")).unwrap();
    assert_all_pass(&project.check(&["lab", "work"]));
}

#[test]
fn a_toolchain_under_a_home_folder_works_and_opens_nothing_else_there() {
    let project = Project::with_assignment(EXPECTS_THREE);
    assert!(
        project.process("python3").args(["-m", "venv", "--without-pip", "home"]).status().unwrap().success()
    );
    let packages = fs::read_dir(project.path("home/lib")).unwrap().next().unwrap().unwrap().path();
    fs::write(packages.join("site-packages/course.py"), "THREE = 3").unwrap();
    let diary = project.write("home/diary", "private").path("home/diary");
    project.write(
        "main.py",
        format!("import course\ntry: open({diary:?})\nexcept PermissionError: print(course.THREE)"),
    );
    let mut gradeline = project.process(GRADELINE);
    gradeline.env("PATH", project.path("home/bin"));
    assert_all_pass(&check_with(gradeline, &["lab", "main.py"]));
}

#[test]
fn a_missing_or_broken_toolchain_is_never_a_students_zero() {
    let project = class_of(&[("c.c", C_ROOT), ("cpp.cpp", C_ROOT), ("java/A.java", "class A {}")]);
    project.write("tools/g++", "#!/bin/sh\necho 'fatal error: cannot execute cc1plus' >&2; exit 1");
    fs::set_permissions(project.path("tools/g++"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink("/usr/bin/gcc", project.path("tools/gcc")).unwrap();
    let mut grade = project.gradeline(&["grade", "lab", "class", "--out", "out"]);
    grade
        .env("PATH", project.path("tools"))
        .assert()
        .code(3)
        .stdout(contains("apt install default-jdk-headless"));
    let class = &project.json("out/results.json")["submissions"];
    assert_all_pass(&class[0]);
    for (result, reason) in [(&class[1], "cannot build anything"), (&class[2], "Java is not installed")] {
        let (verdict, explanation) = outcome(result, 0);
        assert!(
            verdict == "grader-error" && explanation.contains(reason) && result["score"].is_null(),
            "{result}"
        );
    }
}

#[test]
fn a_tool_that_the_assignments_shell_command_lacks_is_not_the_students_fault() {
    let verdict = |setting: &str| {
        let project = Project::with_assignment(&format!("{setting}\n{EXPECTS_THREE}"));
        project.write("work/own.sh", "also-absent");
        outcome(&project.check(&["lab", "work"]), 0).0.to_owned()
    };
    assert_eq!(verdict("run: [bash, -c, 'absent-tool own.sh | cat']"), "grader-error");
    assert_eq!(verdict("run: [sh, own.sh]\nbuild: [sh, -c, 'true && absent-tool']"), "grader-error");
    assert_eq!(verdict("run: [bash, -c, './absent; bash own.sh; true']"), "wrong");
}

#[test]
fn a_build_failure_leads_with_its_first_error() {
    let project = class_of(&[
        ("a.c", "int main(void) {\n char *warned = 1;\n first;\n second; }"),
        ("b.c", "#include <conio.h>\nint main(void) {}"),
        ("c.cpp", "void main() {}"),
        ("d.py", "print(3)\nif True print(3)"),
        ("e.rs", "fn main() {\n let x: u8 = \"\"; }"),
        ("f.c", "int helper(void) { return 3; }"),
        ("g.c", "int gone(void); int main(void) { return gone(); }"),
        ("h/bank.py.txt", "print(3)"),
    ]);
    let expected = [
        ("‘first’ undeclared", Some(3)),
        ("conio.h exists only on Windows", Some(1)),
        ("write `int main`", Some(1)),
        ("invalid syntax", Some(2)),
        ("mismatched types", Some(2)),
        ("no `main` function", None),
        ("undefined reference to `gone'", None),
        ("only bank.py.txt", None),
    ];
    for (result, (words, line)) in project.grade(&[]).iter().zip(expected) {
        let (verdict, explanation) = outcome(result, 0);
        assert!(verdict == "build-failed" && explanation.contains(words), "{result}");
        assert_eq!(result["cases"][0]["location"]["line"].as_u64(), line, "{result}");
    }
}

#[test]
fn a_crash_is_told_in_plain_words_with_its_line() {
    let project = class_of(&[
        ("a.c", "#include <string.h>\nint main(int n, char **v) {\n return strlen(v[n]); }"),
        ("b.c", "int main(int n, char **v) {\n\n return 7 / (n - 1); }"),
        ("c.c", "int f(int n) { return f(n + 1) + 1; }\nint main(void) { return f(0); }"),
        ("d.py", "def f():\n    return [][1]\nf()"),
        ("e/E.java", "class E { public static void main(String[] x) {\n Integer.parseInt(\"x\"); } }"),
        ("f.rs", "fn main() {\n\n Vec::<u8>::new()[0]; }"),
        ("g.c", "#include <stdlib.h>\nint main(void) { char *p = malloc(1);\n free(p);\n free(p); }"),
    ]);
    let expected = [
        ("pointer", "a.c", 3),
        ("divided by zero", "b.c", 3),
        ("ran out of stack", "c.c", 1),
        ("past the end", "d.py", 2),
        ("text that is not one", "E.java", 2),
        ("past the end", "f.rs", 3),
        ("freed the same memory twice", "g.c", 4),
    ];
    for (result, (words, file, line)) in project.grade(&[]).iter().zip(expected) {
        let (verdict, explanation) = outcome(result, 0);
        assert!(verdict == "crash" && explanation.contains(words), "{result}");
        assert_eq!(
            result["cases"][0]["location"],
            serde_json::json!({"file": file, "line": line}),
            "{result}"
        );
    }
}

#[test]
fn a_python_script_starts_as_it_would_by_hand() {
    let project = Project::new();
    project.write("work/game/start.py", "VALUE = 7");
    project.write(
        "work/game/main.py",
        "import os, pickle, sys, start
class Own: pass
def depth():
    try: return depth() + 1
    except RecursionError: return 1
print(__name__, sys.argv, os.path.relpath(__file__), start.VALUE, depth(), sys.getrecursionlimit())
print(sys.flags.no_site, sys._getframe().f_back, repr(copyright)[:9], len(sys.path), len(sys.meta_path))
print(sorted(globals().keys() - {'__annotations__'}), type(pickle.loads(pickle.dumps(Own()))))
exit()",
    );
    let mut by_hand = project.process("python3");
    let printed =
        by_hand.current_dir(project.path("work")).args(["-B", "game/main.py", "-x"]).output().unwrap().stdout;
    project.write("work/test_game.py", "# Keeps game/ from being unwrapped.");
    let expected = serde_json::json!(String::from_utf8(printed).unwrap());
    assert!(expected.to_string().contains("7 999 1000"));
    project.write(
        "lab/assignment.yaml",
        format!("compare: {{exit: true}}\ncases: [{{name: same, args: [-x], expect: {expected}}}]"),
    );
    assert_all_pass(&project.check(&["lab", "work"]));
}

#[test]
fn a_traceback_shows_only_the_students_own_code() {
    let project = Project::with_assignment(EXPECTS_THREE);
    let result = project.write("main.py", "input(), input()").check(&["lab", "main.py"]);
    let trace = result["cases"][0]["evidence"]["stderr"].as_str().unwrap();
    assert_eq!(
        trace.lines().filter(|line| line.contains("File")).collect::<Vec<_>>(),
        [r#"  File "main.py", line 1, in <module>"#]
    );
}

#[test]
fn what_a_class_shares_never_changes_what_builds() {
    // The first six make gradeline precompile their headers.
    let project = Project::with_assignment(EXPECTS_THREE);
    let program =
        |headers: &str, body: &str| format!("{headers}\nint main() {{ {body} std::printf(\"3\"); }}");
    let common = "#include <cstdio>\n#include <cassert>\n#include <utility>";
    for student in 0..6 {
        project.write(
            &format!("class/a{student}.cpp"),
            program(common, &format!("std::make_pair({student}, 0);")),
        );
    }
    project.write("class/b.cpp", program("#include <cstdio>", "std::make_pair(0, 0);"));
    project.write("class/c.cpp", program(&format!("#define NDEBUG\n{common}"), "assert(undeclared);"));
    project.write("class/d.cpp", program(common, "void unlinked(); unlinked();"));
    let class = project.grade(&["--jobs", "1"]);
    let last: Vec<_> = class[5..].iter().map(|result| outcome(result, 0).0).collect();
    assert_eq!(last, ["pass", "build-failed", "pass", "build-failed"]);
    assert_eq!(outcome(&class[8], 0).1, "undefined reference to `unlinked()'");
}

#[test]
fn c_links_with_whatever_the_plain_compiler_finds() {
    let printing = |declared: &str, value: &str| {
        format!(
            "#include <stdio.h>\n{declared}\nint main(int one, char **v) {{ printf(\"%d\", (int)({value})); }}"
        )
    };
    let project = class_of(&[
        ("maths-undeclared.c", &printing("double cbrt(double);", "cbrt(28.0 * one)")),
        ("own-maths.c", &printing("static int cbrt(int x) { return 3 * x; }", "cbrt(one)")),
        ("wide.c", &printing("", "((__int128)3 << 70) / ((__int128)one << 70)")),
        ("unwinder.c", &printing("int _Unwind_Backtrace();", "one ? 3 : _Unwind_Backtrace()")),
    ]);
    project.grade(&[]).iter().for_each(assert_all_pass);
}

#[test]
fn a_large_java_class_builds_as_a_small_one_does() {
    let project = Project::with_assignment(EXPECTS_THREE);
    for (student, value) in
        ["3", "2 + 1", "1 + 2", "4 - 1", "5 - 2", "6 - 3", "6 / 2", "three"].iter().enumerate()
    {
        let source =
            format!("class A {{ public static void main(String[] x) {{\n System.out.print({value}); }} }}");
        project.write(&format!("class/{student}/A.java"), source);
    }
    let class = project.grade(&["--jobs", "1"]);
    class[..7].iter().for_each(assert_all_pass);
    assert_eq!(outcome(&class[7], 0), ("build-failed", "cannot find symbol"));
}

#[test]
fn pythons_sets_and_warnings_are_as_by_hand() {
    let project = Project::new();
    let sets = "print({40, 8, 32, 0, 16, 24}, [n for n in {72, 64, 8, 0, 1024}])";
    for source in [sets, "print(1 is 1)"] {
        project.write("main.py", source);
        let by_hand = project.process("python3").arg("main.py").output().unwrap();
        let expected = serde_json::json!(String::from_utf8(by_hand.stdout).unwrap());
        let cases =
            format!("cases: [{{name: same, expect: {expected}}}, {{name: shows errors, expect: other}}]");
        let result = project.write("lab/assignment.yaml", cases).check(&["lab", "main.py"]);
        assert_eq!(outcome(&result, 0).0, "pass", "{result}");
        let warned =
            result["cases"][1]["evidence"]["stderr"].as_str().unwrap_or_default().contains("SyntaxWarning");
        assert_eq!(warned, source != sets, "{result}");
    }
}

#[test]
fn a_cases_file_can_replace_the_python_script() {
    let project =
        Project::with_assignment("cases: [{name: driver, files: {main.py: {text: print(3)}}, expect: '3'}]");
    assert_all_pass(&project.write("main.py", "print(4)").check(&["lab", "main.py"]));
}

#[test]
fn c_projects_build_as_their_own_makefiles_would_have_them() {
    let main = |opening: &str| {
        format!("{opening}\n#include <stdio.h>\nint main(void) {{ printf(\"%d\", three()); }}")
    };
    let (three, declared) = ("int three(void) { return 3; }", main("int three(void);"));
    let project = class_of(&[
        ("clash/src/main.c", &main("#include \"error.h\"")),
        ("clash/include/error.h", three),
        ("brackets/src/main.c", &main("#include <own/three.h>")),
        ("brackets/include/own/three.h", three),
        ("rooted/src/main.c", &main("#include \"include/three.h\"")),
        ("rooted/include/three.h", three),
        ("commented/main.c", &main("/*\n#include \"three.c\"\n*/\nint three(void);")),
        ("commented/three.c", three),
        ("tested/main.c", &declared),
        ("tested/three.c", three),
        ("tested/test.c", "#include \"three.c\"\nint main(void) { return 1; }"),
        ("framework/main.c", &main(three)),
        ("framework/tests/all.c", "#include \"unity.h\""),
        ("old/main.c", "#include <stdio.h>\nint main(n, v) int n; char **v; { puts(\"3\"); }"),
        ("old/test.c", "int main(void) { return 1; }"),
    ]);
    project.grade(&[]).iter().for_each(assert_all_pass);
}

#[test]
fn debugging_flags_do_not_change_what_links() {
    let project = Project::with_assignment(&format!("flags: {{c: [-g]}}\n{EXPECTS_THREE}"));
    project.write("main.c", C_ROOT.replace("#include <math.h>", "double sqrt(double);"));
    assert_all_pass(&project.check(&["lab", "main.c"]));
}

#[test]
fn a_test_that_is_asked_for_is_never_left_out() {
    let project = Project::with_assignment(&format!("submit: [main.c, test.c]\n{EXPECTS_THREE}"));
    project.write("work/main.c", C_ROOT).write("work/test.c", "#include \"unity.h\"");
    assert_eq!(outcome(&project.check(&["lab", "work"]), 0).0, "build-failed");
}

#[test]
fn java_projects_find_their_resources_and_need_no_junit() {
    let main = |name: &str| {
        format!(
            "package a; class Main {{ public static void main(String[] x) throws Exception {{
                System.out.print((char) Main.class.getResourceAsStream({name:?}).read()); }} }}"
        )
    };
    let project = class_of(&[
        ("flat/Main.java", &main("three.txt")),
        ("flat/three.txt", "3"),
        ("maven/src/main/java/a/Main.java", &main("/three.txt")),
        ("maven/src/main/resources/three.txt", "3"),
        ("maven/src/test/java/a/Cases.java", "package a;\nimport org.junit.Test;\nclass Cases {}"),
    ]);
    project.grade(&[]).iter().for_each(assert_all_pass);
}

#[test]
fn python_packages_run_as_with_dash_m() {
    let project = class_of(&[
        ("relative/app/__main__.py", "from .part import THREE\nprint(THREE)"),
        ("relative/app/part.py", "THREE = 3"),
        ("unwrapped/src/main.py", "from src.part import THREE\nprint(THREE)"),
        ("unwrapped/src/part.py", "THREE = 3"),
        ("project/src/main.py", "import part\nprint(part.THREE)"),
        ("project/part.py", "THREE = 3"),
        ("plain/main.py", "from collections import deque\nprint(__package__ or deque([3])[0])"),
        ("plain/deque.py", ""),
    ]);
    project.grade(&[]).iter().for_each(assert_all_pass);
}

#[test]
fn a_python_file_that_only_defines_or_installs_is_not_the_program() {
    let project = class_of(&[
        ("spare/sum.py", "print(3)"),
        ("spare/notes.py", "def unused():\n    print(4)"),
        ("installed/sum/cli.py", "print(3)"),
        ("installed/setup.py", "from setuptools import setup\nsetup()"),
    ]);
    project.grade(&[]).iter().for_each(assert_all_pass);
}

#[test]
fn a_students_own_shell_may_say_that_a_command_was_not_found() {
    let project = Project::with_assignment("cases: [{name: absent, args: [-c, absent], expect: '3'}]");
    let source =
        "#include <stdio.h>\nint main(void) { fputs(\"sh: 1: absent: not found\\n\", stderr); puts(\"3\"); }";
    assert_all_pass(&project.write("main.c", source).check(&["lab", "main.c"]));
}
