//! Draws the game with ANSI codes, changed cells only.

use super::rules::{COLUMNS, Game, Place, ROWS};

pub const HEAD: char = '@';
pub const HONOURS_BODY: char = 'o';
/// The room inside the box: a column for each cell, and one between cells.
pub const INSIDE: usize = 2 * COLUMNS - 1;
/// Counted from 0, like every row and column of the screen here.
const STATUS_LINE: usize = ROWS + 2;
pub const BYE_LINE: usize = STATUS_LINE + 1;
pub const SCREEN_SIZE: (usize, usize) = (BYE_LINE + 1, INSIDE + 2);

/// A glyph and its colour.
type Cell = (char, Option<u8>);
const BLANK: Cell = (' ', None);

/// Where a cell of the board is on the screen.
pub fn on_screen((row, column): Place) -> (usize, usize) {
    (row + 1, 2 * column + 1)
}

fn move_to((row, column): (usize, usize)) -> String {
    format!("\x1b[{};{}H", row + 1, column + 1)
}

/// The codes that write `text` where `Bye` goes, in place of what is there, and leave the cursor where it was.
pub fn footnote(text: &str) -> String {
    format!("\x1b7{}\x1b[K{text}\x1b8", move_to((BYE_LINE, 0)))
}

/// What is on the screen already.
pub struct View {
    body: char,
    cells: [[Cell; COLUMNS]; ROWS],
    /// Empty until the box has been drawn.
    status: String,
    /// Whether `Bye` stays under the status after `q`.
    pub shows_bye: bool,
}

impl View {
    /// A view of a screen with nothing on it yet.
    pub fn new(body: char) -> Self {
        Self { body, cells: [[BLANK; COLUMNS]; ROWS], status: String::new(), shows_bye: true }
    }

    /// The codes that bring the screen up to date. They leave the cursor on the last line of text.
    pub fn update(&mut self, game: &Game) -> String {
        let mut codes = if self.status.is_empty() { empty_box() } else { String::new() };
        let cells = self.cells_of(game);
        for (row, (old, new)) in self.cells.iter().zip(&cells).enumerate() {
            for column in (0..COLUMNS).filter(|&column| old[column] != new[column]) {
                codes += &move_to(on_screen((row, column)));
                match new[column] {
                    (glyph, Some(colour)) => codes += &format!("\x1b[3{colour}m{glyph}\x1b[m"),
                    (glyph, None) => codes.push(glyph),
                }
            }
        }
        self.cells = cells;

        let status =
            format!("Length: {}.{}", game.body.len(), if game.crashed { " Ouch, my nose!" } else { "" });
        codes += &move_to((STATUS_LINE, 0));
        if status != self.status {
            codes += &status;
            self.status = status;
        }
        if game.quit && self.shows_bye {
            codes += &(move_to((BYE_LINE, 0)) + "Bye");
        }
        codes
    }

    fn cells_of(&self, game: &Game) -> [[Cell; COLUMNS]; ROWS] {
        let mut cells = [[BLANK; COLUMNS]; ROWS];
        let colour = game.colour();
        for (index, &(row, column)) in game.body.iter().enumerate() {
            cells[row][column] = (if index == 0 { HEAD } else { self.body }, colour);
        }
        if let Some(candy) = game.candy {
            cells[candy.place.0][candy.place.1] = (char::from(b'0' + candy.calories), Some(candy.colour));
        }
        cells
    }
}

fn empty_box() -> String {
    let line = "─".repeat(INSIDE);
    let side = |row| format!("{}│{}│", move_to((row, 0)), move_to((row, INSIDE + 1)));
    let sides: String = (1..=ROWS).map(side).collect();
    format!("\x1b[m\x1b[H\x1b[2J┌{line}┐{sides}{}└{line}┘", move_to((ROWS + 1, 0)))
}
