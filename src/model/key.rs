//! The keys that a case can press, and their names.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Key {
    Up,
    Down,
    Right,
    Left,
    /// No key: a read with a time limit runs out.
    Tick,
    Char(char),
}

const NAMES: [(&str, Key); 10] = [
    ("up", Key::Up),
    ("down", Key::Down),
    ("right", Key::Right),
    ("left", Key::Left),
    ("tick", Key::Tick),
    ("space", Key::Char(' ')),
    ("enter", Key::Char('\r')),
    ("tab", Key::Char('\t')),
    ("escape", Key::Char('\x1b')),
    ("backspace", Key::Char('\x7f')),
];

impl FromStr for Key {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let mut characters = word.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Ok(Self::Char(only));
        }
        let named = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        named.map(|&(_, key)| key).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name).join(", ");
            format!("`{word}` is not a key; write one character, or one of {names}")
        })
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (NAMES.iter().find(|(_, key)| key == self), self) {
            (Some((name, _)), _) => f.write_str(name),
            (None, Self::Char(character)) => write!(f, "{character}"),
            (None, _) => unreachable!("every other key has a name"),
        }
    }
}
