//! The list of what a pack wrote, which is all that the next pack may replace.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::error::Error;

pub const RECEIPT: &str = ".gradeline-pack";

/// While a pack is being replaced, it has both the old and the new content of a file.
pub type Receipt = BTreeSet<Entry>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    hash: [u8; blake3::OUT_LEN],
}

impl Entry {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), hash: blake3::hash(bytes).into() }
    }

    /// What is in the folder now; none if that is no file.
    pub fn on_disk(folder: &Path, name: &str) -> Option<Self> {
        let path = Some(folder.join(name)).filter(|path| path.is_file())?;
        Some(Self::new(name, &fs::read(path).ok()?))
    }
}

pub fn to_text(receipt: &Receipt) -> String {
    receipt.iter().map(|Entry { name, hash }| format!("{}  {name}\n", blake3::Hash::from(*hash))).collect()
}

pub fn parse(text: &str) -> Receipt {
    let entry = |line: &str| {
        let (hash, name) = line.split_once("  ").filter(|(_, name)| is_inside(name))?;
        Some(Entry { name: name.into(), hash: blake3::Hash::from_hex(hash).ok()?.into() })
    };
    text.lines().filter_map(entry).collect()
}

fn is_inside(name: &str) -> bool {
    name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

pub fn foreign(path: &Path) -> Error {
    let path = path.display();
    Error::input(format_args!(
        "`pack` did not write {path} and will not replace it: move it, or choose another --out"
    ))
}

pub fn edited(path: &Path) -> Error {
    Error::input(format_args!(
        "{} has changed since `pack` wrote it, and packing again would lose that: move it, or choose another --out",
        path.display()
    ))
}
