use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn refusal(generate: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let yaml = format!("reference: .\ncases: [{{name: a}}]\ngenerate:\n{generate}");
    std::fs::write(folder.path().join("assignment.yaml"), yaml).unwrap();
    let error = crate::assignment::load(folder.path()).unwrap_err().to_string();
    error.split_once("assignment.yaml:").unwrap().1.to_owned()
}

#[test]
fn a_slip_in_a_grammar_is_named_with_its_line() {
    let mistakes = [
        (
            "  input:\n  - a\n  - <comand>\n  rules: {command: b}",
            "6: unknown rule or variable `comand`; did you mean `command`?",
        ),
        ("  input: a < b", "4: `a < b` has a `<` with no `>`"),
        ("  input: <9..1>", "4: in `<9..1>`: the range `9..1` is empty"),
        ("  input: {repeat: 3}", "4: this needs exactly one of `of`"),
        ("  input: {repeat: n, of: a}\n  rules: {n: <1..3>}", "4: `n` is a rule"),
        ("  input: <n=1..3>\n  rules: {n: a}", "5: `n` is both"),
        ("  input: {weight: 2, of: a}", "4: `weight` belongs"),
        ("  input: {one_of: []}", "4: `one_of` needs an alternative"),
        ("  input: a\n  player: b", "4: a generator needs exactly one"),
        ("  input: a\n  generated_files:\n    ../x: b", "6: "),
        ("  input: {if: 1 +, of: a}", "4: `1 +` is not"),
    ];
    for (generate, message) in mistakes {
        assert!(refusal(generate).starts_with(message), "{}", refusal(generate));
    }
}

#[test]
fn expressions_have_the_usual_precedence() {
    let variable = |name: &str| Ok(Value::of_text(if name == "n" { "7" } else { "north" }));
    let sums = [
        ("1+n*2", 15),
        ("(1+n)*2", 16),
        ("n-2-3", 2),
        ("-n%9", 2),
        ("n/2", 3),
        ("n>=7 and way=='north'", 1),
        ("n<7 or way!='north'", 0),
    ];
    for (text, value) in sums {
        assert_eq!(text.parse::<Expression>().unwrap().evaluate(&variable), Ok(value), "{text}");
    }
    for text in ["n/0", "way+1", "9223372036854775807+n"] {
        assert!(text.parse::<Expression>().unwrap().evaluate(&variable).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_text_is_read_or_refused_and_doubling_escapes_it(text in r"(<[\[\]{},.|=()'*+é0-9a-c-]{0,12}>?|[a >]){0,5}") {
        let _ = Pattern::parse(&text);
        let mut literal = String::new();
        Pattern::parse(&text.replace('<', "<<")).unwrap().visit(&mut |part| {
            if let Pattern::Literal(part) = part {
                literal += part;
            }
        });
        prop_assert_eq!(literal, text);
    }
}
