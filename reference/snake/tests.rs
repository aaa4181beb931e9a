//! Properties of Snake's rules, its referee and its players.

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;

use super::player::{Player, STRATEGIES, Strategy as Plan};
use super::referee::{DRAWS_TO_VARY, Demand, Referee};
use super::rules::{CELLS, COLUMNS, Candy, Direction, Game, Key, Place};
use super::steering::along_circuit;
use super::terminal::{Event, take_key};
use super::view::View;
use crate::reference::dialogue::rehearsal::seeded;
use crate::reference::protocol::Turn;

fn keys() -> impl Strategy<Value = Vec<Key>> {
    let arrows = prop::sample::select(&Direction::ALL).prop_map(Key::Arrow);
    let others = prop::sample::select(&[Key::Space, Key::Other, Key::Tick]);
    prop::collection::vec(prop_oneof![arrows, others], 0..200)
}

/// Places each candy at random, or by `spite` in ten right in front of the head or just behind the tail.
fn drop_candy(game: &mut Game, dice: &mut fastrand::Rng, spite: u8, calories: Option<u8>) {
    if game.candy.is_some() {
        return;
    }
    let Some(fair) = game.random_candy(dice) else { return };
    let end = if dice.u8(..4) == 0 { game.body[game.body.len() - 1] } else { game.head() };
    let near = [game.heading].into_iter().chain(Direction::ALL).filter_map(|way| way.beyond(end));
    let spiteful =
        near.into_iter().find(|place| !game.body.contains(place)).filter(|_| dice.u8(..10) < spite);
    let (place, calories) = (spiteful.unwrap_or(fair.place), calories.unwrap_or(fair.calories));
    game.candy = Some(Candy { place, calories, ..fair });
}

/// The game after a player has finished with it, and how many keys that took.
fn played(plan: Plan, seed: u64, spite: u8, calories: Option<u8>) -> (Game, usize) {
    let (mut player, mut dice) = (Player::new(plan), fastrand::Rng::with_seed(seed));
    for keys in 0..5000 {
        drop_candy(&mut player.game, &mut dice, spite, calories);
        if player.press().is_none() {
            return (player.game, keys);
        }
    }
    panic!("{plan:?} does not finish");
}

/// The index of the segment that the snake has run into.
fn bitten(game: &Game) -> Option<usize> {
    let place = game.heading.beyond(game.head()).filter(|_| game.crashed)?;
    game.body.iter().position(|&segment| segment == place)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_snake_stays_in_one_piece_and_grows_by_what_it_eats(keys in keys(), seed: u64) {
        let (mut game, mut dice) = (Game::new(), fastrand::Rng::with_seed(seed));
        for key in keys {
            drop_candy(&mut game, &mut dice, 5, None);
            let before = game.clone();
            game.press(key);
            if game.crashed {
                prop_assert_eq!((&game.body, game.calories), (&before.body, before.calories));
                game = before;
                continue;
            }
            let stepped = key != Key::Tick || before.timed;
            prop_assert_eq!(game.body.len(), before.body.len() + usize::from(stepped && before.calories > 0));
            let eaten: usize = game.eaten.iter().map(|candy| usize::from(candy.calories)).sum();
            prop_assert_eq!(game.grown_length(), 3 + eaten);
            prop_assert_eq!(game.body.iter().collect::<HashSet<_>>().len(), game.body.len());
            let mut joints = game.body.iter().zip(game.body.iter().skip(1));
            prop_assert!(joints.all(|(a, b)| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1));
        }
    }

    #[test]
    fn drawing_the_changes_gives_the_screen_that_drawing_afresh_does(keys in keys(), seed: u64) {
        let (mut game, mut dice) = (Game::new(), fastrand::Rng::with_seed(seed));
        let (mut view, mut changes) = (View::new('o'), String::new());
        for key in keys {
            drop_candy(&mut game, &mut dice, 5, None);
            changes += &view.update(&game);
            if !game.is_over() {
                game.press(key);
            }
        }
        changes += &view.update(&game);
        let (changed, fresh) = (shown(&changes), shown(&View::new('o').update(&game)));
        prop_assert_eq!((changed.screen, changed.colours), (fresh.screen, fresh.colours));
    }

    #[test]
    fn any_bytes_are_read_as_keys(mut bytes: VecDeque<u8>) {
        let length = bytes.len();
        prop_assert!(std::iter::from_fn(|| take_key(&mut bytes)).count() <= length);
        prop_assert!(bytes.is_empty());
    }

    #[test]
    fn any_screen_can_be_followed_and_played(screen in prop::collection::vec("[ @o0-9│é]{0,80}", 0..30)) {
        let mut turn = Turn { screen, ..Turn::default() };
        let _ = Referee::new(vec![turn.clone()], vec![]).follow(&mut Game::new());
        prop_assert_eq!(Player::new(Plan::Feast).answer(&turn), None, "no candy has a colour");
        turn.screen.clear();
        prop_assert_eq!(Referee::new(vec![turn], vec![]).follow(&mut Game::new()), Ok(()));
    }

    #[test]
    fn each_player_reaches_its_goal_wherever_the_candy_falls(
        seed: u64,
        spite in 0..=10u8,
        calories in prop::option::of(prop::sample::select(&[1u8, 2, 8, 9])),
    ) {
        for (name, plan) in STRATEGIES.into_iter().filter(|&(_, plan)| !matches!(plan, Plan::Feast | Plan::SecondHelping)) {
            let (game, _) = played(plan, seed, spite, calories);
            let reached = match plan {
                Plan::Eat(candies) => !game.crashed && game.eaten.len() >= candies,
                Plan::Wall(wall) => game.crashed && game.heading == wall && wall.beyond(game.head()).is_none(),
                Plan::Tail if game.grown_length() <= 58 => bitten(&game) == Some(game.body.len() - 1) && game.calories == 0,
                Plan::Body | Plan::Tail => bitten(&game).is_some_and(|index| index < game.body.len() - 1),
                Plan::Timed => game.timed && game.crashed && game.eaten.len() >= 2,
                Plan::Quit => game.quit && !game.crashed,
                Plan::Coast => !game.crashed,
                Plan::Feast | Plan::SecondHelping => unreachable!(),
            };
            prop_assert!(reached && !game.eaten.is_empty(), "{name}: {game:?}");
        }
    }
}

#[test]
fn on_fair_candy_a_coast_ends_by_quitting_onto_one() {
    for seed in 0..100 {
        let (game, _) = played(Plan::Coast, seed, 0, None);
        assert!(game.quit && game.eaten.last().unwrap().place == game.head(), "seed {seed}: {game:?}");
    }
}

#[test]
fn a_feast_never_crashes_and_on_fair_candy_grows_long() {
    for seed in 0..10 {
        assert!(!played(Plan::Feast, seed, 8, None).0.crashed);
        let (game, _) = played(Plan::Feast, seed, 0, None);
        assert!(!game.crashed && game.body.len() > 150, "seed {seed}: {}", game.body.len());
    }
}

#[test]
fn a_second_helping_ends_once_it_is_digested() {
    for seed in 0..10 {
        let (game, _) = played(Plan::SecondHelping, seed, 3, None);
        assert!(!game.crashed && game.calories == 0 && (2..30).contains(&game.eaten.len()), "seed {seed}");
    }
}

#[test]
fn a_snake_that_fills_the_board_ends_the_game_with_no_candy() {
    let mut game = Game { calories: CELLS, ..Game::new() };
    while !game.is_over() {
        game.press(Key::Arrow(along_circuit(&game, game.head(), CELLS).unwrap()));
    }
    assert!(game.is_full() && !game.crashed);
    assert_eq!(game.random_candy(&mut fastrand::Rng::with_seed(1)), None);
}

#[test]
fn keys_that_arrive_together_are_told_apart() {
    let mut bytes: VecDeque<u8> = "\x1b[A\x1bOD\x1b[1;5BAé\x1b[15~ Q\x1b".bytes().collect();
    let events: Vec<_> = std::iter::from_fn(|| take_key(&mut bytes)).collect();
    let [up, left, down] =
        [Direction::Up, Direction::Left, Direction::Down].map(|way| Event::Key(Key::Arrow(way)));
    let [other, space, quit] = [Key::Other, Key::Space, Key::Quit].map(Event::Key);
    let unusual = Event::UnusualKey;
    assert_eq!(events, [up, left, down, other, unusual, unusual, space, quit, unusual]);
}

/// The turn of a program that has printed this.
fn shown(output: &str) -> Turn {
    let mut terminal = avt::Terminal::new(80, 30).unwrap();
    terminal.feed([output]);
    let mut turn = Turn { output: output.to_owned(), ..Turn::default() };
    for (row, line) in terminal.screen().visible_rows().enumerate() {
        turn.screen.push(line.cells().iter().map(avt::Cell::char).collect::<String>().trim_end().to_owned());
        for (column, cell) in line.cells().iter().enumerate() {
            if let Some(avt::Color::Indexed(colour)) = cell.pen().foreground() {
                turn.colours.push((row, column, colour));
            }
        }
    }
    turn
}

/// The opening screen without a candy, and then these codes.
fn opening(codes: &str) -> Turn {
    shown(&(View::new('@').update(&Game::new()) + codes))
}

#[test]
fn the_screen_is_laid_out_as_the_handout_says() {
    let mut game = Game { candy: Some(Candy { place: (19, 29), calories: 7, colour: 2 }), ..Game::new() };
    game.press(Key::Quit);
    let Turn { screen, colours, .. } = shown(&View::new('o').update(&game));
    assert_eq!(screen[0], format!("┌{}┐", "─".repeat(59)));
    assert_eq!(screen[6], format!("│{:59}│", "        o o @"));
    assert_eq!(screen[20], format!("│{:>59}│", 7));
    assert_eq!(screen[21..25], [&format!("└{}┘", "─".repeat(59)), "Length: 3.", "Bye", ""]);
    assert_eq!(colours, [(20, 59, 2)]);
}

#[test]
fn every_legal_corner_is_adopted_with_the_students_look() {
    for (codes, place, calories, colour) in
        [("\x1b[2;2H\x1b[30m1", (0, 0), 1, 0), ("\x1b[21;60H\x1b[36m9", (19, 29), 9, 6)]
    {
        let (mut game, mut referee) = (Game::new(), Referee::new(vec![opening(codes)], vec![]));
        assert_eq!(referee.body_glyph(&game), '@');
        assert_eq!(referee.follow(&mut game), Ok(()));
        assert_eq!(game.candy, Some(Candy { place, calories, colour }));
    }
    assert_eq!(Referee::new(vec![opening("")], vec![Demand::HonoursBody]).body_glyph(&Game::new()), 'o');
}

#[test]
fn an_illegal_candy_is_named() {
    for (codes, rule) in [
        ("", "no candy"),
        ("\x1b[31m\x1b[7;10H4", "row 5, column 4 of the board is on the snake"),
        ("\x1b[31m\x1b[7;12H4", "row 5, column 5 of the board is on the snake"),
        ("\x1b[31m\x1b[22;10H4", "row 22, column 10 of the screen is off the board"),
        ("\x1b[31m\x1b[3;62H4", "off the board"),
        ("\x1b[31m\x1b[3;3H4", "between two cells"),
        ("\x1b[31m\x1b[3;4H0", "is a 0"),
        ("\x1b[31m\x1b[3;4H10", "2 digits"),
        ("\x1b[3;4H4", "is in the default colour"),
        ("\x1b[37m\x1b[3;4H4", "is white"),
    ] {
        let said = Referee::new(vec![opening(codes)], vec![]).follow(&mut Game::new()).unwrap_err();
        assert!(said.contains(rule), "{said}");
    }
}

#[test]
fn candy_that_never_varies_is_rejected_only_after_enough_draws() {
    type Draw = fn(u8) -> (Place, u8, u8);
    let draws: [(Draw, Option<&str>); 6] = [
        (|n| ((n.into(), usize::from(n) + 10), n % 2 + 1, n % 2), None),
        (|n| ((n.into(), usize::from(n) + 10), 5, n % 7), Some("same digit")),
        (|n| ((n.into(), usize::from(n) + 10), n % 9 + 1, 3), Some("same colour")),
        (|n| ((0, n.into()), n % 9 + 1, n % 7), Some("same row")),
        (|n| ((n.into(), COLUMNS - 1), n % 9 + 1, n % 7), Some("same column")),
        (|n| (((n % 2).into(), (n % 2).into()), n % 9 + 1, n % 7), Some("same few places")),
    ];
    for (draw, fault) in draws {
        let mut game = Game::new();
        for (place, calories, colour) in (0..).map(draw).take(DRAWS_TO_VARY) {
            let drawn = Game { candy: Some(Candy { place, calories, colour }), ..Game::new() };
            let said =
                Referee::new(vec![shown(&View::new('o').update(&drawn))], vec![]).follow(&mut game).err();
            game.eaten.extend(game.candy.take());
            match fault.filter(|_| game.eaten.len() == DRAWS_TO_VARY) {
                Some(fault) => assert!(said.unwrap().contains(fault)),
                None => assert_eq!(said, None),
            }
        }
    }
}
