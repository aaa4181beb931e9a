//! The places where a program can slip, and what it did at each of them in all its runs.
//!
//! A change is a slip only if the program never gets that place right, and mostly changes it the same way.

use std::collections::{HashMap, HashSet};

use super::clauses::READ;
use super::messages::Id;

/// What is on one side of a piece of layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    Start,
    Read,
    Finish,
    /// An end of a row of the screen, and whether the program has ended.
    Row(usize, bool),
    Message(Id),
    /// With the message that introduces it on its line, if one does.
    Value(Option<Id>, Class),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Number,
    Echo,
    Cell,
    /// A symbol among numbers.
    Operator(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    Wording(Id, Setting),
    /// The layout at the end of a line.
    Tail(Edge),
    /// The line breaks between two lines.
    Breaks(Edge, Edge),
    /// The layout at the start of a line, with the fixed text that leads up to it.
    Head(Edge, Option<Id>),
    Inline(Edge, Edge),
    /// One of the gaps between the numbers that a message introduces.
    NthGap(Id, usize),
    /// Zeros after a decimal point.
    Decimals(Edge),
    /// Added text, placed by what it follows or by what it leads to.
    After(Edge),
    Before(Edge),
    /// Added prompts.
    Asking(Edge, Edge),
}

/// A program may print one message from several places in its source, each in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    /// The fixed text that leads up to it, as a menu does to its prompt.
    pub lead: Option<Id>,
    /// It is a prompt that has come up before in this run. A loop's first is often written apart.
    pub is_later: bool,
}

/// One way of printing a site. An empty wording is a message left out.
pub type Variant = (Site, String);

#[derive(Default)]
pub struct Sites {
    records: HashMap<Site, Record>,
    /// The messages that the program gets right somewhere.
    printed: HashSet<Id>,
    runs: HashSet<usize>,
    runs_with_added_prompts: HashSet<usize>,
}

#[derive(Default)]
struct Record {
    /// The reference's layout, as first seen.
    layout: Option<String>,
    /// The layout differs from place to place, so it is part of the answer.
    layout_varies: bool,
    /// It differs only in the blanks that pad a number to its column.
    is_padded: bool,
    is_ever_right: bool,
    changes: usize,
    /// How often each change that loses nothing was made.
    harmless: HashMap<String, usize>,
}

impl Edge {
    pub fn class(self) -> Option<Class> {
        if let Self::Value(_, class) = self { Some(class) } else { None }
    }
}

impl Site {
    /// The same text with each run of blanks beside a number as one, since that may be padding.
    pub fn settle(self, layout: &str) -> String {
        let layout = layout.replace(READ, "");
        let is_number = |edge: Edge| edge.class() == Some(Class::Number);
        if !matches!(self, Self::Inline(left, right) if is_number(left) || is_number(right)) {
            return layout;
        }
        let mut glyphs: Vec<_> = layout.chars().collect();
        glyphs.dedup_by(|one, other| (*one, *other) == (' ', ' '));
        glyphs.into_iter().collect()
    }
}

impl Sites {
    /// Notes the reference's layout at a site.
    pub fn expect(&mut self, site: Site, layout: &str) {
        let record = self.records.entry(site).or_default();
        let known = record.layout.get_or_insert_with(|| layout.replace(READ, ""));
        if known != layout && *known != layout.replace(READ, "") {
            let is_padding = site.settle(known) == site.settle(layout);
            record.is_padded |= is_padding;
            record.layout_varies |= !is_padding;
        }
    }

    pub fn see_run(&mut self, run: usize) {
        self.runs.insert(run);
    }

    pub fn see_right(&mut self, site: Site) {
        self.records.entry(site).or_default().is_ever_right = true;
        if let Site::Wording(message, _) = site {
            self.printed.insert(message);
        }
    }

    /// Something that is no slip stands where fixed text should.
    pub fn see_wrong(&mut self, site: Site) {
        self.records.entry(site).or_default().changes += 1;
    }

    pub fn see_harmless(&mut self, (site, text): &Variant, run: usize) {
        let record = self.records.entry(*site).or_default();
        record.changes += 1;
        *record.harmless.entry(text.clone()).or_default() += 1;
        if matches!(site, Site::Asking(..)) {
            self.runs_with_added_prompts.insert(run);
        }
    }

    pub fn is_slip(&self, (site, text): &Variant) -> bool {
        let Some(record) = self.records.get(site) else { return false };
        let is_usual = record.harmless.get(text).is_some_and(|count| count * 2 > record.changes);
        let is_sound = match *site {
            Site::Wording(message, _) if text.is_empty() => !self.printed.contains(&message),
            Site::Asking(..) => self.runs_with_added_prompts.len() * 2 > self.runs.len(),
            Site::Inline(left, right) if text.contains('\n') => {
                !self.separates_values(Site::Breaks(left, right))
            }
            Site::Breaks(left, right) if !text.contains('\n') => {
                !self.separates_values(Site::Inline(left, right))
            }
            _ => true,
        };
        is_usual && is_sound && !record.layout_varies && (!record.is_ever_right || record.is_padded)
    }

    /// Where the reference has both rows and columns of values, one must not turn into the other.
    fn separates_values(&self, site: Site) -> bool {
        let (Site::Inline(left, right) | Site::Breaks(left, right)) = site else { return false };
        left.class().and(right.class()).is_some()
            && self.records.get(&site).is_some_and(|record| record.layout.is_some())
    }
}
