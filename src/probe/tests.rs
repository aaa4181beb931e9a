use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::draft::Draft;
use super::sampler::Sampler;
use super::shrink::Shrinker;
use super::vary::InputFormat;
use super::*;
use crate::assignment::{Generator, load};
use crate::model::{Case, Form, Judgement, Transcript, Turn, Typed};

fn generator(generate: &str) -> Generator {
    let folder = tempfile::tempdir().unwrap();
    let yaml = format!("reference: .\ncases: [{{name: a}}]\ngenerate: {generate}");
    std::fs::write(folder.path().join("assignment.yaml"), yaml).unwrap();
    load(folder.path()).unwrap().generators.remove(0)
}

fn draw(generator: &Generator, seed: u64) -> Result<Draft<'_>, String> {
    Draft::derive(generator, "", Some(Sampler::new(Rng::with_seed(seed))), None)
}

/// Every input of a small grammar, with `;` between lines.
fn language(generate: &str) -> Vec<String> {
    let generator = generator(generate);
    let inputs = (0..600).map(|seed| items(&draw(&generator, seed).unwrap().case.input).join(";"));
    inputs.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Shrinks the first input from `seed` on that fails.
fn shrunk(generator: &Generator, seed: u64, fails: impl Fn(&[String]) -> bool) -> Vec<String> {
    let mut drafts = (seed..seed + 5000).filter_map(|seed| draw(generator, seed).ok());
    let first = drafts.find(|draft| fails(&items(&draft.case.input))).unwrap();
    let mut test = |draft: &Draft| Ok((fails(&items(&draft.case.input)), 1));
    let mut shrinker = Shrinker::new(first, 1500, &mut test);
    shrinker.shrink(&InputFormat::default()).unwrap();
    items(&shrinker.best.case.input)
}

#[test]
fn each_pattern_gives_just_what_it_describes() {
    let grammars: [(&str, &[&str]); 12] = [
        ("{input: [011, yes, 3.00, a <<b>]}", &["011;yes;3.00;a <b>"]),
        ("{input: <-1..1>}", &["-1", "0", "1"]),
        ("{input: <-0.01..0.01>}", &["-0.01", "0.00", "0.01"]),
        ("{input: '<[ab]{1,2}>'}", &["a", "aa", "ab", "b", "ba", "bb"]),
        ("{input: [<n=0..2>, {repeat: n, as: i, of: x<i*2>}]}", &["0", "1;x2", "2;x2;x4"]),
        ("{input: {one_of: {a: 1, b: 0, <c|d>: 2}}}", &["a", "c", "d"]),
        ("{input: {set: {n: <0..1>}, one_of: [{if: n == 0, of: zero}, {if: n, of: n<n>}]}}", &["n1", "zero"]),
        ("{input: {shuffle: [a, [b, c]]}}", &["a;b;c", "b;c;a"]),
        ("{input: {repeat: 0..2, join: '+', of: a}}", &["", "a", "a+a"]),
        ("{input: [<none>, (<two>)], rules: {none: [], two: [a, b]}}", &["(a;b)"]),
        ("{stdin: <a=1..2> <a..2>}", &["1 1", "1 2", "2 2"]),
        ("{keys: [up x2, <q|space>]}", &["up;up;q", "up;up;space"]),
    ];
    for (generate, expected) in grammars {
        assert_eq!(language(generate), expected, "{generate}");
        let generator = generator(generate);
        let draft = draw(&generator, 0).unwrap();
        let others =
            grammars.iter().flat_map(|(_, inputs)| *inputs).chain(&["2", "-0", "2;x2", "2 1", "a+", "a;a"]);
        for input in others.filter(|_| !generate.contains("keys")) {
            let allowed = draft.with_items(input.split(';').map(String::from).collect()).is_ok();
            assert_eq!(allowed, expected.contains(input), "{generate} and {input}");
        }
    }
}

#[test]
fn files_and_arguments_share_their_variables_with_the_input() {
    let generator =
        generator("{args: [-v], generated_files: {n.txt: <n=1..999>}, generated_args: <n+1>, input: <n>}");
    let case = draw(&generator, 3).unwrap().case;
    let n: u32 = items(&case.input)[0].parse().unwrap();
    assert_eq!(
        (&*case.files[0].bytes, case.args),
        (format!("{n}\n").as_bytes(), vec!["-v".into(), (n + 1).to_string()])
    );
}

#[test]
fn a_grammar_that_cannot_end_gives_no_input_and_no_crash() {
    for generate in [
        "{input: <a>, rules: {a: x<a>}}",
        "{input: {repeat: 999999999999, of: []}}",
        "{input: [<a=x|x>, {repeat: 99, set: {a: <a><a>}, of: <a=y|y>}, {repeat: 99, of: {set: {a: <a><a>}}}]}",
    ] {
        assert!(draw(&generator(generate), 1).err().unwrap().contains("too long"), "{generate}");
    }
    let bushy = generator("{input: <e>, rules: {e: {one_of: [1, {weight: 9, of: (<e>+<e>)}]}}}");
    assert!((0..5).all(|seed| draw(&bushy, seed).is_ok()));
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn shrinking_keeps_counts_true_and_reaches_the_least_input(seed in 0..1_000_000u64) {
        let generator = generator("{input: [<n=0..20>, {repeat: n, of: <-999..999>}, {repeat: 0..9, of: <a|b|c>}, end]}");
        let fails = |lines: &[String]| {
            let numbers: Vec<i64> = lines[1..].iter().map_while(|line| line.parse().ok()).collect();
            assert_eq!((lines[0].parse(), lines.last().unwrap().as_str()), (Ok(numbers.len()), "end"));
            numbers.iter().any(|&number| number >= 137) && lines.contains(&"c".into())
        };
        prop_assert_eq!(shrunk(&generator, seed, fails), ["1", "137", "c", "end"]);
    }

    #[test]
    fn numbers_that_must_be_equal_shrink_together(seed in 0..1_000_000u64) {
        let generator = generator("{input: {repeat: 0..20, of: <put|get> <1..500>}}");
        let fails = |lines: &[String]| lines.iter().any(|line| line.starts_with("put") && lines.contains(&line.replace("put", "get")));
        let mut least = shrunk(&generator, seed, fails);
        least.sort();
        prop_assert_eq!(least, ["get 1", "put 1"]);
    }

    #[test]
    fn a_rule_that_uses_itself_shrinks_to_its_failing_part(seed in 0..1_000_000u64) {
        let generator = generator("{input: <e>, rules: {e: {one_of: [{weight: 3, of: <0..9>}, (<e>+<e>), (<e>/<e>)]}}}");
        prop_assert_eq!(shrunk(&generator, seed, |lines| lines[0].contains('/')), ["(0/0)"]);
    }
}

#[test]
fn lines_of_a_longer_rule_are_kept_alone_if_other_rules_allow_them() {
    let generator =
        generator("{input: [begin, {repeat: 1..4, one_of: [go <0..9999>, [go 1, go 7777, stay, go 3]]}]}");
    assert_eq!(shrunk(&generator, 0, |lines| lines.contains(&"go 7777".into())), ["begin", "go 7777"]);
    assert_eq!(shrunk(&generator, 0, |lines| lines.contains(&"stay".into())).len(), 5);
}

/// The run of a program that prompts for a count and then for that many numbers.
fn counted_run(lines: &[&str]) -> (Vec<String>, Transcript) {
    let count: usize = lines[0].parse().unwrap_or(0);
    let mut turns = vec![Turn { output: b"How many? ".into(), ..Turn::default() }];
    for index in 0..=count.min(lines.len()) {
        let input = lines.get(index).map_or(Typed::EndOfInput, |&line| Typed::Line(line.into()));
        let output = if index < count { format!("Number {}: ", index + 1) } else { "Done.\n".into() };
        turns.push(Turn { input: Some(input), output: output.into(), ..Turn::default() });
    }
    (
        lines.iter().map(|&line| line.into()).collect(),
        Transcript { form: Form::Lines, turns, ..Transcript::of_text(Vec::new()) },
    )
}

#[test]
fn a_variation_is_admitted_only_if_it_is_like_the_cases() {
    let mut input_format = InputFormat::default();
    for case in [&["3", "10", "-5", "40"][..], &["2", "7", "8"]] {
        let (lines, run) = counted_run(case);
        input_format.learn(&lines, &run);
    }
    let admits = |lines: &[&str]| {
        let (lines, run) = counted_run(lines);
        input_format.admit(&lines, &run)
    };
    assert!(admits(&["3", "0", "0", "39"]) && admits(&["1", "-5"]));
    for illegal in [&["2", "1"][..], &["1", "1", "1"], &["1", "41"], &["1", "one"], &["1", "1 2"], &["0"]] {
        assert!(!admits(illegal), "{illegal:?}");
    }
}

#[test]
fn the_fewest_findings_leave_out_one_that_others_make_needless() {
    let counterexample = |exposes: &[usize]| Counterexample {
        case: Case::default(),
        shown: Case::default(),
        judgement: Judgement::default(),
        generated_files: Vec::new(),
        exposes: exposes.into(),
    };
    let counterexamples = [&[1][..], &[1, 2, 3, 4], &[0, 1, 2], &[3, 4, 5]].map(counterexample);
    let chosen: Vec<_> =
        fewest(&counterexamples).iter().map(|counterexample| counterexample.exposes.clone()).collect();
    assert_eq!(chosen, [[0, 1, 2], [3, 4, 5]]);
}
