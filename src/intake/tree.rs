//! One view of folders and archives, opened only as far as it is looked at.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};
use std::fs::{self, File, FileType};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use zip::ZipArchive;

use super::archive;
use crate::error::{Context, Error};

pub const MAX_DEPTH: usize = 32;
pub const LINK: &str = "it is a link";
pub const NOT_REGULAR: &str = "it is not a regular file";

/// A folder's content, by name.
pub type Listing = BTreeMap<String, Node>;
pub type SharedZip = Rc<RefCell<ZipArchive<BufReader<File>>>>;

#[derive(Clone)]
pub enum Node {
    File(PathBuf),
    Zipped(SharedZip, usize),
    Folder(PathBuf),
    Listed(Listing),
    /// Never read, for this reason.
    Refused(&'static str),
}

/// Why something could not be read.
#[derive(Debug)]
pub enum ReadError {
    /// What was handed in is at fault, and only its owner pays.
    BadData(String),
    /// This machine is, and nobody may be graded on it.
    Machine(Error),
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::Machine(error)
    }
}

impl ReadError {
    /// Sorts an error met while reading: bad data is the submission's fault, and a failing system call the machine's.
    pub fn of_reading(error: io::Error) -> Self {
        let theirs = matches!(
            error.kind(),
            ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::InvalidFilename
        );
        match error.raw_os_error() {
            Some(_) if !theirs => {
                Self::Machine(Error::internal(format_args!("cannot read a submission: {error}")))
            }
            Some(_) => Self::BadData(error.to_string()),
            None => Self::BadData(format!("it is damaged ({error})")),
        }
    }

    /// Names the file that holds the bad data.
    pub fn about(self, name: impl Display) -> Self {
        match self {
            Self::BadData(why) => Self::BadData(format!("cannot read {name}: {why}")),
            ours => ours,
        }
    }

    /// For a fault in the download as a whole.
    pub fn into_error(self, path: &Path) -> Error {
        match self.about(path.display()) {
            Self::BadData(why) => Error::Input(why),
            Self::Machine(error) => error,
        }
    }
}

impl Node {
    pub fn on_disk(path: PathBuf, kind: FileType) -> Self {
        match kind {
            kind if kind.is_dir() => Self::Folder(path),
            kind if kind.is_file() => Self::File(path),
            kind if kind.is_symlink() => Self::Refused(LINK),
            _ => Self::Refused(NOT_REGULAR),
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_) | Self::Listed(_))
    }

    pub fn is_file(&self) -> bool {
        matches!(self, Self::File(_) | Self::Zipped(..))
    }

    /// Whether this is a folder with something of that name directly in it.
    pub fn holds(&self, name: &str) -> bool {
        match self {
            Self::Folder(path) => path.join(name).symlink_metadata().is_ok(),
            Self::Listed(listing) => listing.contains_key(name),
            _ => false,
        }
    }

    /// What is in a folder; nothing for a file.
    pub fn into_listing(self) -> Result<Listing, ReadError> {
        match self {
            Self::Folder(path) => list(&path).map_err(ReadError::of_reading),
            Self::Listed(listing) => Ok(listing),
            _ => Ok(Listing::new()),
        }
    }
}

fn list(folder: &Path) -> io::Result<Listing> {
    let named = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((text_of(entry.file_name().as_encoded_bytes()), Node::on_disk(entry.path(), entry.file_type()?)))
    };
    fs::read_dir(folder)?.map(named).collect()
}

/// A name as text. Bytes that are not UTF-8 become `%E9`, so that different names stay different.
pub fn text_of(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            write!(text, "%{byte:02X}").expect("a string takes any text");
        }
    }
    text
}

/// How much more may be read for one owner.
pub struct Allowance {
    mebibytes: u64,
    entries: usize,
    bytes_used: Cell<u64>,
    entries_used: Cell<usize>,
}

impl Allowance {
    pub fn for_student() -> Self {
        Self::new(256, 50_000)
    }

    pub fn for_class() -> Self {
        Self::new(16 * 1024, 2_000_000)
    }

    fn new(mebibytes: u64, entries: usize) -> Self {
        Self { mebibytes, entries, bytes_used: Cell::new(0), entries_used: Cell::new(0) }
    }

    pub fn spend_bytes(&self, bytes: u64) -> Result<(), ReadError> {
        self.bytes_used.set(self.bytes_used.get().saturating_add(bytes));
        if self.bytes_used.get() > self.mebibytes << 20 {
            return Err(ReadError::BadData(format!("the files come to more than {} MiB", self.mebibytes)));
        }
        Ok(())
    }

    pub fn spend_entries(&self, entries: usize) -> Result<(), ReadError> {
        self.entries_used.set(self.entries_used.get() + entries);
        if self.entries_used.get() > self.entries {
            return Err(ReadError::BadData(format!(
                "there are more than {} files and folders",
                self.entries
            )));
        }
        Ok(())
    }
}

/// Holds unpacked files under numbers. No name from an archive ever reaches the file system.
pub struct UnpackArea<'a> {
    scratch: &'a Path,
    folder: OnceCell<PathBuf>,
    count: Cell<usize>,
}

const UNPACKING: &str = "cannot unpack a submission";

impl<'a> UnpackArea<'a> {
    pub fn new(scratch: &'a Path) -> Self {
        Self { scratch, folder: OnceCell::new(), count: Cell::new(0) }
    }

    /// A file's place on disk, after unpacking it if need be.
    pub fn fetch(&self, node: &Node, allowance: &Allowance) -> Result<PathBuf, ReadError> {
        match node {
            Node::File(path) => {
                let size =
                    File::open(path).and_then(|file| file.metadata()).map_err(ReadError::of_reading)?.len();
                // What was unpacked was counted as it was written.
                if !self.folder.get().is_some_and(|folder| path.starts_with(folder)) {
                    allowance.spend_bytes(size)?;
                }
                Ok(path.clone())
            }
            Node::Zipped(zip, index) => {
                let mut zip = zip.borrow_mut();
                let mut entry = zip.by_index(*index).map_err(archive::zip_fault)?;
                let mode = entry.unix_mode().unwrap_or(0);
                self.keep(&mut entry, mode, allowance)
            }
            Node::Refused(why) => Err(ReadError::BadData(why.to_string())),
            Node::Folder(_) | Node::Listed(_) => Err(ReadError::BadData("it is a folder".into())),
        }
    }

    /// Writes `content` to a new file, counting the bytes that really come out.
    pub fn keep(
        &self,
        content: &mut dyn Read,
        mode: u32,
        allowance: &Allowance,
    ) -> Result<PathBuf, ReadError> {
        let path = self.next_path()?;
        let mut file = crate::platform::create_new(&path, mode & 0o100 != 0).or_internal(UNPACKING)?;
        let mut buffer = [0; 32 * 1024];
        let mut copy = || loop {
            let length = content.read(&mut buffer).map_err(ReadError::of_reading)?;
            if length == 0 {
                return Ok(());
            }
            allowance.spend_bytes(length as u64)?;
            file.write_all(&buffer[..length]).or_internal(UNPACKING)?;
        };
        if let Err(fault) = copy() {
            fs::remove_file(&path).or_internal(UNPACKING)?;
            return Err(fault);
        }
        Ok(path)
    }

    fn next_path(&self) -> Result<PathBuf, Error> {
        let folder = match self.folder.get() {
            Some(folder) => folder,
            None => {
                let made = tempfile::Builder::new().prefix("unpacked-").tempdir_in(self.scratch);
                let made = made.or_internal(UNPACKING)?.keep();
                self.folder.get_or_init(|| made)
            }
        };
        Ok(folder.join(self.count.replace(self.count.get() + 1).to_string()))
    }
}
