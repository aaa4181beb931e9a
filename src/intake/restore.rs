//! Gives files back the names that an LMS, a browser or a class folder took from them.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::gather::{Files, is_taken};
use super::kinds;
use crate::assignment::Expected;
use crate::error::{Context, Result};
use crate::files::{self, base_name};
use crate::language::{Language, profiles};

/// What may have happened to a submission's file names on their way here.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Naming {
    #[default]
    Kept,
    /// The LMS numbers a name that was used before. These are the uploads, oldest first.
    Numbered(Vec<String>),
    /// One file, given alone.
    Alone,
    /// One file, named after its student.
    AfterStudent,
}

impl Naming {
    fn place(&self, name: &str) -> Option<usize> {
        let Self::Numbered(uploads) = self else { return None };
        uploads.iter().position(|upload| upload == name)
    }

    /// Greater for the file that is likelier to be the later work: by upload, else by name and copy number.
    pub fn recency(&self, name: &str) -> impl Ord + use<> {
        let suffix =
            COPY_SUFFIX.captures(name).map(|parts| &name[parts[1].len()..name.len() - parts[2].len()]);
        let copy = suffix.and_then(|suffix| suffix.trim_matches([' ', '-', '(', ')']).parse::<u64>().ok());
        (self.place(name), candidates(name).last(), copy)
    }
}

/// `-2` or `-UUID` from Canvas, or ` (2)` from a browser, before the extension.
static COPY_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-[0-9]+| ?\([0-9]+\))((?:\.[^.]+)?)$")
        .unwrap()
});

/// A file's name, then what it would be without each of its copy suffixes.
pub fn candidates(name: &str) -> impl Iterator<Item = String> {
    std::iter::successors(Some(name.to_owned()), |name| {
        COPY_SUFFIX.captures(name).map(|parts| format!("{}{}", &parts[1], &parts[2]))
    })
}

/// Whether one name is the other with a copy suffix. `part-1.zip` and `part-2.zip` are not.
pub fn are_copies(one: &str, other: &str) -> bool {
    candidates(one).any(|plainer| plainer == other) || candidates(other).any(|plainer| plainer == one)
}

pub fn names(files: &mut Files, naming: &Naming, expected: &Expected, notes: &mut Vec<String>) -> Result<()> {
    let age = |name: &str| naming.place(name);
    let mut renamed = Vec::new();
    let mut code = None;
    for (name, path) in files.iter().filter(|(name, _)| !expected.named.contains(name)) {
        let mut real = by_suffix(name, &expected.named, age(name).is_some());
        if real.is_none() && age(name).is_some() && COPY_SUFFIX.is_match(name) {
            let code = match &mut code {
                Some(code) => code,
                empty => empty.insert(all_code(files)?),
            };
            real = by_mention(name, code);
        }
        if matches!(naming, Naming::Alone | Naming::AfterStudent) && files.len() == 1 {
            let asked_for =
                only_of_its_kind(name, &expected.submit).or_else(|| only_of_its_kind(name, &expected.named));
            let asked_for = asked_for.filter(|_| *naming == Naming::AfterStudent);
            real = required_name(name, path)?.or(real).or(asked_for);
        }
        renamed.extend(real.filter(|real| real != name).map(|real| (name.clone(), real)));
    }
    // A later upload replaces an earlier one, and of other copies the first to take a name keeps it.
    renamed.sort_by_cached_key(|(name, _)| (age(name), Reverse(naming.recency(name))));
    for (name, real) in renamed {
        if is_taken(files, &real) {
            if age(&name).is_none() || !files.contains_key(&real) {
                continue;
            }
            if age(&real) > age(&name) {
                files.remove(&name);
                notes.push(format!("ignored {name}: {real} was uploaded later"));
                continue;
            }
            notes.push(format!("ignored an earlier {real}"));
        }
        let path = files.remove(&name).expect("each name is renamed once");
        notes.push(format!("renamed {name} to {real}"));
        files.insert(real, path);
    }
    Ok(())
}

/// `part-1.c` may be a real name, so a suffix goes only where the plain name is known to be needed.
fn by_suffix(path: &str, expected: &[String], numbered: bool) -> Option<String> {
    let name = base_name(path);
    let folder = &path[..path.len() - name.len()];
    let mut plainer = candidates(name).skip(1).map(|name| format!("{folder}{name}"));
    if Language::of_file(name).is_some_and(|language| language.profile().files.required_name.is_some()) {
        return plainer.last();
    }
    let is_special = |name: &str| {
        profiles().any(|profile| profile.files.manifests.contains(&name))
            || (kinds::stem(name) == "main" && kinds::is_source(name))
    };
    plainer.find(|name| expected.contains(name) || (numbered && is_special(name)))
}

/// The name by which the rest of the code includes, imports or opens this file.
fn by_mention(name: &str, code: &str) -> Option<String> {
    let is_module = Language::of_file(name).is_some_and(|language| language.profile().files.imported_by_stem);
    let is_word = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let mentions = |word: &str| {
        code.match_indices(word)
            .any(|(at, _)| !code[..at].ends_with(is_word) && !code[at + word.len()..].starts_with(is_word))
    };
    candidates(name).find(|name| {
        let stem = kinds::stem(name);
        mentions(name)
            || (is_module && mentions(stem))
            || (kinds::is_source(name) && (mentions(&format!("{stem}.o")) || mentions(&format!("{stem}.h"))))
    })
}

fn all_code(files: &Files) -> Result<String> {
    let is_code =
        |name: &str| kinds::is_source(name) || Language::is_header(name) || kinds::extension(name).is_empty();
    let texts = files.iter().filter(|(name, _)| is_code(name)).map(|(_, path)| read(path));
    Ok(texts.collect::<Result<Vec<_>>>()?.join("\n"))
}

fn read(path: &Path) -> Result<String> {
    Ok(files::decode(&std::fs::read(path).or_internal("cannot read a submission")?))
}

/// The name that its language demands for a file with this text.
fn required_name(name: &str, path: &Path) -> Result<Option<String>> {
    match Language::of_file(name).and_then(|language| language.profile().files.required_name) {
        Some(required) => Ok(required(&read(path)?)),
        None => Ok(None),
    }
}

fn only_of_its_kind(name: &str, expected: &[String]) -> Option<String> {
    let mut alike = expected.iter().filter(|other| kinds::extension(other) == kinds::extension(name));
    alike.next().filter(|_| alike.next().is_none() && !kinds::extension(name).is_empty()).cloned()
}
