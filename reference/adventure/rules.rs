//! Walking about a map and carrying its items.

use super::map::{Item, Map, Room};

#[derive(Clone, Debug, Default)]
pub struct World {
    map: Map,
    here: usize,
    /// In the order taken.
    carried: Vec<Item>,
}

/// Each action says whether it was possible.
impl World {
    pub fn new(map: Map) -> Self {
        Self { map, here: 0, carried: Vec::new() }
    }

    pub fn room(&self) -> &Room {
        &self.map.rooms[self.here]
    }

    pub fn carried(&self) -> &[Item] {
        &self.carried
    }

    pub fn is_won(&self) -> bool {
        self.here == self.map.goal
    }

    /// Whether any exit of the map goes by this name.
    pub fn has_direction(&self, word: &str) -> bool {
        self.map.rooms.iter().any(|room| room.exits.contains_key(word))
    }

    pub fn go(&mut self, direction: &str) -> bool {
        self.room().exits.get(direction).map(|ends| ends[0]).map(|next| self.here = next).is_some()
    }

    /// Whether the map gives this direction from here more than one end.
    pub fn is_doubled(&self, direction: &str) -> bool {
        self.room().exits.get(direction).is_some_and(|ends| ends.len() > 1)
    }

    pub fn take(&mut self, name: &str) -> bool {
        transfer(name, &mut self.map.rooms[self.here].items, &mut self.carried)
    }

    pub fn put_down(&mut self, name: &str) -> bool {
        transfer(name, &mut self.carried, &mut self.map.rooms[self.here].items)
    }
}

fn transfer(name: &str, from: &mut Vec<Item>, to: &mut Vec<Item>) -> bool {
    let place = from.iter().position(|item| item.name.to_lowercase() == name);
    place.map(|place| to.push(from.remove(place))).is_some()
}
