use super::*;
use crate::language::Language::{C, Cpp, Go, Java, JavaScript, Python, Rust};

fn outline(language: Language, source: &str) -> Outline {
    Outline::of(language, source).unwrap()
}

fn lines_calling(name: &str, language: Language, source: &str) -> Vec<u32> {
    let names = outline(language, source).names;
    names.calls_to(name, &[&names]).map(|call| call.line).collect()
}

fn mutants(language: Language, source: &str) -> Vec<String> {
    let found = mutations(language, source.as_bytes()).unwrap();
    found.iter().map(|mutation| String::from_utf8(mutation.apply(source.as_bytes())).unwrap()).collect()
}

#[test]
fn functions_are_measured_without_blank_lines_or_comments_in_every_language() {
    let sources = [
        (C, "int f(void);\nchar *twice(int n) {\n\n  // why\n  return 0;\n}\n"),
        (Cpp, "int f();\nint &A::twice(int n) {\n\n  /* why\n */\n  return n;\n}\n"),
        (Java, "interface A { int f();\nstatic int twice(int n) {\n\n  // why\n  return n;\n}\n}"),
        (Python, "\ndef twice(n):\n    '''Why.\n\n    More.'''\n    n *= 2\n\n    return n\n# after\n"),
        (Go, "package a\nfunc (a A) twice(n int) int {\n\n  // why\n  return n\n}\n"),
        (JavaScript, "all.map(n => n);\nconst twice = (n) => {\n\n  // why\n  return n;\n};\n"),
        (Rust, "trait A { fn f(); }\nfn twice(n: i32) -> i32 {\n\n  /// why\n  n\n}\n"),
    ];
    for (language, source) in sources {
        for source in [source.to_owned(), source.replace('\n', "\r\n")] {
            let outline = outline(language, &source);
            let found: Vec<_> =
                outline.functions.iter().map(|f| (f.name.as_str(), f.line, f.code_lines)).collect();
            assert_eq!((found, outline.function_count), (vec![("twice", 2, 3)], 1), "{language:?}");
        }
    }
}

#[test]
fn the_header_may_follow_includes_and_is_not_counted_as_comments() {
    let c = outline(
        C,
        "#include <stdio.h>\n// Name: Ada\nint n; // count\n/*\n * two\n * lines\n */\n#define N 3 // size\n",
    );
    assert_eq!((c.header.as_str(), c.comment_lines), ("// Name: Ada\n", 4));
    let python = outline(Python, "#!/usr/bin/python3\n\"\"\"Name: Ada\"\"\"\nprint('# no')\n");
    assert_eq!((python.header.as_str(), python.comment_lines), ("\"\"\"Name: Ada\"\"\"\n", 0));
}

#[test]
fn words_in_strings_comments_and_disabled_code_are_not_calls() {
    let source = "// gets(a)\nchar *s = \"gets(a)\";\nchar *gets(char *);\nvoid f() {\n#if 0\ngets(s);\n#else\ngets(s);\n#endif\nfgets(s); ops.gets(s); }";
    assert_eq!(lines_calling("gets", C, source), [8]);
}

#[test]
fn calls_are_found_behind_macros_brackets_and_imports() {
    assert_eq!(lines_calling("system", C, "\n#define RUN(x) system(x)\nvoid f() { (system)(0); }"), [2, 3]);
    assert_eq!(lines_calling("goto", C, "void f() {\nend: goto end; }"), [2]);
    assert_eq!(
        lines_calling("std::sort", Cpp, "using namespace std;\nvoid f() { sort(a, b);\nv.sort(); }"),
        [2]
    );
    assert_eq!(lines_calling("sort", Cpp, "void f() { std::ranges::sort<int>(a);\nv->sort(); }"), [1, 2]);
    assert_eq!(
        lines_calling(
            "os.system",
            Python,
            "from os import system as run\nrun('x')\nimport os as o\no.system('')"
        ),
        [2, 4]
    );
    assert_eq!(lines_calling("math.pow", Python, "import math\npow(1, 2)\nx = f'{math.pow(1, 2)}'"), [3]);
    assert_eq!(
        lines_calling("System.exit", Java, "class A { void f() { java.lang.System.exit(1);\nexit(); } }"),
        [1]
    );
    assert_eq!(
        lines_calling("unwrap", Rust, "fn f() { a().b().unwrap();\nprintln!(\"{}\", x.unwrap()); }"),
        [1, 2]
    );
    assert_eq!(lines_calling("panic!", Rust, "fn f() { panic(1);\npanic!(); }"), [2]);
}

#[test]
fn a_students_own_function_of_a_forbidden_name_is_allowed() {
    assert_eq!(
        lines_calling("sort", Cpp, "void sort(V v) {\nstd::sort(a, b); }\nvoid g() { sort(v); }"),
        [2]
    );
    assert_eq!(
        lines_calling(
            "sort",
            Java,
            "class A { void sort() {\nArrays.sort(a); }\nvoid g() { A.sort(); this.sort(); } }"
        ),
        [2]
    );
    assert_eq!(lines_calling("eval", Python, "def run(eval=None):\n    eval(1)\neval(2)"), [3]);
    assert_eq!(
        lines_calling("exit", C, "void f(void (*exit)(int)) { exit(1); }\nvoid g() { exit(2); }"),
        [2]
    );
}

#[test]
fn a_function_of_the_same_name_does_not_excuse_the_librarys_method() {
    for (language, source) in [
        (Python, "def sort(xs):\n    xs.sort()\nsort([])"),
        (Java, "class A { static void sort(List<Integer> l) {\nl.sort(null); }\nvoid g() { sort(l); } }"),
        (Cpp, "void sort(std::list<int> &l) {\nl.sort(); }\nvoid g() { sort(l); }"),
        (Rust, "fn sort(v: &mut [u8]) {\nv.sort(); }\nfn g() { self::sort(v); }"),
    ] {
        assert_eq!(lines_calling("sort", language, source), [2], "{language:?}");
    }
}

#[test]
fn a_students_own_method_or_module_may_have_a_forbidden_name() {
    for (language, source) in [
        (Python, "class A:\n    def sort(self): pass\na.sort()"),
        (Java, "class A { void sort() {} void g(A a) { a.sort(); } }"),
        (Java, "class A { static void sort() {} void g() { A a = new A(); a.sort(); } }"),
        (Java, "class A { static void sort() {} void g() { A.sort(); } }"),
        (Cpp, "void A::sort() {}\nvoid g() { a.sort(); }"),
        (Rust, "impl A { fn sort(&self) {} }\nfn g() { a.sort(); }"),
    ] {
        assert_eq!(lines_calling("sort", language, source), [0; 0], "{source}");
    }
    let [main, helper] = ["import mine as m\nm.sort(xs)\nxs.sort()", "def sort(xs): pass"]
        .map(|source| outline(Python, source).names);
    assert_eq!(main.calls_to("sort", &[&main, &helper]).map(|call| call.line).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_function_that_is_handed_on_is_used() {
    let source =
        "map(sorted, rows)\nf = sorted\nmax(rows, key=sorted)\ng(sorted=True)\nisinstance(a, sorted)";
    assert_eq!(lines_calling("sorted", Python, source), [1, 2, 3]);
    assert_eq!(lines_calling("sqrt", Python, "import math as m\nmap(m.sqrt, xs)\nprint(row.sqrt)"), [2]);
    assert_eq!(lines_calling("set", Python, "f: Callable[[set], set] = g\ntype(a) in [set]"), [0; 0]);
    assert_eq!(lines_calling("lower", Python, "words.sort(key=str.lower)"), [1]);
    assert_eq!(lines_calling("Math.max", Java, "class A { void f() {\ns.reduce(Math::max); } }"), [2]);
    assert_eq!(
        lines_calling("max", Java, "class A { int max() {} void f() { g(this::max, A::max); } }"),
        [0; 0]
    );
}

#[test]
fn a_variable_may_have_a_forbidden_name() {
    for source in [
        "for max in xs: print(max)",
        "for i, max in fs: max(i)",
        "[max(1) for max in fs if max(2)]",
        "def f(): return max\nmax = 0",
        "min, *max = xs\nprint(max)",
        "def f(a, max=3, *rest): print(max, a.max)",
        "def f(max: int = 3): return lambda max: g(max)",
        "with f() as max: print(max)",
        "if (max := 3): print(max)",
        "match p:\n  case [a, max]: print(max)",
        "def max(a): pass\nmap(max, xs)",
    ] {
        assert_eq!(lines_calling("max", Python, source), [0; 0], "{source}");
    }
    assert_eq!(lines_calling("max", Python, "max = max(xs)\nfor max in max(ys): pass"), [1, 2]);
}

#[test]
fn keywords_classes_and_modules_can_be_forbidden() {
    assert_eq!(lines_calling("while", Python, "s = 'while'\nwhile s: pass  # while"), [2]);
    assert_eq!(lines_calling("import", Python, "import a\nfrom b import c"), [1, 2]);
    assert_eq!(lines_calling("new", Cpp, "int renew;\nint *p = new int;"), [2]);
    assert_eq!(lines_calling("for", Rust, "impl A for B {\nfn f() { for _ in x {} } }"), [2]);
    assert_eq!(lines_calling("Arrays", Java, "class A { void f() {\nArrays.fill(a, 0); } }"), [2]);
    let importing =
        |name, language, source| outline(language, source).names.imports_of(name).collect::<Vec<_>>();
    assert_eq!(
        importing("heapq", Python, "import os, heapq as h\nfrom heapq import x\nfrom a import heapq"),
        [1, 2]
    );
    assert_eq!(importing("java.util", Java, "import java.io.*;\nimport java.util.List;"), [2]);
    assert_eq!(importing("std::collections", Rust, "use std::collections::{A, B};"), [1]);
    assert_eq!(importing("string.h", C, "#include <string.h>\n"), [1]);
    assert_eq!(importing("time", C, "#include <time.h>\n"), [0; 0]);
}

#[test]
fn code_that_the_parser_cannot_follow_gets_the_benefit_of_the_doubt() {
    let source = "#ifdef A\nint f(int a) {\n#else\nint f(void) {\n#endif\n return 1; }\nint g(void) { return 2; }\nint main(void) { return 3; }\n";
    let outline = outline(C, source);
    assert!(outline.function_count >= 3);
    assert!(outline.functions.iter().all(|function| function.code_lines <= 5), "{:?}", outline.functions);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let deep = 30_000;
    let brackets = format!("{}f(1){}", "(".repeat(deep), ")".repeat(deep));
    let sources = [
        (C, format!("int g() {{ return {brackets}; }}")),
        (Python, format!("x = {brackets}")),
        (Java, format!("class A {{ void g() {{ f(1){}; }} }}", ".h()".repeat(deep))),
    ];
    for (language, source) in sources {
        assert_eq!(lines_calling("f", language, &source), [1], "{language:?}");
    }
    assert!(Outline::of(Cpp, &"{(".repeat(deep)).is_none_or(|outline| outline.functions.is_empty()));
}

#[test]
fn every_kind_of_bug_is_planted_in_every_language() {
    let sources = [
        (C, "void f() { if (a < 5) g(a == b + c); }", "if (!(a < 5))", "5) ;"),
        (Cpp, "void f() { if (a < 5) g(a == b + c); }", "if (!(a < 5))", "5) ;"),
        (Java, "class A { void f() { if (a < 5) g(a == b + c); } }", "if (!(a < 5))", "5) ;"),
        (Python, "if a < 5: g(a == b + c)", "if not (a < 5):", "5: pass"),
        (JavaScript, "if (a < 5) g(a == b + c)", "if (!(a < 5))", "5) ;"),
        (Go, "package a\nfunc f() { if a < 5 { g(a == b + c) } }", "if !(a < 5) {", "{ {} }"),
        (Rust, "fn f() { if a < 5 { g(a == b + c); } }", "if !(a < 5) {", "{ ; }"),
    ];
    for (language, source, negated, dropped) in sources {
        let mutants = mutants(language, source);
        let changes = [negated, "a <= 5", "a < 6", "a < 4", dropped, "a != b", "b - c"];
        assert_eq!(mutants.len(), changes.len(), "{mutants:#?}");
        for (mutant, change) in mutants.iter().zip(changes) {
            assert!(mutant.contains(change), "{mutant} lacks {change}");
        }
    }
}

#[test]
fn nothing_is_planted_where_it_could_not_matter() {
    assert_eq!(mutants(C, "// 1 < 2\nchar s[9] = \"1 < 2\";\n#if 0\nint n = 1;\n#endif\n"), [""; 0]);
    assert_eq!(
        mutants(Rust, "#[cfg(test)]\nmod tests { const N: u8 = 1; }\nfn f(v: Vec<u8>) -> u8 { t.0 }"),
        [""; 0]
    );
    assert_eq!(mutants(C, "#define LIVES 1 // each\n"), ["#define LIVES 0\n"]);
}

#[test]
fn javascripts_library_is_found_however_it_is_imported() {
    for (name, source, lines) in [
        ("sort", "// a.sort()\nall.sort(); `sort()`;", &[2][..]),
        ("sort", "const {sort} = require('./own');\nconst list = {sort() {}}; list.sort();", &[]),
        ("Math.max", "Math.max(1);\nall.reduce(Math.max); max(1);", &[1, 2]),
        ("fs.readFileSync", "const {readFileSync} = require('node:fs');\nreadFileSync(0);", &[2]),
        ("readFileSync", "import {readFileSync as read} from 'fs';\nread(0);", &[2]),
        ("Map", "const map = 1;\nnew Map(); show(map);", &[2]),
        ("max", "const max = 1;\nshow(max);", &[]),
        ("var", "let a;\nvar b;", &[2]),
    ] {
        assert_eq!(lines_calling(name, JavaScript, source), lines, "{name}: {source}");
    }
    let imports = outline(JavaScript, "require('node:fs');\nimport 'fs';\nshow('fs');").names;
    assert_eq!(Vec::from_iter(imports.imports_of("fs")), [1, 2]);
    assert_eq!(mutants(JavaScript, "if (a === b) {}"), ["if (a !== b) {}"]);
    assert_eq!(outline(JavaScript, "'use strict';\n// Name: Ada\nf();").header, "// Name: Ada\n");
}

#[test]
fn gos_library_is_found_by_package_and_name() {
    let source = "package a\nimport (\"sort\"; \"math/rand\")\nfunc f() { sort.Ints(a)\nmin := func() {}; min(); goto end }";
    let found = ["sort.Ints", "Ints", "min", "goto"].map(|name| lines_calling(name, Go, source));
    assert_eq!(found, [&[3][..], &[3], &[], &[4]]);
    assert_eq!(Vec::from_iter(outline(Go, source).names.imports_of("math/rand")), [2]);
}
