//! Cuts an aligned stretch into parts, each with what the reference and the program have there.

mod joints;

use std::ops::Range;

use super::align::align;
use super::clauses::{READ, Role, Text, Token};
use super::layout::{Gap, is_same};
use super::messages::{Freedom, Id};
use super::sites::{Class, Edge, Setting, Site, Sites, Variant};
use super::stretch::{Place, Stretch};
use super::wording::{Printed, Wordings};
use crate::model::Compare;

/// The expected texts of a stretch's parts, joined, are the stretch's.
#[derive(Default)]
pub struct Part<'a> {
    pub expected: &'a str,
    pub actual: &'a str,
    /// If any of these is a slip, so is this part.
    pub variants: Vec<Variant>,
    pub shape: Shape,
    /// For added text, the messages whose line it is on.
    pub beside: [Option<Id>; 2],
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Text,
    Value,
    /// What lies between two lines, or between a prompt and what follows it.
    Break,
    /// Clauses that only one side has.
    Whole,
}

/// What cutting needs to know of the run that a stretch is from.
pub struct RunState<'a> {
    pub rules: Compare,
    pub input: &'a str,
    pub has_turns: bool,
    /// All that the program printed, in lower case.
    pub output: String,
    /// The end of the last stretch.
    pub left: Edge,
    pub seen: std::collections::HashSet<Id>,
}

pub struct Cutter<'a, 'b> {
    stretch: &'a Stretch,
    expected: &'a Text<'a>,
    actual: &'b Text<'a>,
    of_clause: &'a [Option<Id>],
    partners: Vec<Option<usize>>,
    /// For each clause, whether the program printed it, if perhaps with a slip or other values.
    is_recognised: Vec<bool>,
    wordings: &'b Wordings<'b>,
    state: &'b mut RunState<'a>,
    sites: &'b mut Sites,
    parts: Vec<Part<'a>>,
}

pub fn cut<'a>(
    stretch: &'a Stretch,
    (expected, of_clause): (&'a Text<'a>, &'a [Option<Id>]),
    wordings: &Wordings,
    state: &mut RunState<'a>,
    sites: &mut Sites,
) -> Vec<Part<'a>> {
    let own = stretch.actual.as_deref().filter(|&actual| actual != expected.source).map(Text::new);
    if own.is_none()
        && expected.tokens.is_empty()
        && matches!(stretch.place, Place::Lines { is_last: false, .. })
    {
        return Vec::new();
    }
    let partners = match &own {
        Some(actual) => align(expected, actual),
        None => (0..expected.tokens.len()).map(Some).collect(),
    };
    let actual = own.as_ref().unwrap_or(expected);
    let is_recognised = vec![true; expected.clauses.len()];
    let mut cutter = Cutter {
        stretch,
        expected,
        actual,
        of_clause,
        partners,
        is_recognised,
        wordings,
        state,
        sites,
        parts: Vec::new(),
    };
    cutter.cut();
    if own.is_some() { cutter.parts } else { Vec::new() }
}

impl<'a> Cutter<'a, '_> {
    fn cut(&mut self) {
        let (end, is_cut_off) = match self.stretch.place {
            Place::Lines { is_last, is_cut_off, .. } => {
                (if is_last { Edge::Finish } else { Edge::Read }, is_cut_off)
            }
            Place::Row { row, is_last, .. } => {
                self.state.left = Edge::Row(row, is_last);
                (self.state.left, false)
            }
        };
        // The first clause and the first printed token that are in no part yet.
        let (mut next, mut printed) = (0, 0);
        let spans = self.printed_spans();
        for (clause, span) in spans.into_iter().enumerate().filter_map(|(clause, span)| Some((clause, span?)))
        {
            // The clause is cut first, since the layout before it counts only if it is the clause that it should be.
            let earlier = std::mem::take(&mut self.parts);
            self.is_recognised[clause] = self.clause(clause, span.clone());
            let own = std::mem::replace(&mut self.parts, earlier);
            self.joint(next..clause, printed..span.start, self.edge(clause, true));
            self.parts.extend(own);
            self.state.left = self.edge(clause, false);
            (next, printed) = (clause + 1, span.end);
        }
        if is_cut_off && next < self.expected.clauses.len() {
            let start = next.checked_sub(1).map_or(0, |last| self.expected.span(last).end);
            self.keep(&self.expected.source[start..], Shape::Text);
        } else {
            self.joint(next..self.expected.clauses.len(), printed..self.actual.tokens.len(), end);
        }
        if let Some(last) = self.expected.clauses.len().checked_sub(1) {
            self.state.left = self.edge(last, false);
        }
    }

    /// The printed tokens that stand for each clause. A message that may be reworded also takes the unpaired ones
    /// that adjoin it. Beside an answer, they are added text.
    fn printed_spans(&self) -> Vec<Option<Range<usize>>> {
        let paired = |clause: &super::clauses::Clause| {
            let mut partners = self.partners[clause.tokens.clone()].iter().flatten();
            let first = *partners.next()?;
            Some(first..partners.next_back().unwrap_or(&first) + 1)
        };
        let mut spans: Vec<_> = self.expected.clauses.iter().map(paired).collect();
        let starts: Vec<_> =
            spans.iter().flatten().map(|span| span.start).chain([self.actual.tokens.len()]).collect();
        let own = |token: usize| self.actual.clauses[self.actual.tokens[token].clause].tokens.clone();
        let mut taken = 0;
        let present =
            spans.iter_mut().zip(self.of_clause).filter_map(|(span, id)| Some((span.as_mut()?, id)));
        for ((span, id), &next) in present.zip(&starts[1..]) {
            let wider = own(span.start).start.max(taken)..own(span.end - 1).end.min(next);
            if wider != *span && id.is_some_and(|id| self.wordings.may_gain_words(id)) {
                *span = wider;
            }
            taken = span.end;
        }
        spans
    }

    fn edge(&self, clause: usize, is_start: bool) -> Edge {
        let tokens = &self.expected.clauses[clause].tokens;
        match self.of_clause[clause] {
            Some(id) => Edge::Message(id),
            None => self.value_edge(if is_start { tokens.start } else { tokens.end - 1 }),
        }
    }

    fn value_edge(&self, at: usize) -> Edge {
        let token = &self.expected.tokens[at];
        let on_its_line =
            token.clause.checked_sub(1).filter(|&last| !self.expected.gap_after(last).contains('\n'));
        let label = self.of_clause[token.clause].or_else(|| self.of_clause[on_its_line?]);
        let mut neighbours = self.expected.tokens_of(token.clause).iter().take(8);
        match token.role {
            Role::Number => Edge::Value(label, Class::Number),
            Role::Echo => Edge::Value(label, Class::Echo),
            _ if neighbours.any(|other| other.role == Role::Number) => {
                Edge::Value(label, Class::Operator(token.key))
            }
            _ => Edge::Value(None, Class::Cell),
        }
    }

    fn are_recognised(&self, tokens: Range<usize>) -> bool {
        tokens.filter_map(|at| self.expected.tokens.get(at)).all(|token| self.is_recognised[token.clause])
    }

    fn keep(&mut self, expected: &'a str, shape: Shape) {
        self.parts.push(Part { expected, actual: expected, shape, ..Part::default() });
    }

    /// Records what the program did at a site: nothing if `variant` is none.
    fn see(&mut self, site: Site, variant: Option<(String, bool)>) -> Option<Variant> {
        self.stretch.actual.as_ref()?;
        let Some((text, is_harmless)) = variant else {
            self.sites.see_right(site);
            return None;
        };
        let variant = is_harmless.then_some((site, text));
        match (&variant, site) {
            // Text near a crash may be anything. It is a slip only if a sounder run shows it too.
            (Some(_), _) if matches!(self.stretch.place, Place::Lines { has_crashed: true, .. }) => {}
            (Some(variant), _) => self.sites.see_harmless(variant, self.stretch.run),
            // A wrong answer in an answer's place says nothing of how the program words the right one.
            (None, Site::Wording(message, _))
                if self.wordings.messages.all[message].freedom < Freedom::Fixed => {}
            (None, _) => self.sites.see_wrong(site),
        }
        variant
    }

    fn wording_site(&mut self, message: Id, clause: usize) -> Site {
        let is_later = !self.state.seen.insert(message) && self.wordings.messages.all[message].is_prompt;
        Site::Wording(message, Setting { lead: self.lead(clause), is_later })
    }

    /// The message just before one, unless it is an answer: how a message is worded must not depend on those.
    fn lead(&self, clause: usize) -> Option<Id> {
        self.of_clause.get(clause)?.as_ref()?;
        let before = clause.checked_sub(1).filter(|&before| !self.expected.clauses[before].before_read)?;
        self.of_clause[before].filter(|&id| self.wordings.messages.all[id].freedom >= Freedom::Frame)
    }

    /// `after` is the index of the expected token that follows.
    fn layout(&mut self, site: Site, [expected, actual]: [&'a str; 2], after: usize, shape: Shape) {
        let tokens = &self.expected.tokens;
        let neighbours = match site {
            Site::Tail(_) => after - 1..after,
            Site::Head(..) => after..after + 1,
            _ => after.saturating_sub(1)..after + 1,
        };
        if !self.are_recognised(neighbours) {
            return self.keep(expected, shape);
        }
        // A stretch starts a line, so a line break at its start makes a blank line.
        let from_line_start = || is_same(&format!("\n{expected}"), &format!("\n{actual}"), &self.state.rules);
        let is_right = is_same(expected, actual, &self.state.rules) || after == 0 && from_line_start();
        let variant = (!is_right).then(|| {
            let gap =
                Gap { expected, actual, before: tokens.get(after.wrapping_sub(1)), after: tokens.get(after) };
            let is_written =
                |edge| if let Edge::Message(id) = edge { self.wordings.is_written(id) } else { true };
            let edges_are_written = match site {
                Site::Tail(edge) | Site::Head(edge, _) => is_written(edge),
                Site::Inline(left, right) => is_written(left) && is_written(right),
                _ => true,
            };
            let is_on_screen = matches!(self.stretch.place, Place::Row { .. });
            (site.settle(actual), edges_are_written && gap.is_harmless(site, self.state.input, is_on_screen))
        });
        let variants = Vec::from_iter(self.see(site, variant));
        self.parts.push(Part { expected, actual, variants, shape, beside: [None; 2] });
    }

    /// Cuts a clause at each value that both sides have, and says whether the printed tokens are that clause.
    fn clause(&mut self, clause: usize, printed: Range<usize>) -> bool {
        let (expected, actual) = (self.expected, self.actual);
        let tokens = expected.clauses[clause].tokens.clone();
        let pairs: Vec<_> = tokens.clone().filter_map(|at| Some((at, self.partners[at]?))).collect();
        let values = pairs.iter().copied().filter(|&(at, _)| expected.tokens[at].role.is_value());
        let mut from = (tokens.start, printed.start);
        let mut worded = Vec::new();
        for (at, other) in values.chain([(tokens.end, printed.end)]) {
            let pieces = [inside(expected, from.0..at, &tokens), inside(actual, from.1..other, &printed)];
            if from == (at, other) && at > tokens.start && at < tokens.end {
                self.between_values(at, pieces);
            } else {
                worded.push(self.parts.len());
                self.parts.push(Part { expected: pieces[0], actual: pieces[1], ..Part::default() });
            }
            if at < tokens.end {
                self.value(at, other);
            }
            from = (at + 1, other + 1);
        }
        let Some(id) = self.of_clause[clause] else {
            return pairs.len() == tokens.len() && pairs.len() == printed.len();
        };
        let pieces = || worded.iter().map(|&index| &self.parts[index]);
        let is_right = pieces().all(|part| is_same(part.expected, part.actual, &self.state.rules));
        let variant = (!is_right).then(|| {
            let (wanted, shown) = (&expected.tokens[tokens.clone()], &actual.tokens[printed.clone()]);
            let pairs: Vec<_> =
                pairs.iter().map(|(at, other)| (at - tokens.start, other - printed.start)).collect();
            let texts = [span_of(expected, wanted), span_of(actual, shown)];
            let is_elsewhere = |word: &Token| self.state.output.contains(&word.text.to_lowercase());
            let is_harmless = self.wordings.allows(
                id,
                &Printed { expected: wanted, actual: shown, pairs: &pairs, texts },
                is_elsewhere,
            );
            let text = pieces().map(|part| part.actual.replace(READ, "")).collect::<Vec<_>>().join("\0");
            let is_prompt = self.wordings.messages.all[id].is_prompt;
            (if is_prompt { text.replace(char::is_numeric, "") } else { text }, is_harmless)
        });
        let is_recognised = variant.as_ref().is_none_or(|(_, is_harmless)| *is_harmless);
        let site = self.wording_site(id, clause);
        let variant = self.see(site, variant);
        worded.into_iter().for_each(|index| self.parts[index].variants.extend(variant.clone()));
        is_recognised
    }

    fn between_values(&mut self, after: usize, pieces: [&'a str; 2]) {
        let (left, right) = (self.value_edge(after - 1), self.value_edge(after));
        let site = Site::Inline(left, right);
        // The blanks between two words of the input are part of what is echoed.
        if [left, right].map(Edge::class) == [Some(Class::Echo); 2] && pieces[0].trim().is_empty() {
            self.sites.expect(
                Site::Inline(Edge::Value(None, Class::Echo), Edge::Value(None, Class::Echo)),
                pieces[0],
            );
            return self.keep(pieces[0], Shape::Text);
        }
        self.sites.expect(site, pieces[0]);
        self.layout(site, pieces, after, Shape::Text);
        // A few numbers after a label come from one format, in which each gap is written by itself.
        let tokens = &self.expected.clauses[self.expected.tokens[after].clause].tokens;
        if let (Edge::Value(Some(label), Class::Number), true) = (left, left == right && tokens.len() <= 8) {
            let site = Site::NthGap(label, after - tokens.start);
            self.sites.expect(site, pieces[0]);
            let is_harmless = !pieces[1].contains(['\n', '-']);
            let change = (!is_same(pieces[0], pieces[1], &self.state.rules))
                .then(|| (pieces[1].to_owned(), is_harmless));
            let variant = self.see(site, change);
            self.parts.last_mut().into_iter().for_each(|part| {
                part.actual = pieces[1];
                part.variants.extend(variant.clone());
            });
        }
    }

    fn value(&mut self, at: usize, other: usize) {
        let (wanted, printed) = (self.expected.tokens[at], self.actual.tokens[other]);
        let is_respelt =
            wanted.role == Role::Number && wanted.key == printed.key && wanted.text != printed.text;
        let variant = (is_respelt && self.state.rules.tolerance.is_none())
            .then(|| self.see(Site::Decimals(self.value_edge(at)), Some((String::new(), true))));
        let variants = Vec::from_iter(variant.flatten());
        self.parts.push(Part {
            expected: wanted.text,
            actual: printed.text,
            variants,
            shape: Shape::Value,
            beside: [None; 2],
        });
    }
}

fn span_of<'a>(text: &Text<'a>, tokens: &[Token]) -> &'a str {
    &text.source[tokens[0].start..tokens[tokens.len() - 1].end()]
}

/// The tokens with the layout on both sides of them, but for layout that is outside `bounds`.
fn inside<'a>(text: &Text<'a>, tokens: Range<usize>, bounds: &Range<usize>) -> &'a str {
    let start = if tokens.start > bounds.start {
        text.tokens[tokens.start - 1].end()
    } else {
        text.tokens[bounds.start].start
    };
    let end = if tokens.end < bounds.end {
        text.tokens[tokens.end].start
    } else {
        text.tokens[bounds.end - 1].end()
    };
    &text.source[start..end]
}
