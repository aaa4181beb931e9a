//! What a case inherits: from the top level, then its group, then its file, then its own keys.

use std::collections::HashSet;
use std::path::PathBuf;

use super::folder::Folder;
use super::forms::{Ordered, Text};
use super::raw_rules::{CompareKeys, set};
use super::raw_settings::RawSettings;
use super::yaml::Place;
use crate::error::Result;
use crate::model::{Case, Chance, DataFile, Limits, OutputFile};

/// The keys written at one level, with their files read.
#[derive(Default)]
pub struct Settings {
    compare: CompareKeys,
    checker: Option<PathBuf>,
    limits: Limits,
    chance: Option<Chance>,
    args: Option<Vec<String>>,
    env: Vec<(String, String)>,
    reference_args: Option<Vec<String>>,
    run: Option<Vec<String>>,
    files: Vec<DataFile>,
    outputs: Option<Vec<OutputFile>>,
    hidden: Option<bool>,
    hint: Option<String>,
}

impl Settings {
    pub fn new(raw: RawSettings, at: Place, folder: &mut Folder) -> Result<Self> {
        let compare = raw.compare.map(|raw| CompareKeys::new(raw, at.key("compare"))).transpose()?;
        let compare = compare.unwrap_or_default();
        let checker = compare.checker.as_deref().filter(|path| !path.is_empty());
        let checker = checker.map(|path| folder.find_program(path)).transpose();
        Ok(Self {
            checker: at.key("compare").key("checker").blame(checker)?,
            compare,
            limits: raw.limits.map(|raw| raw.resolve(at.key("limits"))).transpose()?.unwrap_or_default(),
            chance: raw.chance.map(|raw| raw.resolve(at.key("chance"))).transpose()?,
            args: raw.args.map(|words| words.0),
            env: raw.env.map(|raw| variables(raw, at.key("env"))).transpose()?.unwrap_or_default(),
            reference_args: raw.reference_args.map(|words| words.0),
            run: raw.run.map(|command| command.0),
            files: raw
                .files
                .map(|raw| folder.data_files(raw, at.key("files")))
                .transpose()?
                .unwrap_or_default(),
            outputs: raw.outputs.map(|raw| folder.outputs(raw, at.key("outputs"))).transpose()?,
            hidden: raw.hidden,
            hint: raw.hint.map(|hint| hint.0.trim().to_owned()),
        })
    }

    pub fn apply(&self, case: &mut Case) {
        self.compare.apply(self.checker.as_ref(), &mut case.compare);
        case.limits = self.limits.over(case.limits);
        set(&mut case.chance, self.chance);
        set(&mut case.args, self.args.clone());
        case.env.extend(self.env.iter().cloned());
        set(&mut case.reference_args, self.reference_args.clone());
        set(&mut case.run, self.run.clone().map(Some));
        set(&mut case.outputs, self.outputs.clone());
        set(&mut case.hidden, self.hidden);
        set(&mut case.hint, self.hint.clone().map(|hint| Some(hint).filter(|hint| !hint.is_empty())));
        let replaced: HashSet<_> = self.files.iter().map(|file| &file.name).collect();
        case.files.retain(|file| !replaced.contains(&file.name));
        case.files.extend(self.files.iter().cloned());
        case.files.sort_by(|a, b| a.name.cmp(&b.name));
    }
}

fn variables(raw: Ordered<Text>, at: Place) -> Result<Vec<(String, String)>> {
    let checked = |(name, Text(value)): (String, Text)| {
        if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
            Err(at
                .key(&name)
                .error("a variable is written `NAME: value`, with no `=` in its name and no null character"))
        } else if name.starts_with("GRADELINE_") {
            Err(at.key(&name).error("names that start with GRADELINE_ are gradeline's own"))
        } else {
            Ok((name, value))
        }
    };
    raw.0.into_iter().map(checked).collect()
}
