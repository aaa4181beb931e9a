//! Which names cases, groups and the files in a program's folder can have.

use std::collections::BTreeSet;

/// The name of a file inside a program's folder, tidied.
pub fn inner_name(name: &str) -> Result<String, String> {
    let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    if name.starts_with('/') || parts.contains(&"..") {
        return Err(format!("the file name `{}` leaves the program's folder", name.escape_debug()));
    }
    if parts.is_empty() || name.contains(char::is_control) || parts.iter().any(|part| part.len() > 255) {
        return Err(format!("`{}` is not a file name", name.escape_debug()));
    }
    Ok(parts.join("/"))
}

/// Refuses names that cannot all exist in one folder.
pub fn check_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    for name in names {
        if !seen.insert(name) {
            return Err(format!("two files are named `{name}`"));
        }
    }
    let mut folders = seen.iter().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
    match folders.find(|folder| seen.contains(folder)) {
        Some(both) => Err(format!("`{both}` is both a file and a folder")),
        None => Ok(()),
    }
}

/// A name that can stand on one line of a report.
pub fn title(name: &str) -> Result<String, String> {
    match name.trim() {
        "" => Err("the name is empty".to_owned()),
        name if name.contains(char::is_control) => {
            Err("a name must be one line of printable text".to_owned())
        }
        name if name.chars().count() > 200 => Err("a name is limited to 200 characters".to_owned()),
        name => Ok(name.to_owned()),
    }
}
