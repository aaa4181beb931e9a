//! The plain words for a crash are true of it.

use crate::support::{Project, outcome};

#[test]
fn a_crash_is_explained_by_its_type_and_never_by_the_students_own_message() {
    let java = |body: &str| {
        format!("import java.util.*;\nclass M {{ public static void main(String[] x) {{ {body}; }} }}")
    };
    let programs = [
        ("a/M.java", java("new LinkedList<>().removeFirst()"), "with NoSuchElementException"),
        ("b/M.java", java("new Scanner(System.in).nextInt()"), "because it read after the input had run out"),
        ("c/M.java", java("throw new Error(\"NullPointer, by zero\")"), "with Error"),
        ("d/M.java", java("int n = 1 / x.length"), "because it divided by zero"),
        ("e.py", "raise ValueError('cannot divide by zero items')".into(), "with ValueError"),
        (
            "f.py",
            "class OutOfMemoryError(Exception): pass\nraise OutOfMemoryError()".into(),
            "with OutOfMemoryError",
        ),
        ("g.py", "1 % 0".into(), "because it divided by zero"),
        ("h.py", "input()".into(), "because it read after the input had run out"),
        ("i.py", "None.size".into(), "because it used a null pointer"),
        ("j.rs", "fn main() { panic!(\"row out of bounds\") }".into(), "with row out of bounds"),
        ("k.rs", "fn main() { \"x\".parse::<u8>().expect(\"number\"); }".into(), "because it read a number"),
        (
            "l.c",
            "int main(int n, char **v) { return *(volatile char *)(long)n; }".into(),
            "because it used a null",
        ),
    ];
    let project = Project::with_assignment("cases: [{name: greets, expect: hi}]").sharing_cache();
    programs.iter().for_each(|(name, source, _)| _ = project.write(&format!("class/{name}"), source));
    for (result, (name, _, words)) in project.grade(&[]).iter().zip(&programs) {
        let (verdict, explanation) = outcome(result, 0);
        assert!(verdict == "crash" && explanation.contains(&format!("crashed {words}")), "{name}: {result}");
    }
}

#[test]
fn a_second_reader_of_redirected_input_is_named_only_where_it_is_the_cause() {
    let cases =
        r#"cases: [{name: two, stdin: "3\n4\n", expect: "7"}, {name: short, stdin: "3\n", expect: "3"}]"#;
    let project = Project::with_assignment(cases).sharing_cache();
    let reads = [
        ("a", "new Scanner(System.in).nextInt()", "a second Scanner"),
        (
            "b",
            "Integer.parseInt(new BufferedReader(new InputStreamReader(System.in)).readLine())",
            "a second reader",
        ),
    ];
    for (id, read, _) in reads {
        let source = format!(
            "import java.io.*; import java.util.*;\nclass M {{ static int read() throws Exception {{ return {read}; }}\n\
             public static void main(String[] x) throws Exception {{ System.out.println(read() + read()); }} }}"
        );
        project.write(&format!("class/{id}/M.java"), source);
    }
    for (result, (.., named)) in project.grade(&[]).iter().zip(reads) {
        let [(verdict, starved), (_, short)] = [0, 1].map(|case| outcome(result, case));
        assert!(verdict == "crash" && starved.contains(named), "{starved}");
        assert!(short.contains("because it read") && !short.contains("second"), "{short}");
    }
}
