//! What a full-screen program's output looks like on a terminal.

use std::ops::Range;
use std::sync::Arc;

use avt::ansi::{DecMode, EdScope, Function};
use avt::{Color, Parser, Rgb, ScreenKind};

pub const SCREEN_ROWS: usize = 30;
pub const SCREEN_COLUMNS: usize = 80;

/// Two bytes can ask for every cell to be rewritten. A run gets this many such requests, and then none.
const MOST_SWEEPS: u32 = 30_000;

/// [`SCREEN_ROWS`] rows of [`SCREEN_COLUMNS`] cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    /// A key changes few rows, so the screens of a run share the rest, which then compare at once.
    pub rows: Vec<Arc<Row>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    text: String,
    cells: Vec<Cell>,
}

/// A wide glyph is followed by a blank cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub glyph: char,
    /// A palette index (SGR 30 to 37 are 0 to 7); none for the default.
    pub colour: Option<u8>,
    pub background: Option<u8>,
}

impl Screen {
    /// Every row, without trailing blanks.
    pub fn text(&self) -> Vec<String> {
        self.rows.iter().map(|row| row.text.clone()).collect()
    }

    /// From the first row that shows something to the last.
    fn used_rows(&self) -> Range<usize> {
        let used = |row: &Arc<Row>| row.cells.iter().any(|cell| !cell.looks_blank());
        let end = self.rows.iter().rposition(used).map_or(0, |last| last + 1);
        self.rows.iter().position(used).unwrap_or(0)..end
    }
}

impl Row {
    pub fn new(cells: Vec<Cell>) -> Arc<Self> {
        let end = cells.iter().rposition(|cell| cell.glyph != ' ').map_or(0, |last| last + 1);
        Arc::new(Self { text: cells[..end].iter().map(|cell| cell.glyph).collect(), cells })
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Without trailing blanks.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Cell {
    const BLANK: Self = Self { glyph: ' ', colour: None, background: None };
    const BLACK: u8 = 0;
    const WHITE: u8 = 7;

    /// The colours that a person sees. Curses paints the default as white on black, and a blank has no ink.
    pub fn visible_colours(self) -> (Option<u8>, Option<u8>) {
        let ink = self.colour.filter(|&colour| colour != Self::WHITE && self.glyph != ' ');
        (ink, self.background.filter(|&colour| colour != Self::BLACK))
    }

    fn looks_blank(self) -> bool {
        self.glyph == ' ' && self.visible_colours().1.is_none()
    }

    fn of(cell: &avt::Cell) -> Self {
        let glyph = match cell.char() {
            // Terminals and curses disagree on which Unicode glyph these two of the DEC set are.
            '♦' => '◆',
            '⋅' => '·',
            '\u{a0}' => ' ',
            glyph => glyph,
        };
        let pen = cell.pen();
        let (ink, paper) = (pen.foreground().map(palette_index), pen.background().map(palette_index));
        if pen.is_inverse() {
            Self { glyph, colour: paper.or(Some(Self::BLACK)), background: ink.or(Some(Self::WHITE)) }
        } else {
            Self { glyph, colour: ink, background: paper }
        }
    }
}

/// An xterm of [`SCREEN_ROWS`] by [`SCREEN_COLUMNS`], fed what the terminal device puts out.
///
/// It departs from xterm in one way. When a program leaves the alternate screen its last picture
/// stays, and plain text printed afterwards goes beneath it.
pub struct Terminal {
    parser: Parser,
    emulator: avt::Terminal,
    /// The start of a character that the last feed cut in two.
    unfinished: Vec<u8>,
    shown: Screen,
    /// The emulator's rows as they were when `shown` was made from them.
    sources: Vec<avt::Row>,
    last_picture: Option<LastPicture>,
    sweeps: u32,
}

struct LastPicture {
    screen: Screen,
    /// The program has since cleared the screen or placed the cursor, so more text starts a new picture.
    superseded: bool,
}

impl Default for Terminal {
    fn default() -> Self {
        Self::new()
    }
}

impl Terminal {
    pub fn new() -> Self {
        let emulator = avt::Terminal::new(SCREEN_COLUMNS, SCREEN_ROWS).expect("the size is not zero");
        Self {
            parser: Parser::new(),
            sources: emulator.screen().visible_rows().cloned().collect(),
            emulator,
            unfinished: Vec::new(),
            shown: Screen { rows: vec![Row::new(vec![Cell::BLANK; SCREEN_COLUMNS]); SCREEN_ROWS] },
            last_picture: None,
            sweeps: 0,
        }
    }

    /// The bytes may stop anywhere, even inside a character or an escape sequence.
    pub fn feed(&mut self, bytes: &[u8]) {
        let mut pending = std::mem::take(&mut self.unfinished);
        pending.extend_from_slice(bytes);
        let last = pending.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        if str::from_utf8(last).is_err_and(|error| error.error_len().is_none()) {
            self.unfinished = pending.split_off(pending.len() - last.len());
        }
        let text = String::from_utf8_lossy(&pending);
        let mut parser = std::mem::take(&mut self.parser);
        parser.feed(&text).for_each(|function| self.perform(function));
        self.parser = parser;
        self.refresh();
    }

    pub fn screen(&self) -> Screen {
        let Some(picture) = &self.last_picture else { return self.shown.clone() };
        let mut screen = picture.screen.clone();
        let below = screen.used_rows().end;
        screen.rows.splice(below..below, self.shown.rows[self.shown.used_rows()].iter().cloned());
        let scrolled_off = (below + self.shown.used_rows().len()).saturating_sub(SCREEN_ROWS);
        screen.rows.drain(..scrolled_off);
        screen.rows.truncate(SCREEN_ROWS);
        screen
    }

    fn perform(&mut self, mut function: Function<'_>) {
        if is_sweep(&function) {
            if self.sweeps == MOST_SWEEPS {
                return;
            }
            self.sweeps += 1;
        }
        if let Function::Rep(count) = &mut function {
            // Beyond a screenful, only the column where the repeats end can be seen.
            let (width, screenful) = (SCREEN_COLUMNS as u16, (SCREEN_COLUMNS * SCREEN_ROWS) as u16);
            *count = (*count).min(screenful + *count % width);
        }
        if let Some(picture) = &mut self.last_picture {
            match &function {
                Function::Cup(..) | Function::Ed(EdScope::All) | Function::Ris => picture.superseded = true,
                Function::Print(_) if picture.superseded => self.last_picture = None,
                Function::Decset(modes) if switches_screen(modes.as_slice()) => self.last_picture = None,
                _ => {}
            }
        }
        let leaving = matches!(&function, Function::Decrst(modes) if switches_screen(modes.as_slice()))
            && self.emulator.active_screen_kind() == ScreenKind::Alternate;
        if leaving {
            self.refresh();
            self.last_picture = Some(LastPicture { screen: self.shown.clone(), superseded: false });
        }
        self.emulator.execute(function);
        if leaving {
            self.emulator.execute([Function::Ed(EdScope::All), Function::Cup(1, 1)]);
        }
    }

    fn refresh(&mut self) {
        let rows = self.emulator.screen().visible_rows().zip(&mut self.shown.rows);
        for ((source, row), earlier) in rows.zip(&mut self.sources) {
            if source != earlier {
                *row = Row::new(source.cells().iter().map(Cell::of).collect());
                *earlier = source.clone();
            }
        }
    }
}

/// The colours that a series of SGR codes leaves in force, for text that is not on a screen.
pub struct Ink(avt::Terminal);

impl Default for Ink {
    fn default() -> Self {
        let mut ink = Self(avt::Terminal::new(2, 1).expect("the size is not zero"));
        ink.apply("");
        ink
    }
}

impl Ink {
    pub fn apply(&mut self, code: &str) {
        self.0.feed([code, "\rx"]);
    }

    /// As [`Cell::visible_colours`].
    pub fn colours(&self) -> (Option<u8>, Option<u8>) {
        self.0.screen().row(0).map_or((None, None), |row| Cell::of(&row.cells()[0]).visible_colours())
    }
}

fn switches_screen(modes: &[DecMode]) -> bool {
    modes.iter().any(|mode| matches!(mode, DecMode::AltScreenBuffer | DecMode::SaveCursorAltScreenBuffer))
}

fn is_sweep(function: &Function<'_>) -> bool {
    match function {
        Function::Ed(_) | Function::Ris | Function::Decaln => true,
        Function::Su(rows) | Function::Sd(rows) | Function::Il(rows) | Function::Dl(rows) => *rows > 1,
        Function::Rep(count) => usize::from(*count) > SCREEN_COLUMNS,
        Function::Decset(modes) | Function::Decrst(modes) => switches_screen(modes.as_slice()),
        _ => false,
    }
}

/// The lowest index of xterm's palette that is nearest to the colour, however it was written.
fn palette_index(colour: Color) -> u8 {
    let wanted = match colour {
        Color::Indexed(16) => return 0,
        Color::Indexed(index @ (46 | 51 | 196 | 201 | 226 | 231)) => palette(index),
        Color::Indexed(index) => return index,
        Color::RGB(Rgb { r, g, b }) => [r, g, b],
    };
    let level = |value: u8| value.saturating_sub(35) / 40 + u8::from((48..75).contains(&value));
    let cube = 16 + 36 * level(wanted[0]) + 6 * level(wanted[1]) + level(wanted[2]);
    let grey = 232 + (wanted[1].saturating_sub(3) / 10).min(23);
    let distance = |&index: &u8| -> u32 {
        palette(index).iter().zip(wanted).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    (0..16).chain([cube, grey]).min_by_key(distance).unwrap_or_default()
}

fn palette(index: u8) -> [u8; 3] {
    let primaries = |strength: u8| [0, 1, 2].map(|bit| (index >> bit & 1) * strength);
    match index {
        4 => [0, 0, 238],
        7 => [229; 3],
        8 => [127; 3],
        12 => [92, 92, 255],
        0..8 => primaries(205),
        9..16 => primaries(255),
        16..232 => [36, 6, 1].map(|step| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / step % 6)]),
        232.. => [8 + 10 * (index - 232); 3],
    }
}
