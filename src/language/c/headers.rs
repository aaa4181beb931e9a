//! Precompiles the `#include` lines with which many of a class's C++ files begin.
//!
//! A file gets only headers that it includes first and in the same order, so the executable is the same to the byte.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::language::{Language, Project, Shared, Workspace};
use crate::model::DataFile;

/// Making one costs about as much as this many builds save.
const SIGHTINGS_BEFORE_MAKING: usize = 3;
const MOST_HEADERS: usize = 32;
pub const HEADER: &str = "first.h";

/// The folder of a precompiled [`HEADER`] with which every one of the units begins.
pub fn precompiled(project: &Project, units: &[&DataFile], shared: &dyn Shared) -> Option<PathBuf> {
    let mut headers = opening_headers(&units.first()?.bytes);
    for unit in units {
        let is_cpp = Language::of_file(&unit.name) == Some(Language::Cpp);
        let own = opening_headers(&unit.bytes).into_iter().filter(|_| is_cpp);
        headers.truncate(own.zip(&headers).take_while(|(own, shared)| own == *shared).count());
    }
    (1..=headers.len()).rev().find_map(|count| {
        let text: String = headers[..count].iter().map(|header| format!("#include <{header}>\n")).collect();
        let make = |workspace: &dyn Workspace| {
            workspace.write(&[DataFile::text(HEADER, &text)])?;
            let args =
                ["-xc++-header".into(), HEADER.into()].into_iter().chain(project.flags.iter().cloned());
            workspace.run(&project.toolchain.command(args)).map(drop)
        };
        shared.prepared(&format!("{:?} {text}", project.flags), SIGHTINGS_BEFORE_MAKING, &make)
    })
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
