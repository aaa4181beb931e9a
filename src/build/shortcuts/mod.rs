//! Quicker ways to the same build, each made once and shared by a class.

mod headers;
mod javac;
mod link;

use super::builder::{Halt, Site};
use super::write_files;
use crate::assignment::Language;
use crate::model::{Command, DataFile};
use crate::run::Folder;

#[derive(Default)]
pub struct Shortcuts {
    pub headers: headers::Precompiled,
    pub javac: javac::ClassArchive,
    pub link: link::QuickLink,
}

impl Site<'_> {
    /// A new folder, as a language's compiler leaves it after working on one file of ours.
    fn compile_own(
        &self,
        language: Language,
        file: DataFile,
        args: impl Iterator<Item = String>,
    ) -> Option<Folder> {
        let folder = self.builder.runner.scratch.folder().ok()?;
        write_files(&folder, [&file]).ok()?;
        let command = self.builder.toolchains.get(language).ok()?.command(args);
        self.builder.run_in(&folder, &command).ok().map(|()| folder)
    }

    /// An error in the source is the same either way. Any other is for the plain command to confirm.
    pub fn run_either(&self, quick: Option<Command>, plain: &Command) -> Result<(), Halt> {
        match quick.map(|quick| self.run(&quick)) {
            None => self.run(plain),
            Some(Err(Halt::Failed(failure))) if !failure.stopped && !failure.is_in_source() => {
                self.run(plain)
            }
            Some(outcome) => outcome,
        }
    }
}
