//! Precompiles the `#include` lines with which many of a class's C++ files begin.
//!
//! A file gets only headers that it includes first and in the same order, so it means what it meant.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use regex::bytes::Regex;

use crate::assignment::Language;
use crate::build::builder::{Site, strings};
use crate::model::DataFile;
use crate::run::Folder;

/// Making one costs about two builds and tens of megabytes.
const SIGHTINGS_BEFORE_MAKING: usize = 4;
const MOST_MADE: usize = 6;
const MOST_HEADERS: usize = 32;
const HEADER: &str = "first.h";

#[derive(Default)]
pub struct Precompiled(Mutex<HashMap<Opening, Sightings>>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Opening {
    flags: Vec<String>,
    headers: Vec<String>,
}

#[derive(Default)]
struct Sightings {
    count: usize,
    /// Present once some build has set about making it.
    made: Option<Arc<OnceLock<Folder>>>,
}

impl Precompiled {
    /// A header to pass to `-include`, if one is ready. Nobody waits for another's to be made.
    pub fn header_for(&self, site: &Site, units: &[&DataFile]) -> Option<PathBuf> {
        let mut headers = opening_headers(&units.first()?.bytes);
        for unit in units {
            let own = opening_headers(&unit.bytes)
                .into_iter()
                .filter(|_| Language::of_file(&unit.name) == Some(Language::Cpp));
            headers.truncate(own.zip(&headers).take_while(|(own, shared)| own == *shared).count());
        }
        let flags = site.flags(Language::Cpp).to_vec();
        let longest_first: Vec<Opening> = (1..=headers.len())
            .rev()
            .map(|count| Opening { flags: flags.clone(), headers: headers[..count].to_vec() })
            .collect();

        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        longest_first.iter().for_each(|opening| seen.entry(opening.clone()).or_default().count += 1);
        let common = longest_first.iter().find(|opening| seen[*opening].count >= SIGHTINGS_BEFORE_MAKING)?;
        let has_room = seen.values().filter(|sightings| sightings.made.is_some()).count() < MOST_MADE;
        let to_make = (has_room && seen[common].made.is_none()).then(|| Arc::new(OnceLock::new()));
        if let Some(slot) = &to_make {
            seen.get_mut(common)?.made = Some(slot.clone());
        }
        let slots: Vec<_> = longest_first.iter().filter_map(|opening| seen[opening].made.clone()).collect();
        drop(seen);
        if let Some((slot, folder)) = to_make.and_then(|slot| Some((slot, make(site, common)?))) {
            slot.get_or_init(|| folder);
        }
        slots.iter().find_map(|slot| Some(slot.get()?.join(HEADER)))
    }
}

fn make(site: &Site, opening: &Opening) -> Option<Folder> {
    let text: String = opening.headers.iter().map(|header| format!("#include <{header}>\n")).collect();
    let args = strings(["-xc++-header", HEADER]).into_iter().chain(opening.flags.iter().cloned());
    site.compile_own(Language::Cpp, DataFile::text(HEADER, &text), args)
}

/// The system headers that come before anything else but comments.
fn opening_headers(source: &[u8]) -> Vec<String> {
    // A backslash or a trigraph can join lines, so a comment that holds one ends the opening.
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"//[^\n\r\\?]*\r?\n|/\*(?:[^*\\?]|\*+[^*/\\?])*\*+/";
        let include = r"#include *<((?:\w+/)?[\w+]+(?:\.h)?)>[ \t]*\r?\n";
        Regex::new(&format!(r"(?-u)\A(?:[ \t\r\n]+|{comment}|{include})")).expect("the pattern is valid")
    });
    let (mut rest, mut headers) = (source, Vec::new());
    while let Some(piece) = PIECE.captures(rest).filter(|_| headers.len() < MOST_HEADERS) {
        headers.extend(piece.get(1).map(|name| String::from_utf8_lossy(name.as_bytes()).into_owned()));
        rest = &rest[piece[0].len()..];
    }
    headers
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_opening_ends_at_anything_that_could_change_a_header() {
        for (source, expected) in [
            (
                "// a\n/* b **/\n#include <iostream>\r\n\n#include <sys/time.h>\nint a;\n#include <map>\n",
                "iostream sys/time.h",
            ),
            ("#include <vector>\n#define NDEBUG\n#include <cassert>\n", "vector"),
            ("#include \"own.h\"\n#include <vector>\n", ""),
            ("// joined \\\n#include <vector>\n", ""),
            ("/*\n#include <vector>\n*/#include <map>\n", "map"),
            ("#include <../secret.h>\n", ""),
        ] {
            assert_eq!(super::opening_headers(source.as_bytes()).join(" "), expected, "{source}");
        }
    }
}
