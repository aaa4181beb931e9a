//! Puts a Java program's data files where `getResource` looks for them, as an IDE or Maven does.

use std::collections::BTreeSet;

use super::class_file::{self, Class};
use crate::files::base_name;
use crate::language::{Language, sources, stem};
use crate::model::DataFile;

/// The copies to add to a build's files; none unless the program asks for a resource.
pub fn beside_classes(built: &[DataFile]) -> Vec<DataFile> {
    let classes = class_file::parse_all(built);
    let asks = |text: &String| text.contains("Resource");
    if !classes.iter().flat_map(|class| &class.texts).any(asks) {
        return Vec::new();
    }
    let moves: BTreeSet<_> =
        classes.iter().filter_map(|class| source_and_class_folders(class, built)).collect();
    let mut taken: BTreeSet<String> = built.iter().map(|file| file.name.clone()).collect();
    let mut copies = Vec::new();
    for file in built.iter().filter(|file| !file.name.ends_with(".class") && !file.name.ends_with(".java")) {
        let beside =
            moves.iter().filter_map(|(from, to)| Some(format!("{to}{}", file.name.strip_prefix(from)?)));
        let at_root = file.name.split_once("resources/").map(|(_, name)| name.to_owned());
        for name in beside.chain(at_root).filter(|name| taken.insert(name.clone())) {
            copies.push(DataFile { name, ..file.clone() });
        }
    }
    copies
}

/// `src/` and nothing for `a.B` in `src/a/B.java`; nothing and `a/` for `a.B` in `B.java`.
fn source_and_class_folders<'a>(class: &'a Class, files: &'a [DataFile]) -> Option<(&'a str, &'a str)> {
    let source = sources(files, Language::Java).find(|file| stem(&file.name) == base_name(&class.name))?;
    let folder = |name: &'a str| name.strip_suffix(base_name(name));
    let (from, to) = (folder(&source.name)?, folder(&class.name)?);
    Some(from.strip_suffix(to).map_or((from, to), |root| (root, "")))
}
