//! The command that starts a built program.

use std::path::{Path, PathBuf};

use super::builder::argument;
use super::{Artifact, Builder, Entry, java, python};
use crate::assignment::Language;
use crate::error::Result;
use crate::model::{Budget, Command};

impl Builder<'_> {
    /// `code` holds [`Artifact::code`]; the rest lie in the working folder.
    pub fn command(
        &self,
        artifact: &Artifact,
        entry: &Entry,
        code: &Path,
        budget: &Budget,
    ) -> Result<Command> {
        let mut command = match entry {
            Entry::Executable(name) => Command {
                program: code.join(name),
                // Usage messages print this, so the reference and the student must share it.
                args: vec!["./program".into()],
                readable: self.runtime_libraries(artifact.language),
                ..Command::default()
            },
            Entry::Script(name) => self.custom_command(&[format!("./{name}")])?,
            Entry::Java { class, starts_threads } => {
                let jdk = self.toolchains.get(Language::Java)?;
                let main =
                    ["-cp".into(), format!("{}:.", java::class_path(code, &artifact.files)), argument(class)];
                let mut command =
                    jdk.sibling("java").command(java::runtime_options(budget).into_iter().chain(main));
                command.environment.extend((!starts_threads).then(|| java::skip_sleeps(jdk)));
                command
            }
            Entry::Python { script, .. } => {
                let start = code.join(python::START).to_string_lossy().into_owned();
                self.toolchains.get(Language::Python)?.command(["-S".into(), start, argument(script)])
            }
            Entry::Command(args) => {
                let mut command = self.custom_command(args)?;
                if args[0] == "java" {
                    command.args.splice(1..1, java::runtime_options(budget));
                }
                command
            }
        };
        if matches!(entry, Entry::Executable(_) | Entry::Java { .. } | Entry::Python { .. }) {
            command.readable.push(code.to_owned());
        }
        Ok(command)
    }

    /// A compiler under a home folder keeps the libraries that its programs load there too.
    fn runtime_libraries(&self, language: Option<Language>) -> Vec<PathBuf> {
        let compiler = language.filter(|language| matches!(language, Language::C | Language::Cpp));
        compiler
            .and_then(|language| self.toolchains.get(language).ok())
            .map_or(Vec::new(), |tool| tool.readable.clone())
    }
}
