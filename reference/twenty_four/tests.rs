//! Twenty-four's rules, puzzles, following and players, played in memory.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;

use super::game::Game;
use super::player::{Player, rounds_up};
use super::puzzles::{self, LEVELS};
use super::rules::{Outcome, Puzzle, judge};
use super::solver::solve;
use crate::reference::dialogue::rehearsal::*;
use crate::reference::protocol::Turn;

fn game(seed: u64, followed: Option<&[Turn]>) -> Game {
    Game::new(files(&LEVELS), Rng::with_seed(seed), followed)
}

/// A student's program that always draws `puzzle`.
fn student([a, b, c, d]: Puzzle) -> Game {
    let text = format!("{a} {b} {c} {d}\n");
    Game::new(files(&LEVELS.map(|(name, _)| (name, text.as_str()))), Rng::with_seed(0), None)
}

fn follow(turns: &[Turn]) -> Rehearsal {
    replaying(game(0, Some(turns)), turns)
}

fn player(strategy: &str, seed: u64) -> impl FnMut(&Turn) -> Option<String> + use<> {
    let mut player = Player::new(strategy, Rng::with_seed(seed)).unwrap();
    move |turn| player.choose(&turn.output)
}

fn bundled(level: usize) -> Vec<Puzzle> {
    puzzles::parse(LEVELS[level].1).unwrap()
}

#[test]
fn answers_are_worked_out_as_the_handout_says() {
    for (answer, results, outcome) in [
        ("(8-4)*4+8", &[4, 16, 24][..], Outcome::Value(24)),
        ("(8 / (4 - (8 / 4)))", &[2, 2, 4], Outcome::Value(4)),
        ("8-4-4*8", &[4, 32, -28], Outcome::Value(-28)),
        ("(4-8)/(4+8)", &[-4, 12, 0], Outcome::Value(0)),
        ("8+4*4)-8", &[16, 24], Outcome::SurplusClosing),
        ("84+4*8", &[32, 36], Outcome::SurplusValues),
        ("8x4", &[], Outcome::InvalidSymbol),
        ("8+8+8+4", &[], Outcome::WrongNumbers),
    ] {
        let working = judge([4, 4, 8, 8], answer);
        let steps: Vec<_> = working.steps.iter().map(|step| step.result).collect();
        assert_eq!((&steps[..], working.outcome, working.open), (results, outcome, None), "{answer}");
    }
}

#[test]
fn open_rules_are_remarked_on_in_their_own_turn() {
    let open_turn = |typed: &[&str]| typing(student([4, 4, 8, 8]), typed).open_turn();
    for answer in
        ["8/(4-4)+8", "(8+4+4+8", "-8+4+4+8", "8+4+4+8*", "8+4()+4+8", "8+4)*(4+8", "84)+4+8", " ", "8\t4"]
    {
        assert_eq!(open_turn(&["E", answer, "3"]), Some(2), "{answer}");
    }
    assert_eq!(open_turn(&["Hard"]), Some(1));
    assert_eq!(open_turn(&["E", "8+4+4+8", "4"]), Some(3));
    assert_eq!(open_turn(&["E", "8+4+4+8"]), Some(3));
    assert_eq!(open_turn(&["E", "8+4+4+8", "3"]), None);
    assert_eq!(typing(Game::new(files(&[]), Rng::with_seed(0), None), &["E"]).open_turn(), Some(0));
}

#[test]
fn deep_parentheses_are_no_trouble() {
    let answer = format!("{}8+4+4+8{}", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(judge([4, 4, 8, 8], &answer).outcome, Outcome::Value(24));
}

#[test]
fn every_bundled_puzzle_can_be_solved_and_belongs_to_one_level() {
    let mut seen = BTreeSet::new();
    for (level, (name, text)) in LEVELS.into_iter().enumerate() {
        assert!(puzzles::is_regular(text, &bundled(level)), "{name}");
        for mut puzzle in bundled(level) {
            assert_eq!(judge(puzzle, &solve(puzzle).unwrap()).outcome, Outcome::Value(24));
            puzzle.sort_unstable();
            assert!(seen.insert(puzzle), "{puzzle:?}");
        }
    }
    assert_eq!(solve([1, 1, 1, 1]), None);
}

#[test]
fn the_thousand_puzzles_are_bundled_ones_in_other_orders() {
    let sorted = |mut puzzle: Puzzle| {
        puzzle.sort_unstable();
        puzzle
    };
    let known: BTreeSet<_> = (0..3).flat_map(bundled).map(sorted).collect();
    let thousand = puzzles::parse(include_str!("../../cases/twenty-four/thousand.txt")).unwrap();
    assert_eq!(thousand.into_iter().filter(|&puzzle| known.contains(&sorted(puzzle))).count(), 1000);
}

#[test]
fn the_players_do_what_they_say_on_every_bundled_puzzle() {
    for (puzzle, seed) in (0..3).flat_map(bundled).zip(0..) {
        let play = |strategy| against(student(puzzle), player(strategy, seed));
        let (missed, truncated, mistyped) = (play("miss"), play("truncate"), play("mistype"));
        assert_eq!([&missed.open, &truncated.open, &mistyped.open], [&None; 3], "{puzzle:?}");
        assert_eq!(missed.output().matches("did not evaluate").count(), 5, "{puzzle:?}");
        let first_answer = truncated.turns[2].input.as_ref().unwrap();
        assert!(judge(puzzle, first_answer).steps.iter().any(rounds_up), "{puzzle:?}");
        let errors = ["Invalid symbol", "all four numbers,", "closing", "many values"];
        assert_eq!(errors.map(|error| mistyped.output().matches(error).count()), [2, 3, 2, 1], "{puzzle:?}");
    }
    assert_eq!(against(game(1, None), player("solve", 1)).output().matches("genius").count(), 6);
}

#[test]
fn a_puzzle_from_elsewhere_is_illegal() {
    let illegal = |puzzle| follow(&typing(student(puzzle), &["M"]).turns).illegal.unwrap();
    assert_eq!(illegal([1, 1, 1, 1]), (1, "the numbers 1, 1, 1, 1 are not a line of medium.txt".into()));
    assert!(illegal(bundled(2)[0]).1.ends_with("not a line of medium.txt, but of hard.txt"));
    let [a, b, c, d] = bundled(1)[0];
    assert!(illegal([d, a, b, c]).1.ends_with("not a line of medium.txt"));
}

#[test]
fn one_puzzle_in_every_round_is_illegal_only_after_enough_rounds() {
    let illegal = |draws: usize| {
        let typed = [vec!["E"], vec!["?"; draws - 1]].concat();
        follow(&typing(student(bundled(0)[0]), &typed).turns).illegal.map(|(turn, _)| turn)
    };
    assert_eq!((illegal(7), illegal(8)), (None, Some(8)));
}

#[test]
fn the_student_chooses_the_steps_before_a_surplus_parenthesis_and_the_error_for_a_zero() {
    let puzzle @ [a, b, c, d] = bundled(0)[0];
    let is_followed = |answer: String, ours: &str, theirs: &str| {
        let mut turns = typing(student(puzzle), &["E", &answer]).turns;
        assert!(turns[2].output.contains(ours), "{answer}");
        turns[2].output = turns[2].output.replace(ours, theirs);
        follow(&turns).first_difference(&turns).is_none()
    };
    let step = format!("{a} + {b} = {}.\n", a + b);
    assert!(is_followed(format!("{a}+{b})+{c}+{d}"), &step, ""));
    assert!(is_followed(format!("{a}+{b})+{c}+{d}"), &step, &format!("{step}-3 - -4 = 1.\n")));
    assert!(!is_followed(format!("{a}+{b})+{c}+{d}"), "closing parentheses", "values"));
    assert!(!is_followed(format!("{a}+{b}+{c}+{d}"), &step, ""));
    let (numbers, symbol) =
        ("You must use all four numbers, and use each one only once", "Invalid symbol entered");
    assert!(is_followed(format!("{a}+{b}+{c}+{d}0"), numbers, symbol));
    assert!(!is_followed(format!("{a}+{b}+{c}+{d}1"), numbers, symbol));
}

#[test]
fn a_puzzle_that_no_player_could_see_is_illegal() {
    let turns = held_back(&typing(game(0, None), &["E"]).turns);
    assert!(follow(&turns).illegal.unwrap().1.contains("before it showed the puzzle"));
}

#[test]
fn a_broken_file_is_named_with_its_line() {
    let game = Game::new(files(&[("hard.txt", "1 2 3 4\r\n\r\n1,2,3,4\r\n")]), Rng::with_seed(0), None);
    assert!(typing(game, &["H"]).output().starts_with("I cannot use hard.txt: line 3 is not four digits"));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn parentheses_that_state_the_usual_order_change_nothing(
        [a, b, c, d] in prop::array::uniform4(1..=9_u8), low in "[+-]", high in "[*/]", last in "[*/+-]",
    ) {
        let stated = if "*/".contains(&last) {
            format!("{a}{low}(({b}{high}{c}){last}{d})")
        } else {
            format!("({a}{low}({b}{high}{c})){last}{d}")
        };
        let plain = format!("{a} {low} {b} {high} {c} {last} {d}");
        prop_assert_eq!(judge([a, b, c, d], &plain), judge([d, c, b, a], &stated));
    }

    #[test]
    fn any_right_game_is_followed_exactly(seed: u64) {
        let played = against(game(seed, None), player("random", seed));
        prop_assert_eq!(&played.open, &None);
        for turns in [played.turns.clone(), held_back(&played.turns)] {
            let followed = follow(&turns);
            prop_assert_eq!((followed.output(), followed.illegal), (played.output(), None));
        }
    }

    #[test]
    fn nonsense_never_causes_a_panic(
        answers in prop::collection::vec("([-+*/() ]{0,3}4){2}([-+*/() ]{0,3}8){2}[()]{0,2}|[123]|.{0,4}", 0..20),
        shown in prop::collection::vec("(-?[0-9]{1,22}, ){4}|([0-9], ){4}|.{0,5}", 20),
    ) {
        typing(student([4, 4, 8, 8]), &answers);
        let turns: Vec<_> = shown.into_iter().map(|output| Turn { output, ..Turn::default() }).collect();
        typing(game(0, Some(&turns)), &answers);
        let mut player = player("random", 0);
        prop_assert!(turns.iter().cycle().take(50).any(|turn| player(turn).is_none()));
    }
}
