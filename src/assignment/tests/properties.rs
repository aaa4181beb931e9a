//! Properties of the parsers and the writer.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Lab, one_case};
use crate::assignment::folder::plain_text;
use crate::assignment::names::inner_name;
use crate::assignment::{case_to_yaml, units};
use crate::error::Error;
use crate::model::{Case, DataFile, Input, Key, OutputFile};

/// Text that is rich in what YAML treats specially.
fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        "[-a1 :#,'\"\\\\!&*?|>%@`~{}\\[\\]\t\u{1b}\u{85}\u{a0}\u{2028}é.]{0,8}",
        "(null|yes|011|3\\.00|---|\\.\\.\\.|<<|solution\\.c)",
        "\\PC{0,40}",
    ]
}

fn block() -> impl Strategy<Value = Vec<u8>> {
    (vec(text(), 0..4), "\n{0,2}").prop_map(|(lines, end)| (lines.join("\n") + &end).into_bytes())
}

fn input() -> impl Strategy<Value = Input> {
    let key =
        prop_oneof![Just(Key::Up), Just(Key::Tick), "[x5, \t:#'é]".prop_map(|key| key.parse().unwrap())];
    prop_oneof![
        vec(text(), 0..6).prop_map(Input::Lines),
        block().prop_map(Input::Stdin),
        vec(key, 0..20).prop_map(Input::Keys),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_written_case_loads_back(
        input in input(),
        args in vec(text(), 0..3),
        expect in proptest::option::of(block()),
        (given, written) in (block(), block()),
        points in 0.0..100.0,
    ) {
        let lab = Lab::new();
        let base = lab.load(one_case("")).template;
        let files = vec![DataFile { name: "in.c".into(), executable: given.starts_with(b"#!"), bytes: given.into() }];
        let outputs = vec![OutputFile { name: "out".into(), expect: Some(written) }];
        let case = Case { name: "b".into(), input, args, expect, files, outputs, points, ..base.clone() };
        let loaded = lab.with("cases/b.yaml", case_to_yaml(&case, &base)).load(one_case("")).cases.remove(1);
        prop_assert_eq!(format!("{loaded:?}"), format!("{case:?}"));
    }

    #[test]
    fn any_text_loads_or_is_refused_with_a_line(
        keys in vec(("(input|keys|files|compare|limits|args|points|group|chance|outputs)", text()), 1..3),
    ) {
        let keys: Vec<_> = keys.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        if let Err(error) = Lab::new().try_load(one_case(&keys.join("\n"))) {
            let Error::Input(message) = error else { panic!("{error}") };
            let line = message.split(':').nth(1).unwrap().parse::<usize>().unwrap();
            prop_assert!(line >= 3, "{}", message);
        }
    }

    #[test]
    fn units_scale_their_numbers(number in 1..1000_u64, gap in " ?") {
        prop_assert_eq!(units::time(&format!("{number}{gap}ms")), Ok(Duration::from_millis(number)));
        prop_assert_eq!(units::time(&format!("{number}.5{gap}s")), Ok(Duration::from_millis(number * 1000 + 500)));
        prop_assert_eq!(units::time(&number.to_string()), Ok(Duration::from_secs(number)));
        prop_assert_eq!(units::size(&format!("{number}{gap}MiB")), Ok(number << 20));
        prop_assert_eq!(units::size(&format!("{number}.5{gap}kB")), Ok(number * 1000 + 500));
    }

    #[test]
    fn an_accepted_file_name_stays_inside(name in "[a./]{0,8}") {
        if let Ok(name) = inner_name(&name) {
            let inside = |part| matches!(part, std::path::Component::Normal(_));
            prop_assert!(std::path::Path::new(&name).components().all(inside));
        }
    }

    #[test]
    fn crlf_text_becomes_the_same_text_with_lf(text in "[a é\n\t]{0,30}") {
        prop_assert_eq!(plain_text(text.replace('\n', "\r\n").into()), text.as_bytes());
    }
}
