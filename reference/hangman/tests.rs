//! Hangman's rules, following and players, played in memory.

use fastrand::Rng;
use proptest::prelude::*;

use super::game::Game;
use super::player::Player;
use super::rules::{Guess, Round};
use super::words::{BUILT_IN, Words};
use crate::reference::dialogue::rehearsal::*;
use crate::reference::protocol::Turn;

const RHYMES: &str = "4\nBALL\nMALL\nMILL\nMOON\n";
const LOSING: [&str; 6] = ["yes", "J", "Q", "V", "X", "Z"];

fn game(words: &str, seed: u64, followed: Option<&[Turn]>) -> Game {
    Game::new(files(&[("words.txt", words)]), Rng::with_seed(seed), followed)
}

/// A student's program that always draws `word`.
fn student(word: &str) -> Game {
    game(&format!("1\n{word}\n"), 0, None)
}

fn lines(text: &str) -> Vec<&str> {
    ["words.txt"].into_iter().chain(text.split(' ')).collect()
}

fn follow(words: &str, turns: &[Turn]) -> Rehearsal {
    replaying(game(words, 0, Some(turns)), turns)
}

fn player(strategy: &str, words: &str, seed: u64) -> impl FnMut(&Turn) -> Option<String> + use<> {
    let mut player = Player::new(strategy, &files(&[("words.txt", words)]), Rng::with_seed(seed)).unwrap();
    move |turn| player.choose(&turn.output)
}

#[test]
fn a_round_prints_the_handouts_messages() {
    let played = typing(student("MALL"), &lines("yes L B L M A no"));
    let state = |misses, puzzle| {
        format!(
            "\nYou currently have {misses} incorrect guesses.\nHere is your puzzle:\n{puzzle}\nPlease enter your guess.\n"
        )
    };
    let said: Vec<_> = played.turns.iter().map(|turn| turn.output.as_str()).collect();
    assert_eq!(said[2], state(0, "_ _ _ _ "));
    assert_eq!(
        said[3],
        format!("Congratulations, you guessed a letter in the puzzle!\n{}", state(0, "_ _ L L "))
    );
    assert_eq!(said[4], format!("Sorry, that letter is NOT in the puzzle.\n{}", state(1, "_ _ L L ")));
    assert_eq!(
        said[5],
        format!(
            "Sorry, you have guessed that letter already.\nNow it counts as a miss.\n{}",
            state(2, "_ _ L L ")
        )
    );
    assert_eq!(said[7], format!("Congratuations! You got the correct word, MALL.\n\n{}", said[1]));
    assert_eq!((said[8], played.open), ("Thanks for playing!\n", None));
}

#[test]
fn open_rules_are_remarked_on_in_their_own_turn() {
    for (typed, turn) in [
        ("YES", 2),
        ("yes m", 3),
        ("yes MA", 3),
        ("yes 7", 3),
        ("yes B B B B B no", 7),
        ("yes M", 4),
        ("yes M A L yes", 6),
    ] {
        assert_eq!(typing(student("MALL"), &lines(typed)).open_turn(), Some(turn), "{typed}");
    }
    assert_eq!(typing(student("MALL"), &["absent.txt", "no"]).open_turn(), Some(1));
    assert_eq!(typing(game("2\nMALL\n", 0, None), &lines("no")).open_turn(), Some(1));
}

#[test]
fn any_way_of_saying_yes_starts_a_round() {
    for (answer, starts) in [("y", true), ("Yes", true), ("YES", true), ("n", false), ("No", false)] {
        assert_eq!(typing(student("MALL"), &lines(answer)).output().contains("_ _ _ _"), starts, "{answer}");
    }
}

#[test]
fn a_round_may_close_as_the_courses_prose_has_it_but_must_tell_the_truth() {
    let (hit, miss) = (
        "Congratulations, you guessed a letter in the puzzle!\n",
        "Sorry, that letter is NOT in the puzzle.\n",
    );
    let solved = "\nYou currently have 0 incorrect guesses.\nHere is your puzzle:\nM A L L \n";
    let (won, lost) = ("yes M A L no", "yes J Q V X Z no");
    for (typed, before, is_right) in [
        (won, hit, true),
        (won, &format!("{hit}{solved}"), true),
        (lost, miss, true),
        (won, miss, false),
        (lost, hit, false),
        (lost, solved, false),
    ] {
        let mut turns = typing(student("MALL"), &lines(typed)).turns;
        let last_guess = turns.len() - 2;
        turns[last_guess].output.insert_str(0, before);
        let difference = follow(RHYMES, &turns).first_difference(&turns);
        assert_eq!(difference, (!is_right).then_some(last_guess), "{typed}: {before}");
    }
}

#[test]
fn a_word_file_as_a_person_writes_it_is_played() {
    assert_eq!(Words::parse("mall\r\n\r\n Moon").unwrap().list, ["MALL", "MOON"]);
    assert!(Words::parse("1\nit's\n").unwrap_err().contains("IT'S"));
    assert!(typing(student("MALL"), &["", "yes"]).output().contains("_ _ _ _"));
}

#[test]
fn a_bug_is_reported_in_its_own_turn_and_on_the_students_word() {
    let mut turns = typing(student("MILL"), &lines("yes M L I no")).turns;
    turns[4].output = turns[4].output.replace("M _ L L", "M _ L _");
    let followed = follow(RHYMES, &turns);
    assert_eq!((followed.first_difference(&turns), followed.illegal.clone()), (Some(4), None));
    assert_eq!(followed.turns[5].output, turns[5].output);
}

#[test]
fn a_bug_that_another_word_explains_is_named_when_the_word_comes_out() {
    let mut turns = typing(student("MALL"), &lines("yes L J Q V X Z no")).turns;
    turns.iter_mut().for_each(|turn| turn.output = turn.output.replace("_ _ L L", "_ _ L _"));
    let rule = "this round's word is MALL, so the earlier puzzle __L_ should have been __LL";
    assert_eq!(follow("2\nMALL\nMILK\n", &turns).illegal, Some((8, rule.into())));
}

#[test]
fn a_word_from_elsewhere_is_illegal_once_it_shows() {
    let illegal = |word, typed| follow(RHYMES, &typing(student(word), &lines(typed)).turns).illegal.unwrap();
    assert_eq!(illegal("MULL", "yes M L U no"), (5, "this round's word, MULL, is not in words.txt".into()));
    assert_eq!(illegal("MALLS", "yes"), (2, "no word in words.txt has the length of this puzzle, 5".into()));
}

#[test]
fn one_word_in_every_round_is_illegal_only_after_enough_rounds() {
    let verdict = |words, rounds| {
        let typed = [vec!["words.txt"], LOSING.repeat(rounds), vec!["no"]].concat();
        follow(words, &typing(student("MOON"), &typed).turns).illegal.map(|(_, rule)| rule)
    };
    assert_eq!(verdict(BUILT_IN, 7), None);
    assert_eq!(verdict(BUILT_IN, 8).unwrap(), "the word was MOON in all 8 rounds, so it is not random");
    assert_eq!(verdict("4\nMOON\nMOON\nMOON\nMALL\n", 60), None);
}

#[test]
fn the_players_do_what_they_say_on_every_bundled_word() {
    let words = Words::parse(BUILT_IN).unwrap();
    assert!(words.regular);
    for (word, seed) in words.list.iter().zip(0..) {
        assert!(word.bytes().any(|letter| word.matches(char::from(letter)).count() > 1), "{word}");
        assert!(!word.contains(['J', 'Q', 'V', 'X', 'Z']), "the cases lose with these letters");
        for (strategy, message, times) in
            [("win", "You got", 1), ("lose", "you lose", 1), ("repeat", "already", 2)]
        {
            let played = against(student(word), player(strategy, BUILT_IN, seed));
            let open = follow(BUILT_IN, &played.turns).open;
            assert_eq!((played.output().matches(message).count(), open), (times, None), "{strategy} {word}");
        }
    }
}

#[test]
fn a_player_that_sees_nothing_still_ends_the_game_properly() {
    let mut blind = player("rounds", BUILT_IN, 0);
    let played = against(student("MOON"), |_| blind(&Turn::default()));
    assert_eq!((played.turns.len(), played.open), (9, None));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_round_counts_every_guess_that_reveals_nothing(word in "[A-F]{1,8}", guesses in "[A-H]{0,12}") {
        let mut round = Round::new(&word);
        for letter in guesses.bytes() {
            let (before, misses): (String, _) = (round.puzzle().collect(), round.misses());
            let revealed = round.guess(letter) == Guess::Hit;
            prop_assert_eq!(revealed, !round.puzzle().eq(before.chars()));
            prop_assert_eq!(round.misses(), misses + u8::from(!revealed));
            prop_assert_eq!(round.is_won(), round.puzzle().eq(word.chars()));
        }
    }

    #[test]
    fn any_right_game_is_followed_exactly(words in prop::collection::vec("[A-D]{1,4}", 1..12), seed: u64) {
        let words = format!("{}\n{}\n", words.len(), words.join("\n"));
        let played = against(game(&words, seed, None), player("random", &words, seed));
        prop_assert_eq!(&played.open, &None);
        for turns in [played.turns.clone(), held_back(&played.turns)] {
            let followed = follow(&words, &turns);
            prop_assert_eq!((followed.output(), followed.illegal), (played.output(), None));
        }
    }

    #[test]
    fn nonsense_never_causes_a_panic(
        typed in prop::collection::vec("yes|[A-Z]|.{0,3}", 0..20),
        shown in prop::collection::vec("([_A-M ]{0,8}\n|correct word .{0,5}\n|.{0,5}){0,3}", 20),
    ) {
        let turns: Vec<_> = shown.into_iter().map(|output| Turn { output, ..Turn::default() }).collect();
        typing(game(RHYMES, 0, Some(&turns)), &[vec!["words.txt".into(), "yes".into()], typed].concat());
        let mut player = player("rounds", RHYMES, 0);
        prop_assert!(turns.iter().cycle().take(160).any(|turn| player(turn).is_none()));
    }
}
