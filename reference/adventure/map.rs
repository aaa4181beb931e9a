//! The map file: rooms, the exits between them, and the items in them.

use std::collections::{BTreeMap, BTreeSet};

const GOAL: &str = "goal";
/// This is open only where it matters: when the player goes that way, or the way to the goal does.
pub const DOUBLED_EXIT: &str = "two exits from one room in one direction";
/// The handout promises no more lines than this, and no more characters in one.
const PROMISED_SIZE: usize = 200;
const OPPOSITES: [[&str; 2]; 6] = [
    ["north", "south"],
    ["east", "west"],
    ["up", "down"],
    ["in", "out"],
    ["northeast", "southwest"],
    ["northwest", "southeast"],
];

/// None unless `direction` is one of the twelve.
pub fn opposite(direction: &str) -> Option<&'static str> {
    OPPOSITES.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&side| side == direction)?]))
}

/// A valid map. The start is room 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map {
    pub rooms: Vec<Room>,
    pub goal: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Room {
    pub description: String,
    /// Where each direction leads: one room, unless the map gives it twice. We take the first.
    pub exits: BTreeMap<String, Vec<usize>>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub name: String,
    pub description: String,
}

pub struct Reading {
    /// The map, or why it is not valid.
    pub map: Result<Map, String>,
    /// The first thing in the file that the handout does not settle.
    pub open: Option<&'static str>,
}

pub fn read(text: &str) -> Reading {
    let mut reader = Reader::default();
    if !text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n')) {
        reader.leave_open("a map with characters other than printable ASCII and tabs");
    }
    if text.lines().count() > PROMISED_SIZE || text.lines().any(|line| line.len() > PROMISED_SIZE) {
        reader.leave_open("a map of over 200 lines, or with a line of over 200 characters");
    }
    let lines =
        text.lines().zip(1..).filter_map(|(line, number)| Some((reader.split(line, number)?, number)));
    // An exit or an item may name a room that is declared further down.
    let (rooms, rest): (Vec<_>, Vec<_>) = lines.partition(|(fields, _)| fields[0] == "+");
    for (fields, number) in rooms.into_iter().chain(rest) {
        if let Err(cause) = reader.add(&fields) {
            reader.fault.get_or_insert(format!("line {number} {cause}"));
        }
    }
    let map = reader.finish();
    Reading { open: reader.open, map }
}

/// It reads on after a fault, since a later line may be one on which right programs differ.
#[derive(Default)]
struct Reader {
    rooms: Vec<Room>,
    room_numbers: BTreeMap<String, usize>,
    item_names: BTreeSet<String>,
    fault: Option<String>,
    open: Option<&'static str>,
}

impl Reader {
    fn leave_open(&mut self, rule: &'static str) {
        self.open.get_or_insert(rule);
    }

    /// The fields of a line that is neither blank nor a comment, its mark first.
    fn split<'a>(&mut self, line: &'a str, number: usize) -> Option<Vec<&'a str>> {
        let mut rest = line.trim();
        if rest != line && !line.starts_with('/') {
            self.leave_open("a map line with spare spaces or tabs");
        }
        if rest.is_empty() || rest.starts_with('/') {
            return None;
        }
        let separator = if rest.contains('\t') { "\t" } else { " " };
        let count = if rest.starts_with('+') { 3 } else { 4 };
        let mut fields = Vec::new();
        while let Some((field, after)) = rest.split_once(separator).filter(|_| fields.len() + 1 < count) {
            fields.push(field.trim_end());
            rest = after.trim_start();
        }
        fields.push(rest);
        if fields.join(separator) != line || rest.contains('\t') {
            self.leave_open("a map line with spare spaces or tabs");
        }
        if fields.len() < count || !["+", "-", "=", "*"].contains(&fields[0]) {
            self.leave_open("a map line of an unknown kind, or with a field missing");
            self.fault.get_or_insert(format!("line {number} is not a whole room, exit or item"));
            return None;
        }
        if fields[0].starts_with(['-', '=']) && separator == " " && rest.contains(' ') {
            self.leave_open("an exit with a field too many");
        }
        Some(fields)
    }

    fn add(&mut self, fields: &[&str]) -> Result<(), String> {
        match *fields {
            ["+", name, description] => self.add_room(name, description),
            ["*", name, room, description] => self.add_item(name, room, description)?,
            [mark, from, direction, to] => {
                let direction = self.folded(direction);
                let back = opposite(&direction);
                if back.is_none() {
                    self.leave_open("a direction other than the twelve");
                }
                let (from, to) = (self.room(from)?, self.room(to)?);
                self.add_exit(from, &direction, to);
                if mark == "=" {
                    self.add_exit(to, back.ok_or(format!("needs the opposite of {direction:?}"))?, from);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_room(&mut self, name: &str, description: &str) {
        let name = self.folded(name);
        if self.room_numbers.contains_key(&name) {
            return self.leave_open("two rooms with one name");
        }
        self.room_numbers.insert(name, self.rooms.len());
        self.rooms.push(Room { description: description.into(), ..Room::default() });
    }

    fn add_item(&mut self, name: &str, room: &str, description: &str) -> Result<(), String> {
        let folded = self.folded(name);
        if !self.item_names.insert(folded) {
            self.leave_open("two items with one name");
        }
        let room = self.room(room)?;
        self.rooms[room].items.push(Item { name: name.into(), description: description.into() });
        Ok(())
    }

    fn add_exit(&mut self, from: usize, direction: &str, to: usize) {
        let ends = self.rooms[from].exits.entry(direction.into()).or_default();
        if ends.last() != Some(&to) {
            ends.push(to);
        }
    }

    fn room(&mut self, name: &str) -> Result<usize, String> {
        let folded = self.folded(name);
        self.room_numbers
            .get(&folded)
            .copied()
            .ok_or(format!("names the room {name:?}, which is not declared"))
    }

    fn folded(&mut self, name: &str) -> String {
        let folded = name.to_lowercase();
        if folded != name {
            self.leave_open("a capital letter in a name or a direction");
        }
        folded
    }

    fn finish(&mut self) -> Result<Map, String> {
        self.fault.take().map_or(Ok(()), Err)?;
        let goal = *self.room_numbers.get(GOAL).ok_or("no room is named goal")?;
        let surely = self.reaches(goal, |ends| if ends.len() == 1 { ends } else { &[] });
        if !surely && self.reaches(goal, |ends| ends) {
            self.leave_open(DOUBLED_EXIT);
        }
        if !self.reaches(goal, |ends| &ends[..1]) {
            return Err("no way leads from the first room to the goal".into());
        }
        Ok(Map { rooms: std::mem::take(&mut self.rooms), goal })
    }

    /// Whether the start leads to `goal`, by those ends of each exit that `usable` picks.
    fn reaches(&self, goal: usize, usable: fn(&[usize]) -> &[usize]) -> bool {
        let (mut reached, mut unexplored) = (BTreeSet::from([0]), vec![0]);
        while let Some(room) = unexplored.pop() {
            let ends = self.rooms[room].exits.values().flat_map(|ends| usable(ends));
            unexplored.extend(ends.filter(|&&next| reached.insert(next)));
        }
        reached.contains(&goal)
    }
}
