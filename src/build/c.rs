//! The profile for C and C++.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::artifact::EXECUTABLE;
use super::builder::{Halt, Site, argument, strings};
use super::entry::{COMMENT_OR_LITERAL, has_main, sources};
use super::{BuildFailure, Builder, Entry};
use crate::assignment::Language;
use crate::error::Error;
use crate::files::base_name;
use crate::model::{Command, DataFile};

const MATHS_HEADERS: [&str; 4] = ["math.h", "tgmath.h", "complex.h", "fenv.h"];

pub fn build(site: &mut Site, language: Language) -> Result<Entry, Halt> {
    let files = site.order.files;
    let included = included_by(files);
    let mut args = strings(["-pipe", "-o", EXECUTABLE]);
    args.extend(header_search(files));
    let units = translation_units(site, language, &included);
    for unit in &units {
        let is_c = Language::of_file(&unit.name) == Some(Language::C);
        args.extend([if is_c { "-xc" } else { "-xc++" }.to_owned(), argument(&unit.name)]);
    }
    args.push("-xnone".into());
    let objects = site.order.recipe.provide.iter().filter(|file| is_object(file));
    args.extend(objects.map(|file| argument(&file.name)));
    args.extend_from_slice(site.flags(language));
    if site.order.sanitize {
        args.extend(strings(["-g", "-O0", "-w", "-fsanitize=address,undefined"]));
    }
    args.push("-lm".into());
    let curses = included.iter().any(|header| header.ends_with(b"curses.h"));
    args.extend(curses.then(|| "-lncursesw".into()));

    let plain = site.builder.toolchains.get(language)?.command(args);
    let ordinary = !(curses || site.order.sanitize || site.order.recipe.provide.iter().any(is_object));
    let maths = MATHS_HEADERS.iter().any(|header| included.contains(header.as_bytes()));
    let quick = ordinary.then(|| with_shortcuts(site, language, &plain, &units, maths)).flatten();
    match site.run_either(quick, &plain) {
        Ok(()) => Ok(Entry::Executable(EXECUTABLE.into())),
        Err(Halt::Failed(failure)) if lacks_curses(&failure) => Err(Error::internal(
            "ncurses is not installed; on Debian or Ubuntu, `apt install libncurses-dev`",
        )
        .into()),
        Err(Halt::Failed(failure)) if failure.summary == "undefined reference to `main'" => {
            Err(Halt::NoEntry("the program has no `main` function".into()))
        }
        Err(halt) => Err(halt),
    }
}

/// The same build with a quicker link or a precompiled header; none if the flags could tell the difference.
fn with_shortcuts(
    site: &Site,
    language: Language,
    plain: &Command,
    units: &[&DataFile],
    maths: bool,
) -> Option<Command> {
    let harmless = |flag: &String| {
        ["-W", "-std=", "-ansi", "-pedantic", "-O", "-g", "-D"].iter().any(|start| flag.starts_with(start))
            && !flag.contains(',')
    };
    let is_gcc = plain.program.ends_with("gcc") || plain.program.ends_with("g++");
    if !is_gcc || !site.flags(language).iter().all(harmless) {
        return None;
    }
    let Builder { shortcuts, runner, .. } = site.builder;
    let gold = plain.program.with_file_name("ld.gold").exists();
    if language == Language::C {
        // C's headers are read faster than their precompiled form.
        return shortcuts.link.command(runner, plain, if gold { "ld.gold" } else { "ld" }, maths);
    }
    let mut quick = plain.clone();
    if gold {
        quick.args.extend(strings(["-fuse-ld=gold", "-fno-use-linker-plugin"]));
    }
    if let Some(header) = shortcuts.headers.header_for(site, units) {
        quick.args.extend(["-include".into(), header.to_string_lossy().into_owned()]);
        quick.readable.extend(header.parent().map(PathBuf::from));
    }
    (quick.args != plain.args).then_some(quick)
}

/// The student's `"error.h"` comes before the system's, but never stands in for its `<error.h>`.
fn header_search(files: &[DataFile]) -> BTreeSet<String> {
    let code = Vec::from_iter(files.iter().filter(is_code).map(|file| String::from_utf8_lossy(&file.bytes)));
    let mut options = BTreeSet::new();
    for header in files.iter().filter(|file| Language::is_header(&file.name)) {
        // gcc takes a folder that is given both ways as `-idirafter` alone.
        let in_brackets = format!("{}>", base_name(&header.name));
        let option =
            if code.iter().any(|text| text.contains(&in_brackets)) { "-idirafter" } else { "-iquote" };
        let folders = Path::new(&header.name).ancestors().skip(1);
        options.extend(folders.map(|folder| format!("{option}./{}", folder.display())));
    }
    options
}

fn is_code(file: &&DataFile) -> bool {
    Language::is_header(&file.name) || Language::of_file(&file.name).is_some()
}

fn is_object(file: &DataFile) -> bool {
    file.name.ends_with(".o") || file.name.ends_with(".a")
}

/// All the sources, less those with a rival `main` and those that the rest include.
fn translation_units<'a>(
    site: &mut Site<'a>,
    language: Language,
    included: &BTreeSet<&[u8]>,
) -> Vec<&'a DataFile> {
    let files = site.order.files;
    let mut units: Vec<&DataFile> = sources(files, Language::C).collect();
    if language == Language::Cpp {
        units.extend(sources(files, Language::Cpp));
    }
    if units.len() > 1 {
        let is_in =
            |names: &BTreeSet<&[u8]>, unit: &DataFile| names.contains(base_name(&unit.name).as_bytes());
        let mut rivals: Vec<&DataFile> =
            units.iter().copied().filter(|unit| has_main(unit) && !is_in(included, unit)).collect();
        let chosen = site.choose(rivals.iter().copied());
        rivals.retain(|unit| Some(&*unit.name) != chosen);
        let is_rival = |file: &DataFile| rivals.iter().any(|rival| rival.name == file.name);
        let included = included_by(files.iter().filter(|file| !is_rival(file)));
        units.retain(|unit| Some(&*unit.name) == chosen || !has_main(unit) && !is_in(&included, unit));
    }
    units
}

/// The last part of each included file's name.
fn included_by<'a>(files: impl IntoIterator<Item = &'a DataFile>) -> BTreeSet<&'a [u8]> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let include = r#"^(?:\xEF\xBB\xBF)?[ \t]*#[ \t]*include[ \t]*[<"](?:[^>"\n]*/)?([^>"/\n]+)[>"]"#;
        Regex::new(&format!("(?m-u){COMMENT_OR_LITERAL}|{include}")).expect("the pattern is valid")
    });
    let parts = files.into_iter().filter(is_code).flat_map(|file| PARTS.captures_iter(&file.bytes));
    parts.filter_map(|part| Some(part.get(1)?.as_bytes())).collect()
}

fn lacks_curses(failure: &BuildFailure) -> bool {
    matches!(failure.missing_header(), Some("curses.h" | "ncurses.h"))
        && !Path::new("/usr/include/curses.h").exists()
}
