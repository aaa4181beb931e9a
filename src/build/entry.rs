//! Picks a submission's language and the file that starts it, where there is more than one.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Order;
use super::builder::Site;
use crate::assignment::Language;
use crate::files::base_name;
use crate::model::DataFile;

pub const COMMENT_OR_LITERAL: &str = r#"/\*(?s:.)*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'"#;

/// One of the places where a program could start.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub file: &'a str,
    /// No other file uses it.
    pub is_root: bool,
    /// It does more than define things.
    pub acts: bool,
    pub size: usize,
}

impl<'a> From<&'a DataFile> for Candidate<'a> {
    fn from(file: &'a DataFile) -> Self {
        Self { file: &file.name, is_root: true, acts: true, size: file.bytes.len() }
    }
}

pub fn stem(name: &str) -> &str {
    let base = base_name(name);
    base.rsplit_once('.').map_or(base, |(stem, _)| stem)
}

pub fn sources(files: &[DataFile], language: Language) -> impl Iterator<Item = &DataFile> {
    files.iter().filter(move |file| Language::of_file(&file.name) == Some(language))
}

impl Order<'_> {
    pub fn language(&self) -> Option<Language> {
        // A script beside compiled sources is more likely to be a helper than the other way round.
        let least_likely_first =
            [Language::Python, Language::C, Language::Rust, Language::Java, Language::Cpp];
        let present: Vec<Language> = least_likely_first
            .into_iter()
            .filter(|&language| sources(self.files, language).next().is_some())
            .collect();
        if let [only] = present[..] {
            return Some(only);
        }
        present.into_iter().max_by_key(|&language| {
            let own = || sources(self.files, language).filter(|file| !self.is_provided(&file.name));
            let starts =
                sources(self.files, language).any(|file| language == Language::Python || has_main(file));
            (
                starts,
                own().any(|file| self.submit.contains(&file.name)),
                own().any(|file| !is_test(&file.name)),
            )
        })
    }

    /// A test that the student wrote for their own use, and that nothing asks for.
    pub fn is_own_test(&self, name: &str) -> bool {
        let asked_for =
            self.is_provided(name) || self.submit.iter().any(|wanted| base_name(wanted) == base_name(name));
        Language::of_file(name).is_some() && is_test(name) && !asked_for
    }

    pub fn is_provided(&self, name: &str) -> bool {
        self.recipe.provide.iter().any(|file| file.name == name)
    }
}

impl Site<'_> {
    /// The likeliest candidate's file. A choice among several is noted.
    pub fn choose<'a>(
        &mut self,
        candidates: impl IntoIterator<Item = impl Into<Candidate<'a>>>,
    ) -> Option<&'a str> {
        let candidates: Vec<Candidate> = candidates.into_iter().map(Into::into).collect();
        let order = self.order;
        let rank = |candidate: &&Candidate| {
            let named = |name: &str| simplified(stem(candidate.file)) == simplified(name);
            (
                candidate.is_root && order.is_provided(candidate.file),
                candidate.is_root && named("main"),
                order.submit.iter().any(|name| named(stem(name))),
                named("main"),
                !is_test(candidate.file),
                candidate.is_root,
                candidate.acts,
                named(order.title),
                std::cmp::Reverse(candidate.file.matches('/').count()),
                candidate.size,
            )
        };
        let chosen = candidates.iter().rev().max_by_key(rank)?.file;
        let others = candidates.iter().filter(|other| other.is_root && other.file != chosen);
        let others: Vec<&str> = others.map(|other| other.file).collect();
        if !others.is_empty() {
            self.notes.push(format!("ran {chosen}, and not {}", others.join(" or ")));
        }
        Some(chosen)
    }
}

fn simplified(name: &str) -> String {
    name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
}

fn is_test(name: &str) -> bool {
    let stem = stem(name).to_lowercase();
    stem.starts_with("test")
        || stem.ends_with("test")
        || stem.ends_with("tests")
        || name.starts_with("test")
        || name.contains("/test/")
}

/// For C, C++, Java and Rust, outside comments and strings.
pub fn has_main(file: &DataFile) -> bool {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let old_style_parameters = r"[\w\s,]+\)(?:\s*\w[^;{}()]*;)+\s*";
        let main = format!(r"(?:^|[^.>:\w])(main)\s*\((?:[^;{{]*|{old_style_parameters})\{{");
        Regex::new(&format!("(?-u){COMMENT_OR_LITERAL}|{main}")).expect("the pattern is valid")
    });
    PARTS.captures_iter(&file.bytes).any(|part| part.get(1).is_some())
}
