//! Adventure's maps and commands, played in memory.

use proptest::prelude::*;

use super::game::{BUILT_IN, Game};
use super::map;
use super::rules::World;
use crate::reference::dialogue::rehearsal::*;

const HALL: &str =
    "+ hall A hall.\n+ goal Gold!\n- hall up goal\n* key hall a small key\n* lamp hall a lamp\n";

fn play(map: &str, typed: &[impl AsRef<str>]) -> Rehearsal {
    typing(Game::new(files(&[("map", map)]), &["map".into()]), typed)
}

#[test]
fn a_game_prints_the_handouts_messages() {
    let typed = [
        "take lamp",
        "take key",
        "inventory",
        "drop lamp",
        "drop lamp",
        "take gold",
        "look",
        "down",
        "take",
        "up",
    ];
    let played = play(HALL, &typed);
    let expected = [
        "This is a valid map.\nA hall.\nYou see: key (a small key).\nYou see: lamp (a lamp).\n",
        "Taken.\n",
        "Taken.\n",
        "You are carrying: lamp, key.\n",
        "Dropped.\n",
        "You aren't carrying that.\n",
        "You don't see that here.\n",
        "A hall.\nYou see: lamp (a lamp).\n",
        "You can't go that way.\n",
        "I don't understand.\n",
        "Gold!\nGoodbye!\n",
    ];
    assert_eq!((played.output(), played.open), (expected.join(">>> "), None));
}

#[test]
fn a_missing_file_is_not_replaced_by_the_built_in_map() {
    let played = typing(Game::new(files(&[]), &["lost.game".into()]), &["look"]);
    assert_eq!(played.output(), "file not found: lost.game\nThis is not a valid map.\nGoodbye!\n");
    assert_eq!(played.open, None);
}

#[test]
fn the_built_in_map_is_played_without_an_argument() {
    let played = typing(Game::new(files(&[]), &[]), &["e", "go down", "NW", "up", "up", "up"]);
    assert!(played.output().contains("a ship turns for home"));
    assert_eq!(map::read(BUILT_IN).open, None);
}

#[test]
fn an_invalid_map_has_its_cause_named() {
    for (text, cause) in [
        ("", "no room is named goal"),
        ("+ a A\n+ goal G\n- goal up a\n", "no way leads from the first room to the goal"),
        ("+ goal G\n\n* key attic K\n", "line 3 names the room \"attic\", which is not declared"),
    ] {
        let reading = map::read(text);
        assert_eq!((reading.map, reading.open), (Err(cause.into()), None));
    }
}

#[test]
fn open_rules_are_remarked_on_in_their_own_turn() {
    for line in [
        "- hall up hall",
        "- hall left goal",
        "+ hall Again.",
        "* key goal K",
        "* Axe hall A",
        "+ attic",
        "+  attic A",
        "? a b c",
        &"/".repeat(201),
        "- hall in goal now",
    ] {
        assert_eq!(play(&format!("{HALL}{line}\n"), &["quit"]).open_turn(), Some(0), "{line}");
    }
    for command in ["Look", "take KEY", "n", "go up", "north east", "left", "look "] {
        assert_eq!(play(HALL, &["look", command]).open_turn(), Some(2), "{command}");
    }
    assert_eq!(play(HALL, &["", "dance", "look up"]).open, None);
}

#[test]
fn of_two_exits_in_one_direction_the_first_wins() {
    assert!(play(&format!("{HALL}- hall up hall\n"), &["up"]).output().contains("Gold!"));
}

#[test]
fn two_exits_in_one_direction_are_open_only_once_they_matter() {
    let map = format!("{HALL}+ attic A.\n= hall west attic\n- hall west hall\n");
    assert_eq!(play(&map, &["look", "up"]).open, None);
    assert_eq!(play(&map, &["look", "west"]).open_turn(), Some(2));
    assert_eq!(play("+ a A\n+ goal G\n- a up a\n- a up goal\n", &["quit"]).open_turn(), Some(0));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn tabs_spaces_and_line_endings_give_the_same_map(description in "[a-z]{1,5}( [a-z.]{1,5}){0,3}") {
        let tabbed = format!("+\ta\t{description}\n=\ta\tin\tgoal\n+\tgoal\tG\n*\tkey\ta\t{description}\n");
        let map = map::read(&tabbed).map.unwrap();
        for variant in [tabbed.replace('\t', " "), tabbed.replace('\n', " \r\n\r\n"), tabbed.replace('\t', "\t\t")] {
            prop_assert_eq!(&map::read(&variant).map.unwrap(), &map);
        }
    }

    #[test]
    fn items_are_never_lost_or_copied(actions in prop::collection::vec((any::<bool>(), "key|lamp|gold"), 0..20)) {
        let mut world = World::new(map::read(HALL).map.unwrap());
        for (take, name) in actions {
            let done = if take { world.take(&name) } else { world.put_down(&name) };
            let destination = if take { world.carried() } else { &world.room().items };
            prop_assert!(!done || destination.last().unwrap().name == name);
            let mut names: Vec<_> = world.carried().iter().chain(&world.room().items).map(|item| &item.name).collect();
            names.sort();
            prop_assert_eq!(names, ["key", "lamp"]);
        }
    }

    #[test]
    fn any_map_and_any_input_end_with_goodbye(
        lines in prop::collection::vec("[-+=*/]([ \t]{1,2}(hall|goal|up|key|.{0,2})){0,4}|.{0,4}", 0..3),
        typed in prop::collection::vec("(take |drop |go )?(key|in|up|.{0,3})", 0..12),
    ) {
        let played = play(&[HALL, &lines.join("\n")].concat(), &typed);
        prop_assert!(played.output().ends_with("Goodbye!\n"));
    }
}
