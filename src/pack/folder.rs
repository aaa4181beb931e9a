//! Writes a pack into a folder, such as a repository, without losing anyone's work.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::bundle::Bundle;
use super::receipt::{self, Entry, RECEIPT, Receipt};
use crate::error::{Context, Result};
use crate::files;

/// `spared` is a file of the earlier pack that works with this one too.
pub fn write(mut pack: Bundle, out: &Path, spared: Option<&str>, notices: &mut Vec<String>) -> Result<()> {
    let earlier = receipt::parse(&fs::read_to_string(out.join(RECEIPT)).unwrap_or_default());
    let mut written = pack.receipt();
    written.extend(earlier.iter().filter(|entry| Some(&*entry.name) == spared).cloned());
    let [before, after] = [&earlier, &written].map(names);
    let exists = |name: &str| out.join(name).symlink_metadata().is_ok();

    let claimed: BTreeSet<&str> = before.iter().flat_map(|name| [*name, top(name)]).collect();
    let is_foreign = |name: &&str| !claimed.contains(name) && exists(name);
    if let Some(name) = pack.0.keys().flat_map(|name| [top(name), name]).find(is_foreign) {
        return Err(receipt::foreign(&out.join(name)));
    }
    let is_known = |entry: Entry| earlier.contains(&entry) || written.contains(&entry);
    let is_edited = |name: &&str| exists(name) && !Entry::on_disk(out, name).is_some_and(is_known);
    for name in before.iter().copied().filter(is_edited) {
        // An edit can stay where the pack has nothing new to put.
        if !written.intersection(&earlier).any(|entry| entry.name == name) {
            return Err(receipt::edited(&out.join(name)));
        }
        pack.0.remove(name);
        notices.push(format!("kept your changes to {name}"));
    }
    // These may hold what is now hidden.
    let stale: Vec<&str> = before.difference(&after).copied().filter(|name| exists(name)).collect();

    fs::create_dir_all(out).or_input(format_args!("cannot make the folder {}", out.display()))?;
    let writing = format!("cannot write the pack in {}", out.display());
    let stage = tempfile::Builder::new().prefix(".draft-").tempdir_in(out).or_input(&writing)?;
    fill(&pack, stage.path()).or_internal(&writing)?;
    write_receipt(&(&earlier | &written), out)?;
    stale.iter().try_for_each(|name| remove(out, name)).or_internal(&writing)?;
    for name in pack.0.keys() {
        let place = out.join(name);
        make_parent(&place)
            .and_then(|()| fs::rename(stage.path().join(name), &place))
            .or_internal(&writing)?;
    }
    notices
        .extend((!stale.is_empty()).then(|| format!("removed from the earlier pack: {}", stale.join(", "))));
    write_receipt(&written, out)
}

fn write_receipt(receipt: &Receipt, out: &Path) -> Result<()> {
    files::write_atomically(&out.join(RECEIPT), |file| file.write_all(receipt::to_text(receipt).as_bytes()))
}

fn names(receipt: &Receipt) -> BTreeSet<&str> {
    receipt.iter().map(|entry| &*entry.name).collect()
}

/// A pack moves into no folder of someone else's, but for `.github`.
fn top(name: &str) -> &str {
    name.split_once('/').map(|(folder, _)| folder).filter(|folder| *folder != ".github").unwrap_or(name)
}

fn fill(pack: &Bundle, folder: &Path) -> io::Result<()> {
    for (name, file) in &pack.0 {
        let path = folder.join(name);
        make_parent(&path)?;
        crate::platform::create_new(&path, file.executable)?.write_all(&file.bytes)?;
    }
    Ok(())
}

/// Also removes the folders that this leaves empty.
fn remove(out: &Path, name: &str) -> io::Result<()> {
    fs::remove_file(out.join(name))?;
    name.rmatch_indices('/').for_each(|(end, _)| _ = fs::remove_dir(out.join(&name[..end])));
    Ok(())
}

pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
