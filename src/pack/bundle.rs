//! The files of a pack.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use super::receipt::{Entry, Receipt};
use crate::error::{Context, Result};

pub struct File {
    pub bytes: Arc<[u8]>,
    pub executable: bool,
}

/// By relative path.
#[derive(Default)]
pub struct Bundle(pub BTreeMap<String, File>);

impl Bundle {
    pub fn add(&mut self, name: &str, bytes: impl Into<Arc<[u8]>>, executable: bool) {
        self.0.insert(name.into(), File { bytes: bytes.into(), executable });
    }

    /// A script, if it starts like one.
    pub fn add_text(&mut self, name: &str, text: &str) {
        self.add(name, text.as_bytes(), text.starts_with("#!"));
    }

    pub fn add_copy(&mut self, name: &str, path: &Path) -> Result<()> {
        let read = || io::Result::Ok((fs::read(path)?, fs::metadata(path)?));
        let (bytes, file) = read().or_input(format_args!("cannot read {}", path.display()))?;
        self.add(name, bytes, crate::platform::is_executable(&file));
        Ok(())
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn inside(self, folder: &str) -> Self {
        Self(self.0.into_iter().map(|(name, file)| (format!("{folder}/{name}"), file)).collect())
    }

    pub fn receipt(&self) -> Receipt {
        self.0.iter().map(|(name, file)| Entry::new(name, &file.bytes)).collect()
    }
}
