//! Recognises how a download is laid out, and says which parts of it are whose.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod plain;

use std::collections::HashSet;

use super::restore::Naming;
use super::tree::{Allowance, Listing, Node, ReadError, UnpackArea};
use super::{Submission, archive, kinds};
use crate::assignment::Expected;

/// How many folders and archives may be wrapped round a class.
const MAX_WRAPPERS: usize = 4;

/// One student's part of a download, not yet read.
#[derive(Clone, Default)]
pub struct HandIn {
    /// All but the files.
    pub submission: Submission,
    /// By name. A folder with an empty name stands for what is in it.
    pub content: Vec<(String, Node)>,
    pub naming: Naming,
}

impl HandIn {
    pub fn new(id: &str) -> Self {
        Self { submission: Submission { id: id.into(), ..Submission::default() }, ..Self::default() }
    }

    /// Adds a file or folder that is the whole of the work.
    pub fn add_whole(&mut self, name: String, node: Node) {
        if node.is_file() && !kinds::is_archive(&name) {
            self.naming = Naming::Alone;
        }
        self.content.push((if node.is_folder() { String::new() } else { name }, node));
    }

    fn note(&mut self, note: String) {
        self.submission.notes.push(note);
    }
}

/// What every layout may use.
pub struct DownloadReader<'a> {
    pub expected: &'a Expected,
    pub roster_ids: HashSet<&'a str>,
    pub unpack_area: &'a UnpackArea<'a>,
    pub notices: &'a mut Vec<String>,
}

/// One system's way of laying out a download.
struct Layout {
    title: &'static str,
    /// Whether a name at the top of a download is in this layout's form.
    claims: fn(&str) -> bool,
    /// Given the entries that it claims. None if, taken together, they are not this layout after all.
    divide: fn(&Listing, &mut DownloadReader) -> Divided,
}

type Divided = Result<Option<Vec<HandIn>>, ReadError>;

/// Canvas comes last, since its names are the least distinctive.
const LAYOUTS: [Layout; 5] =
    [gradescope::LAYOUT, moodle::LAYOUT, blackboard::LAYOUT, brightspace::LAYOUT, canvas::LAYOUT];

impl DownloadReader<'_> {
    pub fn divide(&mut self, name: String, node: Node) -> Result<Vec<HandIn>, ReadError> {
        let is_archive = node.is_file();
        let mut levels = vec![(self.open(&name, node)?, name)];
        loop {
            let (listing, _) = levels.last().expect("there is a first level");
            if let Some(hand_ins) = self.divide_download(listing)? {
                return Ok(hand_ins);
            }
            let mut students = self.candidates(listing);
            let (Some((name, node)), None) = (students.next(), students.next()) else { break };
            drop(students);
            if levels.len() > MAX_WRAPPERS || !(node.is_folder() || kinds::is_archive(name)) {
                break;
            }
            let told = self.notices.len();
            let opened = self.open(name, node.clone());
            self.notices.truncate(told);
            match opened {
                Ok(inner) => levels.push((inner, name.clone())),
                Err(ReadError::BadData(_)) => break,
                Err(ours) => return Err(ours),
            }
        }
        // A lone folder is one student's, unless something shows that it holds a class.
        let (innermost, wrapper) = levels.last().expect("there is a first level");
        let students: Vec<_> = self.candidates(innermost).collect();
        let enrolled = students.iter().filter(|(name, _)| self.roster_ids.contains(kinds::stem(name)));
        let is_class = students.iter().any(|(_, node)| node.holds(".git"))
            || enrolled.count() > 1
            || students.len() > 1 && (is_archive || wrapper.to_lowercase().contains("submissions"));
        let is_one_program = students
            .iter()
            .any(|(name, _)| self.expected.named.contains(name) || kinds::stem(name) == "main");
        if levels.len() > 1 && students.len() > 1 && !is_class && !is_one_program {
            self.notices
                .push(format!("read {wrapper} as one student's work; if it is the class, grade it instead"));
        }
        let depth = if is_class && !is_one_program { levels.len() - 1 } else { 0 };
        let (listing, folder) = levels.swap_remove(depth);
        if depth > 0 {
            self.notices.push(format!("found the class in {folder}"));
        }
        Ok(plain::divide(&folder, listing, self.expected, self.notices))
    }

    fn open(&mut self, name: &str, node: Node) -> Result<Listing, ReadError> {
        if node.is_folder() {
            return node.into_listing();
        }
        if !kinds::is_archive(name) {
            return Err(ReadError::BadData(
                "a class is a folder or a zip; `gradeline check` takes one submission".into(),
            ));
        }
        let allowance = Allowance::for_class();
        archive::open(
            name,
            &self.unpack_area.fetch(&node, &allowance)?,
            self.unpack_area,
            &allowance,
            self.notices,
        )
    }

    fn candidates<'l>(&self, listing: &'l Listing) -> impl Iterator<Item = (&'l String, &'l Node)> {
        listing.iter().filter(|(name, node)| plain::not_a_student(name, node, self.expected).is_none())
    }

    /// Divides `listing` by the first layout that accounts for at least half of it.
    fn divide_download(&mut self, listing: &Listing) -> Divided {
        for layout in LAYOUTS {
            let claims = |name: &str| !name.starts_with("._") && (layout.claims)(name);
            let claimed: Listing = listing
                .iter()
                .filter(|(name, _)| claims(name))
                .map(|(name, node)| (name.clone(), node.clone()))
                .collect();
            if claimed.is_empty()
                || claimed.len() < self.candidates(listing).filter(|(name, _)| !claims(name)).count()
            {
                continue;
            }
            if let Some(hand_ins) = (layout.divide)(&claimed, self)? {
                self.notices.insert(0, format!("read as a {} download", layout.title));
                let strays = listing.keys().filter(|name| !claims(name) && !kinds::is_litter(name));
                self.notices
                    .extend(strays.map(|name| {
                        format!("ignored {name}: {} does not name submissions so", layout.title)
                    }));
                return Ok(Some(hand_ins));
            }
        }
        Ok(None)
    }

    /// A receipt or a manifest.
    fn text(&self, node: &Node) -> Result<String, ReadError> {
        let path = self.unpack_area.fetch(node, &Allowance::for_student())?;
        Ok(crate::files::decode(&std::fs::read(path).map_err(ReadError::of_reading)?))
    }
}

/// Keeps the last of one student's attempts, which come oldest first with when they were made.
fn latest(mut attempts: Vec<(String, HandIn)>) -> Option<HandIn> {
    // A report or a comment sent afterwards does not withdraw the work.
    let lack = |attempt: &HandIn| match &attempt.content[..] {
        [] => (2, ", which has no files,"),
        files if !files.iter().any(|(name, node)| kinds::is_work(name, node)) => {
            (1, ", which has only documents,")
        }
        _ => (0, ""),
    };
    let best = (0..attempts.len()).rev().min_by_key(|&at| lack(&attempts[at].1))?;
    let (when, mut chosen) = attempts.remove(best);
    for (other, attempt) in attempts {
        chosen.note(format!("ignored the attempt of {other}{} for that of {when}", lack(&attempt).1));
    }
    Some(chosen)
}
