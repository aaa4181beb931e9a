//! The conversation: a verdict on the map, then one command a line.

use std::io::ErrorKind;

use super::map::{self, Item, opposite};
use super::rules::World;
use crate::reference::dialogue::{Dialogue, Files, Reply};

pub const BUILT_IN: &str = include_str!("../../cases/adventure/lighthouse.game");
const HELP: &str = "\
Find your way to the goal. Type a direction, such as north, southeast, up or in,
or else look, take NAME, drop NAME or inventory.
To leave, type quit or press Ctrl-D.";
const SHORT_DIRECTIONS: [(&str, &str); 10] = [
    ("n", "north"),
    ("s", "south"),
    ("e", "east"),
    ("w", "west"),
    ("u", "up"),
    ("d", "down"),
    ("ne", "northeast"),
    ("nw", "northwest"),
    ("se", "southeast"),
    ("sw", "southwest"),
];
/// Words that another right program might take for a move.
const OTHER_DIRECTIONS: [&str; 10] =
    ["go", "left", "right", "forward", "back", "backward", "inside", "outside", "enter", "leave"];

pub struct Game {
    files: Files,
    args: Vec<String>,
    world: World,
}

impl Game {
    pub fn new(files: Files, args: &[String]) -> Self {
        Self { files, args: args.to_vec(), world: World::default() }
    }

    fn load(&self, reply: &mut Reply) -> Result<World, String> {
        if self.args.len() != 1 {
            reply.leave_open("no argument, or more than one");
        }
        let text = self.args.first().map_or(Ok(BUILT_IN.into()), |name| {
            (self.files)(name).map_err(|error| {
                if error.kind() != ErrorKind::NotFound {
                    reply.leave_open("a map file that exists but cannot be read");
                }
                reply.say(format!("file not found: {name}"));
                error.to_string()
            })
        })?;
        let reading = map::read(&text);
        reading.open.into_iter().for_each(|rule| reply.leave_open(rule));
        reading.map.map(World::new)
    }

    fn describe(&self, reply: &mut Reply) {
        reply.say(&self.world.room().description);
        for Item { name, description } in &self.world.room().items {
            reply.say(format!("You see: {name} ({description})."));
        }
        reply.over = self.world.is_won();
    }

    fn obey(&mut self, line: &str, reply: &mut Reply) {
        let command = line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        if command != line {
            reply.leave_open("a command with capital letters or spare spaces");
        }
        match command.split_once(' ').unwrap_or((&command, "")) {
            ("look", "") => self.describe(reply),
            ("quit", "") => reply.over = true,
            ("inventory", "") => {
                let names: Vec<_> = self.world.carried().iter().map(|item| item.name.as_str()).collect();
                let list =
                    if names.is_empty() { " nothing".into() } else { format!(": {}", names.join(", ")) };
                reply.say(format!("You are carrying{list}."));
            }
            ("take", name) if !name.is_empty() => {
                reply.say(if self.world.take(name) { "Taken." } else { "You don't see that here." });
            }
            ("drop", name) if !name.is_empty() => {
                reply.say(if self.world.put_down(name) { "Dropped." } else { "You aren't carrying that." });
            }
            _ => self.go(&command, reply),
        }
    }

    fn go(&mut self, command: &str, reply: &mut Reply) {
        let is_direction = |word| opposite(word).is_some() || self.world.has_direction(word);
        let word = command.strip_prefix("go ").unwrap_or(command);
        let long = SHORT_DIRECTIONS.iter().find(|(short, _)| *short == word).map(|(_, long)| *long);
        let direction = Some(word).filter(|word| is_direction(word)).or(long);
        let suggests_a_move = |word| is_direction(word) || OTHER_DIRECTIONS.contains(&word);
        if opposite(command).is_none() && (long.is_some() || command.split([' ', '-']).all(suggests_a_move)) {
            reply.leave_open("a direction other than the twelve");
        }
        if direction.is_some_and(|direction| self.world.is_doubled(direction)) {
            reply.leave_open(map::DOUBLED_EXIT);
        }
        match direction {
            Some(direction) if self.world.go(direction) => self.describe(reply),
            Some(_) => reply.say("You can't go that way."),
            None => reply.say("I don't understand."),
        }
    }
}

impl Dialogue for Game {
    fn begin(&mut self, reply: &mut Reply) {
        match self.load(reply) {
            Ok(world) => {
                self.world = world;
                reply.aside = Some(HELP.into());
                reply.say("This is a valid map.");
                self.describe(reply);
            }
            Err(cause) => {
                reply.aside = Some(format!("The map cannot be played: {cause}."));
                reply.say("This is not a valid map.");
                reply.over = true;
            }
        }
        end_turn(reply);
    }

    fn answer(&mut self, line: Option<&str>, reply: &mut Reply) {
        self.obey(line.unwrap_or("quit"), reply);
        end_turn(reply);
    }
}

fn end_turn(reply: &mut Reply) {
    reply.text += if reply.over { "Goodbye!\n" } else { ">>> " };
}
