//! The profile for Python, whose build looks for syntax errors and compiles the main file.

use std::fs;

use super::builder::{Halt, Site, strings};
use super::entry::{Candidate, sources, stem};
use super::{Entry, read_files, write_files};
use crate::assignment::Language;
use crate::error::Context;
use crate::model::DataFile;
use crate::run;

pub const START: &str = "start.pyc";
/// Where `precompile.py` works, within the build's folder.
const WORKSHOP: &str = ".gradeline";
const TOOLS: [(&str, &str); 4] = [
    ("precompile.py", include_str!("precompile.py")),
    ("layout.py", include_str!("layout.py")),
    ("start.py", include_str!("start.py")),
    ("sitecustomize.py", run::SITECUSTOMIZE),
];

pub fn build(site: &mut Site) -> Result<Entry, Halt> {
    let script = main_script(site)?;
    let python = site.builder.toolchains.get(Language::Python)?;
    let tools = TOOLS.map(|(name, text)| DataFile::text(format!("{WORKSHOP}/{name}"), text));
    let workshop = site.folder.join(WORKSHOP);
    // The submission may have one, and Python would import from it.
    let _ = fs::remove_dir_all(&workshop);
    write_files(&site.folder, &tools)?;
    let outcome = site.run(&python.command(strings(["-S", &tools[0].name, script])));
    let launcher = read_files(&workshop)?;
    fs::remove_dir_all(workshop).or_internal("cannot tidy the build's folder")?;
    outcome.map(|()| Entry::Python { script: script.into(), launcher })
}

fn main_script<'a>(site: &mut Site<'a>) -> Result<&'a str, Halt> {
    let files = site.order.files;
    let imported: Vec<String> = sources(files, Language::Python).flat_map(imported_words).collect();
    let candidates = sources(files, Language::Python).map(|script| {
        let module = stem(&script.name);
        let installs = module == "setup" && imported_words(script).iter().any(|word| word == "setuptools");
        Candidate {
            is_root: module != "__init__" && !installs && !imported.iter().any(|word| word == module),
            acts: !installs && acts(script),
            ..script.into()
        }
    });
    site.choose(candidates).ok_or(Halt::NoEntry("there is no Python file".into()))
}

/// Whether a line at the top level calls something or starts a statement's block.
fn acts(script: &DataFile) -> bool {
    let inert = [" ", "\t", "#", "@", ")", "def ", "async ", "class ", "from "];
    String::from_utf8_lossy(&script.bytes)
        .lines()
        .any(|line| !inert.iter().any(|start| line.starts_with(start)) && line.contains(['(', ':']))
}

fn imported_words(script: &DataFile) -> Vec<String> {
    let text = String::from_utf8_lossy(&script.bytes);
    let imports = text
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("import ") || line.starts_with("from "));
    let words = imports
        .flat_map(|line| line.split(|character: char| !character.is_alphanumeric() && character != '_'));
    words.filter(|&word| word != stem(&script.name)).map(String::from).collect()
}
