//! The `checks` block: rules about the source, and marks given by hand.

use schemars::JsonSchema;
use serde::Deserialize;

use super::forms::{CommandLine, OneOrMore, Text};
use super::names::title;
use super::yaml::Place;
use crate::error::Result;
use crate::language::Language;
use crate::model::{Case, Group};
use crate::table;

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub name: String,
    pub rule: Rule,
    /// Empty for all.
    pub languages: Vec<Language>,
    /// Added to the maximum.
    pub points: f64,
    /// What one finding costs.
    pub cost: f64,
    /// What all findings together can cost.
    pub cap: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// Each entry lists the names of which one must be there.
    Files(Vec<Vec<String>>),
    /// Each entry lists the labels of which one must be filled in.
    Header(Vec<Vec<String>>, Labels),
    Comments(Amount),
    MinFunctions(usize),
    MaxFunctionLines(usize),
    Forbid(Vec<String>),
    Command(Vec<String>),
    Manual,
}

/// Whether the facts in a header need their labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Labels {
    #[default]
    Required,
    Optional,
}

/// A number, or a percentage such as `15%`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Text")]
#[schemars(with = "Text")]
pub enum Amount {
    Plain(f64),
    Percent(f64),
}

impl Amount {
    pub fn of(self, whole: f64) -> f64 {
        match self {
            Self::Plain(amount) => amount,
            Self::Percent(percent) => whole * percent / 100.0,
        }
    }
}

impl TryFrom<Text> for Amount {
    type Error = String;

    fn try_from(Text(text): Text) -> Result<Self, String> {
        let number =
            text.trim_end_matches('%').trim().parse().ok().filter(|number| (0.0..=1e6).contains(number));
        let amount = number.map(if text.ends_with('%') { Self::Percent } else { Self::Plain });
        amount.ok_or_else(|| format!("expected a number of 0 or more, or a percentage, found `{text}`"))
    }
}

/// A name, exactly one rule, and what the rule is worth.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Check")]
pub struct RawCheck {
    /// Unique among the checks.
    name: Text,
    /// File names that must be submitted. `a.c|a.cpp` allows either.
    files: Option<OneOrMore<String>>,
    /// Fields that the opening comment must fill in. `name|author` allows either label.
    header: Option<OneOrMore<String>>,
    /// With `header`: `optional` also accepts a name, course, section, title, date, id or email that has no label.
    labels: Option<Labels>,
    /// The least number of lines of comments, or a percentage of the lines of code.
    comments: Option<Amount>,
    /// The least number of functions, `main` included.
    min_functions: Option<usize>,
    /// The most lines of code in one function.
    max_function_lines: Option<usize>,
    /// Functions, keywords, classes and modules that must not be used.
    forbid: Option<OneOrMore<String>>,
    /// A command that must exit with 0. `{sources}` stands for the source files.
    command: Option<CommandLine>,
    /// The mark is given by hand, in marks.csv.
    #[serde(default)]
    manual: bool,
    /// The languages that the rule applies to. Defaults to all.
    languages: Option<OneOrMore<Language>>,
    /// Added to the maximum, and earned by passing.
    points: Option<Amount>,
    /// What a finding costs.
    deduct: Option<Amount>,
    /// What all findings together can cost.
    cap: Option<Amount>,
}

pub(super) fn checks(raw: Vec<RawCheck>, at: Place, groups: &[Group], cases: &[Case]) -> Result<Vec<Check>> {
    let worth = cases.iter().filter(|case| !case.is_extra_credit(groups)).map(|case| case.points).sum();
    let mut names = std::collections::HashSet::new();
    let read = |(index, raw): (usize, RawCheck)| {
        let check = at.item(index).blame(raw.resolve(worth))?;
        if !names.insert(check.name.to_lowercase()) {
            return Err(at.item(index).error(format_args!("duplicate check name `{}`", check.name)));
        }
        Ok(check)
    };
    raw.into_iter().enumerate().map(read).collect()
}

impl RawCheck {
    fn resolve(self, worth: f64) -> Result<Check, String> {
        let either = |entries: OneOrMore<String>| {
            let split = |entry: &String| entry.split('|').map(|one| one.trim().to_owned()).collect();
            entries.into_vec().iter().map(split).collect()
        };
        let rules = [
            self.files.map(either).map(Rule::Files),
            self.header.map(either).map(|fields| Rule::Header(fields, self.labels.unwrap_or_default())),
            self.comments.map(Rule::Comments),
            self.min_functions.map(Rule::MinFunctions),
            self.max_function_lines.map(Rule::MaxFunctionLines),
            self.forbid.map(|names| Rule::Forbid(names.into_vec())),
            self.command.map(|command| Rule::Command(command.0)),
            self.manual.then_some(Rule::Manual),
        ];
        let Ok([rule]) = <[Rule; 1]>::try_from(rules.into_iter().flatten().collect::<Vec<_>>()) else {
            return Err("a check needs exactly one of `files`, `header`, `comments`, `min_functions`, \
                        `max_function_lines`, `forbid`, `command` and `manual`"
                .into());
        };
        let is_blank = |name: &String| !name.contains(char::is_alphanumeric);
        let is_column = |column: &str| table::key(&self.name.0) == column;
        match &rule {
            Rule::Files(names) | Rule::Header(names, _) if names.iter().flatten().any(is_blank) => {
                Err("a name is empty")
            }
            Rule::Forbid(names) if names.iter().any(is_blank) => Err("a name is empty"),
            _ if self.labels.is_some() && !matches!(rule, Rule::Header(..)) => Err("`labels` needs `header`"),
            Rule::Manual if self.points.is_some() && self.deduct.is_some() => {
                Err("a `manual` check has `points` or `deduct`, not both")
            }
            _ if is_column("adjustment") => Err("this name is taken by a column of marks.csv"),
            Rule::Manual if ["id", "name", "comment"].into_iter().any(is_column) => {
                Err("this name is taken by a column of marks.csv")
            }
            _ if self.cap.is_some() && self.deduct.is_none() => Err("`cap` needs `deduct`"),
            _ => Ok(()),
        }?;
        let [points, deduct, cap] =
            [self.points, self.deduct, self.cap].map(|amount| Some(amount?.of(worth)));
        if let (Some(points), Some(cap)) = (points, cap)
            && cap > points
        {
            return Err("`cap` is more than the check's `points`".into());
        }
        Ok(Check {
            name: title(&self.name.0)?,
            rule,
            languages: self.languages.map(OneOrMore::into_vec).unwrap_or_default(),
            points: points.unwrap_or(0.0),
            cost: deduct.or(points).unwrap_or(0.0),
            cap: cap.or(points).or(deduct).unwrap_or(0.0),
        })
    }
}
