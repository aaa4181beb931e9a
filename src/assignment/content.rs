//! Content that is written out or named by a path, and the `files`, `provide` and `outputs` made of it.

use std::path::Path;

use super::folder::Folder;
use super::forms::{AnyShape, Ordered, Text, TextOrMap};
use super::names::{check_names, inner_name};
use super::raw_settings::{RawContent, RawFiles};
use super::yaml::Place;
use crate::error::Result;
use crate::model::{DataFile, OutputFile};

/// Where some content comes from.
pub enum Content {
    Text(String),
    File { path: String, verbatim: bool },
}

impl Folder {
    pub fn bytes(&mut self, content: Content, keep_line_endings: bool) -> Result<Vec<u8>, String> {
        match content {
            Content::Text(text) => Ok(text.into_bytes()),
            Content::File { path, verbatim } => self.read(Path::new(&path), verbatim || keep_line_endings),
        }
    }

    /// A bare string is a path if it names something in the assignment. One that only looks like a
    /// path is refused, since a misspelt path would otherwise become the file's text.
    fn content_of(&self, name: &str, written: TextOrMap<Text, RawContent>) -> Result<Content, String> {
        let text = match written {
            TextOrMap::Map(content) => return content.try_into(),
            TextOrMap::Text(Text(text)) => text,
        };
        let path = Path::new(&text);
        if text.contains('\n') || path.is_absolute() || path.file_name().is_none() {
            return Ok(Content::Text(text));
        }
        if self.root.join(path).is_file() || (text.contains('/') && self.root.join(path).is_dir()) {
            return Ok(Content::File { path: text, verbatim: false });
        }
        let same_extension = path.extension().is_some() && path.extension() == Path::new(name).extension();
        let in_folder = text.split_once('/').is_some_and(|(first, _)| self.root.join(first).is_dir());
        if (same_extension || in_folder) && !text.contains(' ') {
            let shown = self.show(path);
            return Err(format!(
                "there is no file {}; if that is the content, write {{text: ...}}",
                shown.display()
            ));
        }
        Ok(Content::Text(text))
    }

    /// `files` or `provide`.
    pub fn data_files(&mut self, raw: RawFiles, at: Place) -> Result<Vec<DataFile>> {
        let mut files = Vec::new();
        for (index, (name, content)) in entries(raw).into_iter().enumerate() {
            let added = match content {
                Some(content) => self.add_named(&name, content, &mut files),
                None => self.add_path(None, Path::new(&name), false, &mut files),
            };
            at.item(index).blame(added)?;
        }
        at.blame(check_names(files.iter().map(|file| file.name.as_str())))?;
        Ok(files)
    }

    fn add_named(
        &mut self,
        name: &str,
        written: TextOrMap<Text, RawContent>,
        files: &mut Vec<DataFile>,
    ) -> Result<(), String> {
        let name = inner_name(name)?;
        match self.content_of(&name, written)? {
            Content::File { path, verbatim } => {
                self.add_path(Some(&name), Path::new(&path), verbatim, files)?
            }
            Content::Text(text) => {
                files.push(DataFile {
                    name,
                    executable: text.starts_with("#!"),
                    bytes: text.into_bytes().into(),
                });
            }
        }
        Ok(())
    }

    /// Without a name, a file keeps its own and a folder gives its contents.
    fn add_path(
        &mut self,
        name: Option<&str>,
        path: &Path,
        verbatim: bool,
        files: &mut Vec<DataFile>,
    ) -> Result<(), String> {
        let real = self.find(path)?;
        if real.is_dir() {
            return self.list(path)?.into_iter().try_for_each(|inner| {
                let name = name.map_or_else(|| inner.clone(), |name| format!("{name}/{inner}"));
                self.add_path(Some(&name), &path.join(inner), verbatim, files)
            });
        }
        let executable = real.metadata().is_ok_and(|metadata| crate::platform::is_executable(&metadata));
        let bytes = self.read_shared(path, verbatim)?;
        let own_name = || path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = name.map_or_else(own_name, str::to_owned);
        self.spend((size_of::<DataFile>() + name.len()) as u64)?;
        files.push(DataFile { name, bytes, executable });
        Ok(())
    }

    /// An expected file's bytes stand here; the comparison's rules may make them plain later.
    pub fn outputs(&mut self, raw: RawFiles, at: Place) -> Result<Vec<OutputFile>> {
        let mut outputs = Vec::new();
        for (index, (name, written)) in entries(raw).into_iter().enumerate() {
            let at = at.item(index);
            let name = at.blame(inner_name(&name))?;
            let content = at.blame(written.map(|written| self.content_of(&name, written)).transpose())?;
            let expect = at.blame(content.map(|content| self.bytes(content, true)).transpose())?;
            outputs.push(OutputFile { name, expect });
        }
        at.blame(check_names(outputs.iter().map(|output| output.name.as_str())))?;
        Ok(outputs)
    }
}

fn entries(raw: RawFiles) -> Vec<(String, Option<TextOrMap<Text, RawContent>>)> {
    match raw {
        AnyShape::Text(name) if name.is_empty() => Vec::new(),
        AnyShape::Text(name) => vec![(name, None)],
        AnyShape::List(names) => names.into_iter().map(|name| (name, None)).collect(),
        AnyShape::Map(Ordered(named)) => {
            named.into_iter().map(|(name, content)| (name, Some(content))).collect()
        }
    }
}

impl TryFrom<RawContent> for Content {
    type Error = String;

    fn try_from(raw: RawContent) -> Result<Self, String> {
        match (raw.path, raw.text) {
            (Some(path), None) => Ok(Self::File { path, verbatim: raw.verbatim }),
            (None, Some(Text(text))) => Ok(Self::Text(text)),
            _ => Err("give either `path` or `text`".to_owned()),
        }
    }
}
