//! Gathers the parts that slipped into slips, so that each is told, and charged, once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use super::clauses::READ;
use super::messages::Id;
use super::parts::{Part, Shape};
use super::sites::{Edge, Site};
use crate::compare::decide::prompts::wording;
use crate::compare::decide::text::{Kind, tokens};

/// The parts of one stretch, and the site at which each one slipped, if it did.
pub struct Marked<'a> {
    pub run: usize,
    pub parts: Vec<Part<'a>>,
    pub slipped: Vec<Option<Site>>,
}

/// One slip.
pub struct Group {
    /// In the reference's wording and in the program's.
    pub example: [String; 2],
    pub runs: BTreeSet<usize>,
}

/// Slips that share one of these are one slip.
#[derive(PartialEq, Eq, Hash)]
enum Link {
    Site(Site),
    Message(Id),
    /// The same word changed in the same way, in any message.
    Words([String; 2]),
    /// The same change of punctuation at the ends of lines.
    LineEnds([String; 2]),
    /// Spaces for tabs, or the reverse.
    Tabs,
    /// The same change of layout before or after the same thing.
    Layout(bool, Edge, [String; 2]),
}

impl Marked<'_> {
    /// What the reference would have printed with the program's slips.
    pub fn bent(&self, parts: Range<usize>) -> String {
        let piece = |index: usize| {
            let Part { expected, actual, .. } = self.parts[index];
            let reads = |text: &str| text.matches(READ).count();
            match self.slipped[index] {
                None => expected.to_owned(),
                Some(_) if reads(expected) == reads(actual) => actual.to_owned(),
                Some(_) => actual.replace(READ, "") + &expected.matches(READ).collect::<String>(),
            }
        };
        parts.map(piece).collect()
    }

    fn expected(&self, parts: Range<usize>) -> String {
        self.parts[parts].iter().map(|part| part.expected).collect()
    }

    /// The lines, and what is between them, that have a slip. Neighbouring clauses that one side lacks are one.
    pub fn slipped_lines(&self) -> Vec<Range<usize>> {
        let kind = |part: &Part| if part.shape == Shape::Value { Shape::Text } else { part.shape };
        let mut start = 0;
        let lines = self.parts.chunk_by(|one, next| kind(one) == kind(next)).map(|line| {
            start += line.len();
            start - line.len()..start
        });
        lines.filter(|line| self.slipped[line.clone()].iter().any(Option::is_some)).collect()
    }

    fn example(&self, line: Range<usize>) -> [String; 2] {
        if self.parts[line.start].shape == Shape::Whole {
            let mut texts = [String::new(), String::new()];
            for (part, site) in line.filter_map(|index| Some((&self.parts[index], self.slipped[index]?))) {
                let (side, text) = if is_addition(site) { (1, part.actual) } else { (0, part.expected) };
                texts[side] += text;
            }
            let is_stray = |glyph: char| glyph.is_whitespace() || ".,:;?!".contains(glyph);
            return texts
                .map(|text| text.replace(READ, "").trim_start_matches(is_stray).trim_end().to_owned());
        }
        // A line break shows only between the lines on either side.
        let is_inline = |part: &&Part| matches!(part.shape, Shape::Text | Shape::Value);
        let before = self.parts[..line.start].iter().rev().take_while(is_inline).count();
        let after = self.parts[line.end..].iter().take_while(is_inline).count();
        let [start, end] = [line.start - before, line.end + after];
        [self.expected(line.clone()), self.bent(line.clone())].map(|own| {
            (self.expected(start..line.start) + &own + &self.expected(line.end..end)).replace(READ, "")
        })
    }

    fn links(&self, line: Range<usize>) -> Vec<Link> {
        let mut links = Vec::new();
        for (part, site) in line.filter_map(|index| Some((&self.parts[index], self.slipped[index]?))) {
            let edit = edit(&part.expected.replace(READ, ""), &part.actual.replace(READ, ""));
            let (left, right) = match site {
                Site::Tail(left) => (Some(left), None),
                Site::Head(right, _) => (None, Some(right)),
                Site::Breaks(left, right) | Site::Inline(left, right) => {
                    (Some(left), Some(right).filter(|&edge| edge != Edge::Read))
                }
                _ => (None, None),
            };
            if is_addition(site) {
                links.push(Link::Words([String::new(), wording(&part.actual.replace(READ, ""))]));
            }
            links.extend(part.beside.into_iter().flatten().map(Link::Message));
            links.extend(matches!(site, Site::Tail(_)).then(|| Link::LineEnds(edit.clone())));
            let has_tab = edit.each_ref().map(|text| text.contains('\t'));
            links.extend(
                (has_tab[0] != has_tab[1] && edit.iter().all(|text| text.trim().is_empty()))
                    .then_some(Link::Tabs),
            );
            links.extend(left.map(|edge| Link::Layout(false, edge, edit.clone())));
            links.extend(right.map(|edge| Link::Layout(true, edge, edit.clone())));
            links.push(match site {
                Site::Wording(message, _) => Link::Message(message),
                Site::Asking(..) => Link::Site(Site::Asking(Edge::Read, Edge::Read)),
                Site::Decimals(_) => Link::Site(Site::Decimals(Edge::Start)),
                site => Link::Site(site),
            });
            if edit.iter().any(|text| text.contains(char::is_alphabetic)) || matches!(site, Site::Wording(..))
            {
                links.extend(with_context(part, edit).map(Link::Words));
            }
        }
        links
    }
}

/// In the order in which they first come up. An example is from a run that `is_shown`, if the slip is in one.
pub fn groups(stretches: &[Marked], is_shown: impl Fn(usize) -> bool) -> Vec<Group> {
    let lines: Vec<_> = stretches
        .iter()
        .flat_map(|stretch| stretch.slipped_lines().into_iter().map(move |line| (stretch, line)))
        .collect();
    let mut leaders: Vec<_> = (0..lines.len()).collect();
    let mut first_with = HashMap::new();
    for (index, (stretch, line)) in lines.iter().enumerate() {
        for link in stretch.links(line.clone()) {
            let both =
                [*first_with.entry(link).or_insert(index), index].map(|line| leader(&mut leaders, line));
            leaders[both[0].max(both[1])] = both[0].min(both[1]);
        }
    }
    let mut members: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        members.entry(leader(&mut leaders, index)).or_default().push(line);
    }
    let group = |members: Vec<&(&Marked, Range<usize>)>| {
        let (stretch, line) =
            members.iter().find(|(stretch, _)| is_shown(stretch.run)).unwrap_or(&members[0]);
        Group {
            example: stretch.example(line.clone()),
            runs: members.iter().map(|(stretch, _)| stretch.run).collect(),
        }
    };
    members.into_values().map(group).collect()
}

fn is_addition(site: Site) -> bool {
    matches!(site, Site::After(_) | Site::Before(_) | Site::Asking(..))
}

fn leader(leaders: &mut [usize], mut line: usize) -> usize {
    while leaders[line] != line {
        leaders[line] = leaders[leaders[line]];
        line = leaders[line];
    }
    line
}

/// The two texts without the tokens that they start and end with alike.
fn edit(expected: &str, actual: &str) -> [String; 2] {
    let [one, other] =
        [expected, actual].map(|text| tokens(text).map(|token| token.text).collect::<Vec<_>>());
    let start = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    [one, other].map(|tokens| tokens[start..tokens.len() - end].concat())
}

/// A change of punctuation is the same one only after the same word, as `Error:` for `Error!` is.
fn with_context(part: &Part, edit: [String; 2]) -> Option<[String; 2]> {
    if edit.iter().any(|text| text.contains(char::is_alphabetic) || text.contains('=')) {
        return Some(edit);
    }
    let same =
        tokens(part.expected).zip(tokens(part.actual)).take_while(|(one, other)| one.text == other.text);
    let (word, _) =
        same.filter(|(token, _)| token.kind == Kind::Word).last().filter(|_| edit[0] != edit[1])?;
    Some(edit.map(|text| [word.text, &text].concat()))
}
