//! A program's bytes as text that is safe to show.

use std::fmt::Write;

use super::bytes::encode;

/// Keeps `\n` and `\t`. Other controls become their pictures (`␍`, `␛`), invisible and
/// direction-changing characters `\u{202e}`, and bytes that are not UTF-8 `\xff`.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' => text.push(character),
                '\0'..' ' => text.extend(char::from_u32(0x2400 + u32::from(character))),
                '\x7f' => text.push('␡'),
                _ if is_invisible(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

pub(super) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}'
            | '\u{e0000}'..='\u{e007f}')
}

/// [`printable`] for text that [`decode`](super::bytes::decode) made.
pub(super) fn show(text: &str) -> String {
    printable(&encode(text))
}

/// The first `most` characters on one line, with an ellipsis if there were more.
pub(super) fn clip(text: &str, most: usize) -> String {
    let kept = text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end]);
    let more = if kept.len() < text.len() { "…" } else { "" };
    show(kept).replace('\n', "\\n").replace('\t', "\\t") + more
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", clip(text, 60))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

pub(super) fn colour_name(colour: Option<u8>, default: &str) -> String {
    const NAMES: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
    match colour.map(usize::from) {
        None => default.into(),
        Some(index @ 0..8) => NAMES[index].into(),
        Some(index @ 8..16) => format!("bright {}", NAMES[index - 8]),
        Some(index) => format!("colour {index}"),
    }
}
