//! The parts between two clauses: layout, added text and text that was left out.

use std::ops::Range;

use super::{Cutter, Part, Shape, span_of};
use crate::compare::decide::prompts::{asks, wording};
use crate::compare::slips::clauses::{READ, Text, Token};
use crate::compare::slips::messages::{Freedom, Id};
use crate::compare::slips::sites::{Edge, Site, Variant};

impl<'a> Cutter<'a, '_> {
    /// What lies between two clauses that both sides have: layout, and any clauses that only one side has.
    pub(super) fn joint(&mut self, omitted: Range<usize>, added: Range<usize>, end: Edge) {
        let (expected, actual) = (self.expected, self.actual);
        let after =
            expected.clauses.get(omitted.start).map_or(expected.tokens.len(), |clause| clause.tokens.start);
        let (mut wanted, mut printed) = (between(expected, after..after), between(actual, added.clone()));
        let left = self.state.left;
        let right = if omitted.is_empty() { end } else { self.edge(omitted.start, true) };
        let has_break = wanted.contains('\n') || after == 0;
        let [tail, breaks, head] = split_at_breaks(wanted, after == 0);
        if has_break {
            self.sites.expect(Site::Breaks(left, right), breaks);
            self.sites.expect(Site::Head(right, self.lead(omitted.start)), head);
            (after > 0).then(|| self.sites.expect(Site::Tail(left), tail));
        } else {
            self.sites.expect(Site::Inline(left, right), wanted);
        }
        let has_printed_break = between(actual, added.start..added.start).contains('\n') || after == 0;
        if has_break && has_printed_break && after > 0 {
            let printed_tail = split_at_breaks(printed, false)[0];
            self.layout(Site::Tail(left), [tail, printed_tail], after, Shape::Text);
            (wanted, printed) = (&wanted[tail.len()..], &printed[printed_tail.len()..]);
        }
        // Beside a real difference, text that the program adds elsewhere may have been paired with something else.
        let is_clear = omitted.is_empty() && self.are_recognised(after.saturating_sub(1)..after + 1);
        let variants = match is_clear || !added.is_empty() {
            true => self.addition(added.clone(), [left, right], wanted.contains(READ)),
            false => Vec::new(),
        };
        if !added.is_empty() {
            let joins = |at: usize| !between(actual, at..at).contains(['\n', READ]);
            let beside = [(right, added.end), (left, added.start)].map(|(edge, at)| match edge {
                Edge::Message(id) if joins(at) => Some(id),
                _ => None,
            });
            self.parts.push(Part {
                expected: wanted,
                actual: printed,
                variants,
                shape: Shape::Whole,
                beside,
            });
            return self.omissions(omitted, "", "");
        }
        if !omitted.is_empty() {
            return self.omissions(omitted, wanted, printed);
        }
        if has_break && has_printed_break {
            let [_, printed_breaks, printed_head] = split_at_breaks(printed, true);
            self.layout(Site::Breaks(left, right), [breaks, printed_breaks], after, Shape::Break);
            self.layout(
                Site::Head(right, self.lead(omitted.start)),
                [head, printed_head],
                after,
                Shape::Text,
            );
        } else {
            let site = if has_break { Site::Breaks(left, right) } else { Site::Inline(left, right) };
            self.layout(site, [wanted, printed], after, Shape::Text);
            let is_prompt =
                |id: Id| self.wordings.messages.all[id].is_prompt || matches!(right, Edge::Message(_));
            if after > 0 && !has_break && matches!(left, Edge::Message(id) if is_prompt(id)) {
                self.keep("", Shape::Break);
            }
        }
    }

    /// The ways in which the printed tokens, which the reference lacks, may be a slip.
    fn addition(&mut self, added: Range<usize>, [left, right]: [Edge; 2], has_read: bool) -> Vec<Variant> {
        let (actual, messages) = (self.actual, self.wordings.messages);
        let tokens = &actual.tokens[added.clone()];
        let clauses: Vec<_> = tokens.chunk_by(|one, next| one.clause == next.clause).collect();
        let is_prompt = |tokens: &&[Token]| {
            let (clause, is_asking) =
                (&actual.clauses[tokens[0].clause], asks(actual.sentence(tokens[0].clause)));
            match self.state.has_turns {
                true => clause.before_read && (clause.has_mark || is_asking),
                false => clause.has_mark && is_asking,
            }
        };
        let are_prompts = clauses.iter().all(is_prompt);
        let is_opening =
            left == Edge::Start && self.state.has_turns && (has_read || self.opens_with_fixed_text(right));
        let beside = [left, right].map(|edge| if let Edge::Message(id) = edge { Some(id) } else { None });
        let is_harmless = !tokens.is_empty()
            && self.wordings.allows_adding(actual, added, beside, are_prompts || is_opening);
        let is_fixed = |edge| match edge {
            // Text that comes only with one answer may be a second answer, as it is after a forgotten `else`.
            Edge::Message(id) | Edge::Value(Some(id), _) => messages.all[id].freedom >= Freedom::Frame,
            Edge::Start if is_opening => true,
            Edge::Start | Edge::Finish | Edge::Row(..) => messages.are_enough,
            Edge::Read | Edge::Value(None, _) => false,
        };
        // Its numbers are values, and a prompt comes again for each line that is read.
        let mut texts: Vec<_> = clauses.iter().map(|clause| wording(span_of(actual, clause))).collect();
        texts.dedup();
        let variant =
            |text: &str, fits: bool| (!tokens.is_empty()).then(|| (text.to_owned(), is_harmless && fits));
        let text = texts.join("\n");
        let mut sightings = vec![
            (Site::After(left), variant(&text, is_fixed(left))),
            (Site::Before(right), variant(&text, is_fixed(right))),
        ];
        if has_read || !self.state.has_turns {
            sightings.push((Site::Asking(left, right), variant("prompts", are_prompts)));
        }
        sightings.into_iter().filter_map(|(site, variant)| self.see(site, variant)).collect()
    }

    fn opens_with_fixed_text(&self, first: Edge) -> bool {
        matches!(first, Edge::Message(id) if self.wordings.messages.all[id].is_opening)
    }

    /// `before` is the expected layout before the first omitted clause, and `printed` all that the program has instead.
    fn omissions(&mut self, omitted: Range<usize>, mut before: &'a str, mut printed: &'a str) {
        for clause in omitted {
            let (span, gap) = (self.expected.span(clause), self.expected.gap_after(clause));
            let expected =
                &self.expected.source[span.start - std::mem::take(&mut before).len()..span.end + gap.len()];
            let variant = self.of_clause[clause].and_then(|id| {
                let text = self.expected.source[span].to_lowercase();
                let is_moved =
                    self.wordings.messages.all[id].words.len() > 1 && self.state.output.contains(&text);
                let is_harmless =
                    !is_moved && self.wordings.allows_leaving_out(id, self.expected.tokens_of(clause));
                let site = self.wording_site(id, clause);
                self.see(site, Some((String::new(), is_harmless)))
            });
            let (actual, variants) = (std::mem::take(&mut printed), Vec::from_iter(variant));
            self.parts.push(Part { expected, actual, variants, shape: Shape::Whole, beside: [None; 2] });
        }
    }
}

/// The tokens with the layout on both sides of them. For no tokens, the layout at that place.
fn between<'a>(text: &Text<'a>, tokens: Range<usize>) -> &'a str {
    let start = tokens.start.checked_sub(1).map_or(0, |last| text.tokens[last].end());
    &text.source[start..text.tokens.get(tokens.end).map_or(text.source.len(), |next| next.start)]
}

/// What is before the first line break, from it to the last, and after that.
fn split_at_breaks(layout: &str, starts_line: bool) -> [&str; 3] {
    let (rest, head) = layout.split_at(layout.rfind('\n').map_or(0, |at| at + 1));
    let (tail, breaks) = rest.split_at(if starts_line { 0 } else { rest.find('\n').unwrap_or(0) });
    [tail, breaks, head]
}
