//! Finds the sources that a program does not use, such as a scratch file, an old copy or a unit test.

use std::collections::{HashMap, HashSet};

use super::Request;
use super::entry::{depth, is_aside};
use crate::language::{Language, folder_of};
use crate::model::DataFile;

/// The sources that cannot be reached from `main`, or from a file that the assignment provides or asks for.
pub fn unused<'a>(request: &Request<'a>, language: Language, main: &str) -> Vec<&'a str> {
    let Some(links_of) = language.profile().links else { return Vec::new() };
    let mut files: Vec<&DataFile> =
        request.files.iter().filter(|file| language.reading(&file.name).is_some()).collect();
    // Where several files define a name, it belongs to the first of them in this order.
    files.sort_by_cached_key(|DataFile { name, .. }| {
        let is_elsewhere = folder_of(name) != folder_of(main);
        (
            name != main,
            !request.is_provided(name),
            is_aside(name, request),
            is_elsewhere,
            depth(name),
            name.len(),
        )
    });
    let links: Vec<_> = files.iter().map(|file| links_of(file)).collect();
    let mut defined = HashSet::new();
    // For each name, its file and how many of its words have yet to be mentioned; and for each word, its names.
    let (mut names, mut by_word) = (Vec::new(), HashMap::<&String, Vec<usize>>::new());
    for (index, name) in
        links.iter().enumerate().flat_map(|(index, own)| own.defines.iter().map(move |name| (index, name)))
    {
        if defined.insert(name) {
            name.iter().for_each(|word| by_word.entry(word).or_default().push(names.len()));
            names.push((index, name.len()));
        }
    }
    let mut base_names = HashSet::new();
    let is_required = |&index: &usize| {
        let name = &files[index].name;
        let is_first = base_names.insert(crate::files::base_name(name));
        name == main || request.is_provided(name) || is_first && request.is_asked_for(name)
    };
    let mut pending: Vec<usize> = (0..files.len()).filter(is_required).collect();
    let mut used = vec![false; files.len()];
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut used[index], true) {
            continue;
        }
        for name in links[index].mentions.iter().filter_map(|word| by_word.remove(word)).flatten() {
            let (home, unmentioned) = &mut names[name];
            *unmentioned -= 1;
            pending.extend((*unmentioned == 0).then_some(*home));
        }
    }
    let unused = files.iter().zip(used).filter(|(file, used)| !used && !Language::is_header(&file.name));
    unused.map(|(file, _)| file.name.as_str()).collect()
}
