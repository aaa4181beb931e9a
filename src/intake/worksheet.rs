//! Moodle's grading worksheet, known by its shape, since its headings are in the teacher's language.

use crate::table::Table;

/// Identifier, status, grade, maximum, whether it can be changed, and a date.
pub const LEAST_COLUMNS: usize = 6;

/// A table whose first column is one word for "Participant" and a number, with or without a space between.
pub struct Worksheet<'a> {
    word: &'a str,
    pub name: Option<usize>,
    pub email: Option<usize>,
}

impl<'a> Worksheet<'a> {
    /// For a table that the user says is Moodle's.
    pub fn of(table: &'a Table) -> Option<Self> {
        let word = table.rows.first()?.cell(0).trim_end_matches(|character: char| character.is_ascii_digit());
        let is_word = !word.is_empty()
            && !word.contains(|character: char| character.is_ascii_digit() || character == '@');
        let email = table.rows[0].cells.iter().position(|cell| cell.contains('@') && !cell.contains(' '));
        // Blind marking leaves out both the name and the address.
        let sheet = Self { word, name: email.filter(|&email| email > 1).map(|_| 1), email };
        // The teacher may have added a row of totals.
        let participants = table.rows.iter().filter(|row| sheet.number(row.cell(0)).is_some()).count();
        (is_word && participants * 2 > table.rows.len()).then_some(sheet)
    }

    /// For a table of any origin. Usernames such as `s1234` look like participants, so more must fit.
    pub fn recognise(table: &'a Table) -> Option<Self> {
        let is_usernames = table.header.column(&["username", "login", "user", "netid"]) == Some(0);
        Self::of(table).filter(|sheet| {
            let rows = || table.rows.iter().filter(|row| sheet.number(row.cell(0)).is_some());
            let is_maximum = |column: usize| {
                let first = table.rows[0].cell(column);
                crate::table::number(first).is_some() && rows().all(|row| row.cell(column) == first)
            };
            let columns = table.header.cells.len();
            !is_usernames && columns >= LEAST_COLUMNS && (3..columns - 2).any(is_maximum)
        })
    }

    /// The participant's number, which the download has too.
    pub fn number<'c>(&self, cell: &'c str) -> Option<&'c str> {
        let number = cell.strip_prefix(self.word)?;
        (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(number)
    }
}
