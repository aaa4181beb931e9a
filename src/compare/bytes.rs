//! A program's bytes as text, without loss.

use std::borrow::Cow;

/// A byte that is not UTF-8 is held as this private-use character plus the byte.
const STRAY: u32 = 0x10_FE00;

/// Never in decoded text, since a zero byte is never stray. It can mark a place there.
pub const UNUSED: &str = "\u{10FE00}";

/// Loses nothing: two texts are equal only if their bytes were.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Every character near `STRAY` starts with this byte.
    if let (Ok(text), false) = (str::from_utf8(bytes), bytes.contains(&0xF4)) {
        return text.into();
    }
    let stray = |&byte: &u8| char::from_u32(STRAY + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match stray_byte(character) {
                Some(_) => text.extend(character.to_string().as_bytes().iter().filter_map(stray)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().filter_map(stray));
    }
    text.into()
}

/// The bytes that [`decode`] was given.
pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match stray_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

pub fn stray_byte(character: char) -> Option<u8> {
    u32::from(character).checked_sub(STRAY)?.try_into().ok()
}
