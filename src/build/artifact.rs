//! A built program, held in memory so that it can be cached and laid out afresh for each case.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::language::{Entry, Language, OWN_NAME, folder_of};
use crate::model::DataFile;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Artifact {
    pub language: Option<Language>,
    pub entry: Entry,
    /// The source that starts it.
    pub main: Option<String>,
    /// Its folder as the build left it.
    pub files: Vec<DataFile>,
    /// The names of the files that it may open, as it spells them.
    pub opens: BTreeSet<String>,
    /// What had to be chosen or changed.
    pub notes: Vec<String>,
}

impl Artifact {
    /// For a program that was built elsewhere.
    pub fn new(language: Option<Language>, entry: Entry, files: Vec<DataFile>) -> Self {
        Self { language, entry, main: None, files, opens: BTreeSet::new(), notes: Vec::new() }
    }

    /// Whether it runs without its source.
    pub fn is_compiled(&self) -> bool {
        match self.entry {
            Entry::Executable(_) => true,
            Entry::Hosted { language, .. } => language.profile().compiled,
            Entry::Script(_) | Entry::Command(_) => false,
        }
    }

    /// What the build made for the program to run from. It is laid out once, and not for each case.
    pub fn code(&self) -> impl Iterator<Item = &DataFile> {
        self.files.iter().filter(|file| self.is_code(file))
    }

    fn is_code(&self, file: &DataFile) -> bool {
        match &self.entry {
            Entry::Executable(name) => file.name == *name,
            Entry::Hosted { language, .. } => Language::of_bytecode(&file.name) == Some(*language),
            Entry::Script(_) | Entry::Command(_) => false,
        }
    }

    /// The folder of its main source, with a closing `/`.
    pub fn home(&self) -> &str {
        self.main.as_deref().map_or("", folder_of)
    }

    /// The files of one run's folder, of which later ones replace earlier ones. A case with a command of its own
    /// gets `everything`. Otherwise a compiled program's sources are left out, so that it lists what the reference does.
    pub fn run_files(&self, of_case: &[&DataFile], everything: bool) -> Vec<DataFile> {
        let is_hidden = |file: &DataFile| self.is_code(file) || self.is_compiled() && is_source(file);
        let own = self
            .files
            .iter()
            .filter(|file| everything || !is_hidden(file) || self.opens.contains(&file.name));
        let real: Vec<&DataFile> = own.chain(of_case.iter().copied()).collect();
        let named = |name: &str, file: &DataFile| DataFile { name: name.to_owned(), ..file.clone() };
        let mut files = Vec::from_iter(self.stand_ins(&real).iter().map(|(name, file)| named(name, file)));
        if self.opens.contains(OWN_NAME) {
            files.extend(self.code().map(|executable| named(OWN_NAME, executable)));
        }
        files.extend(real.into_iter().cloned());
        // A script may look for the case's files beside itself.
        if !self.is_compiled() && !self.home().is_empty() {
            let data = of_case.iter().filter(|file| !is_source(file));
            files.extend(data.map(|file| named(&format!("{}{}", self.home(), file.name), file)));
        }
        files
    }

    /// More names for data files, by which the program found them on the student's machine: it may have been run
    /// from its own folder, or with the top one's files beside it, and Windows and macOS ignore letter case.
    pub fn stand_ins<'a>(&self, files: &[&'a DataFile]) -> BTreeMap<String, &'a DataFile> {
        let (home, mut stand_ins) = (self.home(), BTreeMap::new());
        let data =
            || files.iter().copied().filter(|file| !is_source(file) && !Language::is_header(&file.name));
        for file in data().filter(|_| !home.is_empty()) {
            if let Some(name) = file.name.strip_prefix(home) {
                stand_ins.insert(name.to_owned(), file);
            } else if !self.is_compiled() && self.opens.contains(&file.name) {
                stand_ins.insert(format!("{home}{}", file.name), file);
            }
        }
        let loosely = |name: &str| name.replace('\\', "/").trim_start_matches("./").to_lowercase();
        let all =
            stand_ins.iter().map(|(name, &file)| (name, file)).chain(data().map(|file| (&file.name, file)));
        let by_loose_name: BTreeMap<_, _> = all.map(|(name, file)| (loosely(name), file)).collect();
        let respelt =
            self.opens.iter().filter_map(|name| Some((name.clone(), *by_loose_name.get(&loosely(name))?)));
        stand_ins.extend(respelt);
        files.iter().for_each(|file| _ = stand_ins.remove(&file.name));
        stand_ins
    }
}

fn is_source(file: &DataFile) -> bool {
    Language::of_file(&file.name).is_some()
}

/// The string literals in the sources that look like a relative path with an extension.
pub fn quoted_file_names(files: &[DataFile]) -> BTreeSet<String> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"(?:\./)?((?:\.\\+)?\w[\w\-. /\\]{0,200}\.[A-Za-z]\w{0,4})";
        Regex::new(&format!(r#"(?m-u)^[ \t]*#[ \t]*include.*|["']{name}["']"#)).expect("the pattern is valid")
    });
    let code = files.iter().filter(|file| is_source(file) || Language::is_header(&file.name));
    let names = code.flat_map(|file| PARTS.captures_iter(&file.bytes)).filter_map(|part| part.get(1));
    names.map(|name| String::from_utf8_lossy(name.as_bytes()).replace(r"\\", r"\")).collect()
}
