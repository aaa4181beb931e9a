//! Loads assignments from scratch folders.

mod documents;
mod meaning;
mod properties;
mod refusals;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Assignment, load};
use crate::error::{Error, Result};
use crate::model::Case;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder that holds `solution.c`.
struct Lab(TempDir);

impl Lab {
    fn new() -> Self {
        Self(TempDir::new().unwrap()).with("solution.c", "")
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn try_load(&self, yaml: impl AsRef<[u8]>) -> Result<Assignment> {
        fs::write(self.0.path().join("assignment.yaml"), yaml).unwrap();
        load(self.0.path())
    }

    fn load(&self, yaml: impl AsRef<[u8]>) -> Assignment {
        self.try_load(yaml).unwrap()
    }

    /// The message, without the scratch folder's name.
    fn refusal(&self, yaml: impl AsRef<[u8]>) -> String {
        match self.try_load(yaml) {
            Err(Error::Input(message)) => message.replace(&format!("{}/", self.0.path().display()), ""),
            Err(other) => panic!("not the user's fault: {other}"),
            Ok(_) => "loaded".to_owned(),
        }
    }

    fn case(&self, keys: &str) -> Case {
        self.load(one_case(keys)).cases.remove(0)
    }
}

/// An assignment whose only case has these keys, from line 4 on.
fn one_case(keys: &str) -> String {
    format!("reference: solution.c\ncases:\n  - name: a\n    {}\n", keys.replace('\n', "\n    "))
}
