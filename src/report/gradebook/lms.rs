//! Where each system's gradebook keeps its students, its grades and their maximum.

use regex::Regex;

use crate::error::Result;
use crate::intake::people::is_points_possible;
use crate::intake::worksheet::Worksheet;
use crate::table::{self, Row, Table, key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

/// A column that takes grades.
#[derive(Debug, Default)]
pub struct Column {
    pub index: usize,
    pub title: String,
    /// The system's own number for it, if the heading has one.
    pub id: String,
    /// As written; empty if the file gives none.
    pub maximum: String,
    /// The system shows it as letters or percentages.
    pub is_converted: bool,
    /// A column that says "No" in the rows whose grade is locked.
    pub can_change: Option<usize>,
}

impl Lms {
    pub(super) fn header_description(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas's Student and ID columns",
            Self::Moodle => {
                "Moodle's Identifier and Grade columns; in another language, name the grade column with --column"
            }
            Self::Blackboard => "Blackboard's Username column",
            Self::Brightspace => "Brightspace's Username or OrgDefinedId column",
        }
    }

    pub(super) fn is_header(self, row: &Row, wanted: Option<&str>) -> bool {
        let has = |headings: &[&str]| row.column(headings).is_some();
        match self {
            Self::Canvas => has(&["student", "lastname"]) && has(&["id"]),
            Self::Moodle => {
                (has(&["identifier"]) && has(&["grade"])) || wanted.is_some_and(|name| has(&[name]))
            }
            Self::Blackboard => has(&["username"]),
            Self::Brightspace => has(&["username", "orgdefinedid"]),
        }
    }

    pub(super) fn columns(self, table: &Table, wanted: Option<&str>) -> Result<Vec<Column>> {
        match self {
            Self::Canvas => Ok(canvas(table)),
            Self::Moodle => moodle(table, wanted),
            // A calculated column's maximum reads `up to 30`, and so does not fit.
            Self::Blackboard => Ok(headed(
                table,
                r"^(?<title>.*?)\s*(?:\[[^\[\]:]*:\s*(?<maximum>[0-9][0-9.,]*)(?<converted> Letter| Percentage)?[^\[\]]*\]|(?<closed>\[[^\[\]]*\]))?\s*\|(?<id>[0-9]+)$",
            )),
            Self::Brightspace => Ok(headed(
                table,
                r"(?i)^(?<title>.*?) Points Grade(?:\s*<(?:.*?Max\s*Points:\s*(?<maximum>[0-9][0-9.,]*))?.*>)?$",
            )),
        }
    }

    pub(super) fn maximum(self, table: &Table, column: &Column) -> Result<Option<f64>> {
        let text = column.maximum.replace([' ', '\u{a0}'], "");
        if text.is_empty() {
            return Ok(None);
        }
        let refuse = |why: &str| {
            let Column { title, .. } = column;
            table.error(
                &table.header,
                format_args!("the maximum of \"{title}\", {text:?}, {why}; give it with --out-of"),
            )
        };
        let marks: Vec<char> = text.chars().filter(|mark| ['.', ','].contains(mark)).collect();
        let thousands = match marks[..] {
            // Moodle never sets thousands off.
            [mark] if self != Self::Moodle => table
                .groups_thousands(&text)
                .ok_or_else(|| refuse("could be thousands or decimals"))?
                .then_some(mark),
            [first, _, ..] => Some(first),
            _ => None,
        };
        let maximum = table::number(&text.replace(thousands.as_slice(), ""));
        Ok(Some(maximum.ok_or_else(|| refuse("is not a number"))?).filter(|value| *value > 0.0))
    }
}

/// The columns whose heading fits `pattern`, which may capture `title`, `id`, `maximum`, `converted` and `closed`.
fn headed(table: &Table, pattern: &str) -> Vec<Column> {
    let pattern = Regex::new(pattern).unwrap();
    let column = |(index, heading): (usize, &String)| {
        let parts = pattern.captures(heading).filter(|parts| parts.name("closed").is_none())?;
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let (title, id) = (part("title").into(), part("id").into());
        Some(Column {
            index,
            title,
            id,
            maximum: part("maximum").into(),
            is_converted: parts.name("converted").is_some(),
            can_change: None,
        })
    };
    table.header.cells.iter().enumerate().filter_map(column).collect()
}

fn canvas(table: &Table) -> Vec<Column> {
    let mut columns = headed(table, r"^(?<title>.*?)\s*\((?<id>[0-9]+)\)$");
    if let Some(points) = table.rows.iter().find(|row| is_points_possible(row)) {
        columns.retain(|column| !key(points.cell(column.index)).contains("readonly"));
        columns.iter_mut().for_each(|column| column.maximum = points.cell(column.index).into());
    }
    columns
}

/// A grading worksheet has one grade column, and the maximum in the next.
fn moodle(table: &Table, wanted: Option<&str>) -> Result<Vec<Column>> {
    let header = &table.header;
    if header.column(&["scale"]).is_some() {
        return Err(table.error(header, "this assignment is graded on a scale; set its grade type to Point"));
    }
    let english = header.column(&["identifier"]).and(header.column(&["grade"]));
    let Some(index) = english.or_else(|| header.column(wanted.as_slice())) else { return Ok(Vec::new()) };
    let is_worksheet = Worksheet::of(table).is_some();
    let maxima =
        header.column(&["maximum grade"]).or((is_worksheet && english.is_none()).then_some(index + 1));
    let maximum = maxima
        .and_then(|at| table.rows.iter().map(|row| row.cell(at)).find(|cell| !matches!(*cell, "" | "-")));
    Ok(vec![Column {
        index,
        title: header.cell(index).into(),
        maximum: maximum.unwrap_or_default().into(),
        can_change: header.column(&["grade can be changed"]),
        ..Column::default()
    }])
}
