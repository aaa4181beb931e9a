//! Zip and tar archives as listings.

use std::cell::RefCell;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::kinds;
use super::tree::{Allowance, LINK, Listing, MAX_DEPTH, NOT_REGULAR, Node, ReadError, UnpackArea, text_of};

const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 2048;
/// The tar reader holds a long name in memory, so what precedes a file's content is bounded too.
const MAX_TAR_HEADER_BYTES: u64 = 1 << 20;

/// Lists an archive. Entries that could not be given a place are told in `notes`.
pub fn open(
    name: &str,
    path: &Path,
    unpack_area: &UnpackArea,
    allowance: &Allowance,
    notes: &mut Vec<String>,
) -> Result<Listing, ReadError> {
    let mut file = BufReader::new(File::open(path).map_err(ReadError::of_reading)?);
    let mut entries = Entries { listing: Listing::new(), notes };
    // Students rename archives, so the content decides before the name does.
    match file.fill_buf().map_err(ReadError::of_reading)? {
        [] => return Err(ReadError::BadData("it is empty".into())),
        [b'P', b'K', 3 | 5, ..] => entries.add_zip(file, allowance)?,
        [0x1f, 0x8b, ..] => entries.add_tar(&mut MultiGzDecoder::new(file), unpack_area, allowance)?,
        [b'R', b'a', b'r', b'!', ..] => return Err(not_read("rar")),
        [b'7', b'z', 0xbc, ..] => return Err(not_read("7z")),
        start if start.get(257..262) == Some(b"ustar") => {
            entries.add_tar(&mut file, unpack_area, allowance)?
        }
        _ => match kinds::extension(name).as_str() {
            "zip" => entries.add_zip(file, allowance)?,
            "tar" | "tgz" | "gz" => entries.add_tar(&mut file, unpack_area, allowance)?,
            other => return Err(not_read(other)),
        },
    }
    Ok(entries.listing)
}

fn not_read(format: &str) -> ReadError {
    ReadError::BadData(format!("{format} archives are not read; zip, tar and tar.gz are"))
}

pub fn zip_fault(error: ZipError) -> ReadError {
    match error {
        ZipError::Io(error) => ReadError::of_reading(error),
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            ReadError::BadData("it needs a password".into())
        }
        ZipError::CompressionMethodNotSupported(method) => {
            ReadError::BadData(format!("it uses zip compression method {method}, and only Deflate is read"))
        }
        other => ReadError::BadData(format!("it is damaged ({other})")),
    }
}

struct Entries<'a> {
    listing: Listing,
    notes: &'a mut Vec<String>,
}

impl Entries<'_> {
    fn add_zip(&mut self, file: BufReader<File>, allowance: &Allowance) -> Result<(), ReadError> {
        let shared = Rc::new(RefCell::new(ZipArchive::new(file).map_err(zip_fault)?));
        let zip = shared.borrow();
        allowance.spend_entries(zip.len())?;
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(zip_fault)?;
            // macOS writes UTF-8 names without the flag that says so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name().map_or_else(|_| text_of(entry.name_raw()), Into::into),
            };
            let node = if name.ends_with(['/', '\\']) {
                Node::Listed(Listing::new())
            } else if entry.is_symlink() {
                Node::Refused(LINK)
            } else {
                Node::Zipped(Rc::clone(&shared), index)
            };
            self.add(&name, node);
        }
        Ok(())
    }

    /// A tar can only be read from start to end, so it is unpacked as it is listed.
    fn add_tar(
        &mut self,
        stream: &mut dyn Read,
        unpack_area: &UnpackArea,
        allowance: &Allowance,
    ) -> Result<(), ReadError> {
        let stream = RefCell::new(stream.take(MAX_TAR_HEADER_BYTES));
        let mut tar = tar::Archive::new(Shared(&stream));
        for entry in tar.entries().map_err(ReadError::of_reading)? {
            let mut entry = entry.map_err(ReadError::of_reading)?;
            allowance.spend_entries(1)?;
            allowance.spend_bytes(MAX_TAR_HEADER_BYTES - stream.borrow().limit())?;
            let name = text_of(&entry.path_bytes());
            let kind = entry.header().entry_type();
            let node = if kind.is_pax_global_extensions() {
                None
            } else if kind.is_dir() {
                Some(Node::Listed(Listing::new()))
            } else if kind.is_symlink() || kind.is_hard_link() {
                Some(Node::Refused(LINK))
            } else if kind.is_file() {
                stream.borrow_mut().set_limit(u64::MAX);
                let mode = entry.header().mode().unwrap_or(0);
                Some(Node::File(unpack_area.keep(&mut entry, mode, allowance)?))
            } else {
                Some(Node::Refused(NOT_REGULAR))
            };
            node.into_iter().for_each(|node| self.add(&name, node));
            stream.borrow_mut().set_limit(MAX_TAR_HEADER_BYTES);
        }
        // The checksum of a gzip stream comes after the tar's end.
        std::io::copy(&mut Shared(&stream), &mut std::io::sink()).map_err(ReadError::of_reading)?;
        Ok(())
    }

    fn add(&mut self, name: &str, node: Node) {
        if let Err(why) = place(&mut self.listing, name, node) {
            let start: String = name.chars().take(100).collect();
            self.notes.push(format!("ignored {start}: {why}"));
        }
    }
}

/// A stream whose limit can be changed while the tar reader has it.
struct Shared<'a, R>(&'a RefCell<R>);

impl<R: Read> Read for Shared<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().read(buffer)
    }
}

/// Puts `node` at `path`, which may use either slash. A later file replaces an earlier one.
fn place(mut listing: &mut Listing, path: &str, node: Node) -> Result<(), &'static str> {
    const CLASH: &str = "a file and a folder have the same name";
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let Some((name, folders)) = parts.split_last() else { return Ok(()) };
    if path.starts_with(['/', '\\']) || parts.contains(&"..") {
        return Err("its path leads outside the archive");
    }
    if folders.len() > MAX_DEPTH {
        return Err("it is too many folders deep");
    }
    if path.len() > MAX_PATH_BYTES || !parts.iter().all(|part| is_file_name(part)) {
        return Err("no file can have its name");
    }
    for folder in folders {
        match listing.entry(folder.to_string()).or_insert_with(|| Node::Listed(Listing::new())) {
            Node::Listed(inner) => listing = inner,
            _ => return Err(CLASH),
        }
    }
    match listing.get(*name).map(Node::is_folder) {
        Some(was_folder) if was_folder != node.is_folder() => return Err(CLASH),
        Some(true) => {}
        _ => drop(listing.insert(name.to_string(), node)),
    }
    Ok(())
}

/// Whether a file in a folder can have this name.
pub fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.len() <= MAX_NAME_BYTES && !name.contains(['/', '\0'])
}
