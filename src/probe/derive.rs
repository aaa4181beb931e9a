//! Expands a grammar, at random or along an edited record of an earlier expansion.
//!
//! However the record was edited, the grammar has the last word: a number is pulled into its range, and a repeat is cut
//! or filled to its count. That is why a shrunk input is still legal.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use super::sampler::{PatternId, Sampler};
use crate::assignment::{Alternative, Expression, Pattern, Span, Value};

/// Past either of these, or the run's own allowance, rules that use themselves take their first alternative.
const DEEP: usize = 150;
const LONG: usize = 20_000;
const MOST_DEPTH: usize = 300;
const MOST_STEPS: usize = 500_000;
const MOST_BYTES: usize = 4 << 20;
const TOO_LONG: &str = "the input is too long, or a rule never stops using itself";

/// The record of one pattern's expansion.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Steps are numbered as they begin, so a step's descendants follow it.
    pub id: usize,
    pub pattern_id: PatternId,
    pub role: Role,
    /// The number drawn, the alternative chosen, or the place in a shuffle's list.
    pub value: i64,
    pub children: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    Number {
        simplest: i64,
    },
    Choice {
        alternatives: usize,
    },
    /// `count_sources` are the ids of the numbers that set its count.
    Repeat {
        count_sources: Vec<usize>,
    },
}

/// Why the grammar gave no input this time.
pub type Dropped = String;

pub struct Derivation<'a> {
    rules: &'a BTreeMap<String, Pattern>,
    /// Without a sampler, whatever the record does not say is done in the simplest way.
    sampler: Option<Sampler>,
    /// Each one's text, and the id of the number that it came from.
    variables: HashMap<&'a str, (String, Option<usize>)>,
    active_rules: Vec<&'a str>,
    /// How many of the active rules are inside themselves, and how often that has happened since none was.
    nesting: usize,
    recursions: usize,
    lines: Vec<String>,
    steps: usize,
    depth: usize,
    bytes: usize,
}

impl<'a> Derivation<'a> {
    pub fn new(rules: &'a BTreeMap<String, Pattern>, sampler: Option<Sampler>) -> Self {
        let (variables, active_rules, lines) = Default::default();
        // Step 0 is left for a root above the patterns.
        Self {
            rules,
            sampler,
            variables,
            active_rules,
            nesting: 0,
            recursions: 0,
            lines,
            steps: 1,
            depth: 0,
            bytes: 0,
        }
    }

    /// Variables carry over from one call to the next.
    pub fn lines(
        &mut self,
        pattern: &'a Pattern,
        guide: Option<&Step>,
    ) -> Result<(Vec<String>, Step), Dropped> {
        let start = self.lines.len();
        let step = self.expand(pattern, guide)?;
        Ok((self.lines.split_off(start), step))
    }

    pub fn variables(&self) -> BTreeMap<String, String> {
        self.variables.iter().map(|(&name, (text, _))| (name.to_owned(), text.clone())).collect()
    }

    fn expand(&mut self, pattern: &'a Pattern, guide: Option<&Step>) -> Result<Step, Dropped> {
        let pattern_id = std::ptr::from_ref(pattern).addr();
        let mut step = Step { id: self.steps, pattern_id, ..Step::default() };
        self.steps += 1;
        self.depth += 1;
        if self.depth > MOST_DEPTH || self.steps > MOST_STEPS || self.bytes > MOST_BYTES {
            return Err(TOO_LONG.into());
        }
        self.fill(&mut step, pattern, guide)?;
        self.depth -= 1;
        Ok(step)
    }

    fn fill(&mut self, step: &mut Step, pattern: &'a Pattern, guide: Option<&Step>) -> Result<(), Dropped> {
        let child = |index: usize| guide.and_then(|guide| guide.children.get(index));
        match pattern {
            Pattern::Literal(text) => self.emit(text.clone()),
            Pattern::Number(span) => self.number(step, span, guide)?,
            Pattern::Arithmetic(expression) => self.emit(self.evaluate(expression)?.to_string()),
            Pattern::Name(name) => match self.rules.get(name) {
                Some(rule) => step.children.push(self.rule(name, rule, child(0))?),
                None => self.emit(self.variable(name)?.to_owned()),
            },
            Pattern::Sequence(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    step.children.push(self.expand(part, child(index))?);
                }
            }
            Pattern::Text(parts) => {
                let mut text = String::new();
                for (index, part) in parts.iter().enumerate() {
                    text += &self.joined(step, part, child(index), "\n")?;
                }
                self.lines.extend(text.split('\n').map(str::to_owned));
            }
            Pattern::OneOf(alternatives) => self.one_of(step, alternatives, guide)?,
            Pattern::Shuffle(parts) => self.shuffle(step, parts, guide)?,
            Pattern::Repeat { count, counter, body } => {
                for index in 0..self.count(step, count, guide)? {
                    self.variables
                        .extend(counter.as_deref().map(|name| (name, ((index + 1).to_string(), None))));
                    step.children.push(self.expand(body, child(index))?);
                }
            }
            Pattern::Join { separator, body } => {
                let line = self.joined(step, body, child(0), separator)?;
                self.emit(line);
            }
            Pattern::Keep { variable, silent, body } => {
                let text = self.joined(step, body, child(0), "\n")?;
                self.variables.insert(variable, (text.clone(), step.first_number()));
                self.lines.extend(text.split('\n').filter(|_| !silent).map(str::to_owned));
            }
            Pattern::If { condition, body } => {
                if self.evaluate(condition)? != 0 {
                    step.children.push(self.expand(body, child(0))?);
                }
            }
        }
        Ok(())
    }

    fn rule(&mut self, name: &'a str, rule: &'a Pattern, guide: Option<&Step>) -> Result<Step, Dropped> {
        let recurs = usize::from(self.active_rules.contains(&name));
        self.recursions = if self.nesting == 0 { recurs } else { self.recursions + recurs };
        self.nesting += recurs;
        self.active_rules.push(name);
        let step = self.expand(rule, guide);
        self.active_rules.pop();
        self.nesting -= recurs;
        step
    }

    fn emit(&mut self, line: String) {
        self.bytes += line.len() + 1;
        self.lines.push(line);
    }

    fn joined(
        &mut self,
        step: &mut Step,
        body: &'a Pattern,
        guide: Option<&Step>,
        separator: &str,
    ) -> Result<String, Dropped> {
        let (lines, child) = self.lines(body, guide)?;
        step.children.push(child);
        self.bytes += separator.len() * lines.len();
        if self.bytes > MOST_BYTES { Err(TOO_LONG.into()) } else { Ok(lines.join(separator)) }
    }

    fn number(&mut self, step: &mut Step, span: &Span, guide: Option<&Step>) -> Result<(), Dropped> {
        let range = self.range(span)?;
        let within = |number: i64| number.clamp(*range.start(), *range.end());
        step.role = Role::Number { simplest: within(0) };
        step.value = match &mut self.sampler {
            Some(sampler) => sampler.number(step.pattern_id, range),
            None => within(guide.map_or(0, |guide| guide.value)),
        };
        self.emit(decimal(step.value, span.decimals));
        Ok(())
    }

    fn count(&mut self, step: &mut Step, count: &Span, guide: Option<&Step>) -> Result<usize, Dropped> {
        let range = self.range(count)?;
        let count_sources = count.low.variables().into_iter().filter_map(|name| self.variables.get(name)?.1);
        step.role = Role::Repeat { count_sources: count_sources.collect() };
        let winding_down = self.is_winding_down();
        let count = match self.sampler.as_mut().filter(|_| !winding_down) {
            Some(sampler) => sampler.fresh(range),
            None => guide.map_or(0, |guide| guide.children.len() as i64).clamp(*range.start(), *range.end()),
        };
        Ok(count.max(0) as usize)
    }

    fn one_of(
        &mut self,
        step: &mut Step,
        alternatives: &'a [Alternative],
        guide: Option<&Step>,
    ) -> Result<(), Dropped> {
        let weight = |alternative: &Alternative| match &alternative.pattern {
            Pattern::If { condition, .. } if self.evaluate(condition)? == 0 => Ok(0.0),
            _ => Ok(alternative.weight),
        };
        let weights = alternatives.iter().map(weight).collect::<Result<Vec<f64>, Dropped>>()?;
        let Some(first) = weights.iter().position(|&weight| weight > 0.0) else { return Ok(()) };
        let guide =
            guide.filter(|guide| weights.get(guide.value as usize).is_some_and(|&weight| weight > 0.0));
        let winding_down = self.is_winding_down();
        let chosen = match self.sampler.as_mut().filter(|_| !winding_down) {
            Some(sampler) => sampler.choose(step.pattern_id, &weights),
            None => guide.map_or(first, |guide| guide.value as usize),
        };
        (step.role, step.value) = (Role::Choice { alternatives: alternatives.len() }, chosen as i64);
        step.children.push(
            self.expand(&alternatives[chosen].pattern, guide.and_then(|guide| guide.children.first()))?,
        );
        Ok(())
    }

    fn shuffle(
        &mut self,
        step: &mut Step,
        parts: &'a [Pattern],
        guide: Option<&Step>,
    ) -> Result<(), Dropped> {
        let guides = guide
            .filter(|guide| guide.pattern_id == step.pattern_id)
            .map_or(&[][..], |guide| &guide.children);
        let mut order: Vec<usize> = (0..parts.len()).collect();
        match &mut self.sampler {
            Some(sampler) => sampler.shuffle(&mut order),
            None if guides.is_empty() => {}
            None => order = guides.iter().map(|guide| guide.value as usize).collect(),
        }
        for (place, index) in order.into_iter().enumerate() {
            let mut slot = Step { id: self.steps, value: index as i64, ..Step::default() };
            self.steps += 1;
            slot.children
                .push(self.expand(&parts[index], guides.get(place).and_then(|slot| slot.children.first()))?);
            step.children.push(slot);
        }
        Ok(())
    }

    fn is_winding_down(&self) -> bool {
        let allowance = self.sampler.as_ref().map_or(0, |sampler| sampler.recursions);
        self.nesting > 0 && (self.recursions > allowance || self.depth > DEEP || self.steps > LONG)
    }

    fn range(&self, span: &Span) -> Result<RangeInclusive<i64>, Dropped> {
        let (low, high) = (self.evaluate(&span.low)?, self.evaluate(&span.high)?);
        if low <= high { Ok(low..=high) } else { Err(format!("the range {low}..{high} is empty")) }
    }

    fn evaluate(&self, expression: &Expression) -> Result<i64, Dropped> {
        expression.evaluate(&|name| self.variable(name).map(Value::of_text))
    }

    fn variable(&self, name: &str) -> Result<&str, Dropped> {
        let kept = self.variables.get(name).map(|(text, _)| text.as_str());
        kept.ok_or_else(|| format!("`{name}` is used before it has a value"))
    }
}

/// Writes a number that is given in units of its last decimal.
pub fn decimal(number: i64, decimals: usize) -> String {
    let digits = format!("{:0width$}", number.unsigned_abs(), width = decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    [if number < 0 { "-" } else { "" }, whole, if decimals > 0 { "." } else { "" }, fraction].concat()
}

impl Step {
    /// This step and all below it, in order.
    pub fn all(&self) -> Vec<&Self> {
        let (mut all, mut pending) = (Vec::new(), vec![self]);
        while let Some(step) = pending.pop() {
            all.push(step);
            pending.extend(step.children.iter().rev());
        }
        all
    }

    pub fn find_mut(&mut self, id: usize) -> Option<&mut Self> {
        let mut step = self;
        while step.id != id {
            let later = step.children.partition_point(|child| child.id <= id);
            step = step.children.get_mut(later.checked_sub(1)?)?;
        }
        Some(step)
    }

    fn first_number(&self) -> Option<usize> {
        match self.role {
            Role::Number { .. } => Some(self.id),
            _ => self.children.first()?.first_number(),
        }
    }
}
