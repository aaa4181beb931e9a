//! Marks and comments given by hand, in a spreadsheet that only the instructor changes.

use std::collections::HashMap;
use std::path::Path;

use super::checks::finding;
use super::results::{CheckResult, CheckStatus, Results};
use super::score;
use crate::assignment::{Assignment, Check, Rule};
use crate::error::Result;
use crate::intake::Submission;
use crate::intake::people::People;
use crate::table::{self, Row, Table};

pub const MARKS_FILE: &str = "marks.csv";
const ID: &[&str] = &["id", "student id", "student"];
const ADJUSTMENT: &str = "adjustment";

#[derive(Default)]
pub struct Marks {
    /// By submission id: a result for each check or adjustment that has a mark or a comment.
    given: HashMap<String, Vec<CheckResult>>,
    notices: Vec<String>,
}

/// Where a manual check is in the table, or the adjustment if there is no check.
struct Columns<'a> {
    check: Option<&'a Check>,
    mark: Option<usize>,
    comment: Option<usize>,
}

fn manual(checks: &[Check]) -> impl Iterator<Item = &Check> {
    checks.iter().filter(|check| check.rule == Rule::Manual)
}

impl Marks {
    pub fn are_wanted(checks: &[Check]) -> bool {
        manual(checks).next().is_some()
    }

    /// The cells of a file with no marks in it.
    pub fn template(checks: &[Check], class: &[Submission]) -> Vec<Vec<String>> {
        let mut header = vec!["id".to_owned(), "name".to_owned()];
        header
            .extend(manual(checks).flat_map(|check| [check.name.clone(), format!("{} comment", check.name)]));
        header.extend([ADJUSTMENT, "comment"].map(String::from));
        let row = |student: &Submission| {
            let mut row = vec![student.id.clone(), student.name.clone().unwrap_or_default()];
            row.resize(header.len(), String::new());
            row
        };
        [vec![header.clone()], class.iter().map(row).collect()].concat()
    }

    pub fn read(path: &Path, checks: &[Check], class: &[Submission]) -> Result<Self> {
        let known: Vec<_> = manual(checks).map(|check| &*check.name).chain(["name", ADJUSTMENT]).collect();
        let headings = |row: &Row| row.column(ID).map_or(0, |_| 1 + row.count(&known));
        let table = Table::read(path, "an `id` column", headings)?;
        let id_column = table.header.column(ID).expect("the header was found by this column");
        let mut marks = Self { notices: Vec::from_iter(table.encoding_notice()), ..Self::default() };
        let columns = marks.find_columns(&table, checks, id_column)?;
        let students = People::of_class(class);
        let mut first_rows = HashMap::new();
        for row in &table.rows {
            let given: Vec<_> =
                columns.iter().filter_map(|columns| columns.read(&table, row).transpose()).collect();
            let written = row.cell(id_column);
            // An apostrophe guards an id that looks like a formula.
            let student = students.with_id(written).or_else(|| students.with_id(&written.replace('\'', "")));
            match student.map(|at| class[at].id.as_str()) {
                _ if given.is_empty() => {}
                // It may be a row of totals, so its numbers are not judged.
                None => {
                    let why =
                        format!("no submission has the id {written:?}, so this row's marks are not used");
                    marks.notices.push(table.error(row, why).to_string());
                }
                Some(id) => {
                    if let Some(first) = first_rows.insert(id, row.line) {
                        return Err(
                            table.error(row, format_args!("{id:?} already has marks on line {first}"))
                        );
                    }
                    marks.given.insert(id.to_owned(), given.into_iter().collect::<Result<_>>()?);
                }
            }
        }
        Ok(marks)
    }

    fn find_columns<'a>(
        &mut self,
        table: &Table,
        checks: &'a [Check],
        id: usize,
    ) -> Result<Vec<Columns<'a>>> {
        let header = &table.header;
        let find = |check: Option<&'a Check>| {
            let (name, prefix) = check.map_or((ADJUSTMENT, ""), |check| (&check.name, &check.name));
            // `Part 1.1` and `Part 11` differ only in what a heading may otherwise spell freely.
            let is_alike = |other: &&Check| table::key(&other.name) == table::key(name);
            let column = |heading: &str| match manual(checks).filter(is_alike).count() {
                0 | 1 => header.column(&[heading]),
                _ => header.cells.iter().position(|cell| cell.to_lowercase() == heading.to_lowercase()),
            };
            let comment =
                column(&format!("{prefix} comment")).or_else(|| column(&format!("{prefix} comments")));
            Columns { check, mark: column(name), comment }
        };
        let mut columns: Vec<_> = manual(checks).map(Some).chain([None]).map(find).collect();
        // A check may well be called "comments".
        let marked: Vec<_> = columns.iter().filter_map(|columns| columns.mark).collect();
        columns
            .iter_mut()
            .for_each(|columns| columns.comment = columns.comment.filter(|at| !marked.contains(at)));
        for check in
            columns.iter().filter(|columns| columns.mark.is_none()).filter_map(|columns| columns.check)
        {
            self.notices.push(
                table
                    .error(header, format_args!("add a column {:?} to mark that check", check.name))
                    .to_string(),
            );
        }
        let known = columns.iter().flat_map(|columns| [columns.mark, columns.comment]);
        let known: Vec<_> = known.chain([Some(id), header.column(&["name"])]).flatten().collect();
        let is_filled = |at: usize| table.rows.iter().any(|row| !row.cell(at).is_empty());
        for at in (0..header.cells.len()).filter(|at| !known.contains(at) && is_filled(*at)) {
            let heading = header.cell(at);
            if known.iter().any(|&known| table::key(header.cell(known)) == table::key(heading)) {
                return Err(table.error(header, format_args!("there are two columns headed {heading:?}")));
            }
            let why = format!("the column {heading:?} is not a manual check, so it is not used");
            self.notices.push(table.error(header, why).to_string());
        }
        Ok(columns)
    }

    /// Enters the marks, and totals again each score that they touch.
    pub fn apply(&self, assignment: &Assignment, results: &mut Results) {
        results.notices.extend_from_slice(&self.notices);
        for result in &mut results.submissions {
            let Some(marks) = self.given.get(&result.id) else { continue };
            for given in marks {
                match result.checks.iter_mut().find(|check| check.name == given.name) {
                    Some(check) => *check = given.clone(),
                    None => result.checks.push(given.clone()),
                }
            }
            score::total(assignment, result);
        }
    }
}

impl Columns<'_> {
    fn read(&self, table: &Table, row: &Row) -> Result<Option<CheckResult>> {
        let name = self.check.map_or(ADJUSTMENT, |check| &check.name);
        let written = self.mark.map_or("", |column| row.cell(column));
        let refusal = |why: &str| table.error(row, format_args!("{written:?} in the column {name:?} {why}"));
        if !written.is_empty() && table::number(written).is_none() {
            return Err(refusal("is not a number"));
        }
        let mark = self.mark.map(|column| table.number(row, column)).transpose()?.flatten();
        let score = match (self.check, mark) {
            (_, None) => 0.0,
            (None, Some(adjustment)) => adjustment,
            // Whether it is typed as 2 or as -2, a deduction takes points off.
            (Some(check), Some(mark)) if check.points == 0.0 && mark.abs() <= check.cap + 1e-9 => {
                0.0 - mark.abs()
            }
            (Some(check), Some(mark)) if (0.0..=check.points + 1e-9).contains(&mark) => mark,
            (Some(check), Some(_)) => return Err(refusal(&format!("is not from 0 to {}", check.cap))),
        };
        let comment = self.comment.map(|column| row.cell(column)).filter(|comment| !comment.is_empty());
        Ok((mark.is_some() || comment.is_some()).then(|| CheckResult {
            name: name.to_owned(),
            status: if mark.is_some() || self.check.is_none() {
                CheckStatus::Marked
            } else {
                CheckStatus::Unmarked
            },
            score,
            max_score: self.check.map_or(0.0, |check| check.points),
            findings: Vec::from_iter(comment.map(|comment| finding(&comment.replace("\r\n", "\n")))),
        }))
    }
}
