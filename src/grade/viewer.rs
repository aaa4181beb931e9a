//! Writes a student's turns as the JSON that a following reference or a player reads.

use std::sync::Arc;

use serde_json::Value;

use crate::compare::slips::Corrections;
use crate::model::{Turn, Typed};
use crate::run::{Row, Terminal};

/// Shows turns in order, keeping up a screen if they draw one.
pub struct Viewer<'a> {
    terminal: Option<Terminal>,
    rows: Vec<ShownRow>,
    corrections: &'a Corrections,
}

/// A row's pieces of JSON. Every turn repeats the whole screen, and few rows change in one.
struct ShownRow {
    source: Arc<Row>,
    text: String,
    colours: String,
}

impl<'a> Viewer<'a> {
    pub fn new(keys: bool, corrections: &'a Corrections) -> Self {
        Self { terminal: keys.then(Terminal::new), rows: Vec::new(), corrections }
    }

    /// One line of JSON.
    pub fn show(&mut self, turn: &Turn) -> String {
        let input = Value::from(match &turn.input {
            Some(Typed::Line(line)) => Some(line.clone()),
            Some(Typed::Key(key)) => Some(key.to_string()),
            Some(Typed::EndOfInput) | None => None,
        });
        let output = self.quoted(&String::from_utf8_lossy(&turn.output));
        let Some(terminal) = &mut self.terminal else {
            return format!(r#"{{"input":{input},"output":{output}}}"#);
        };
        terminal.feed(&turn.output);
        let sources = terminal.screen().rows.into_iter().enumerate();
        let mut earlier = std::mem::take(&mut self.rows).into_iter();
        self.rows = Vec::from_iter(sources.map(|(index, source)| {
            earlier.next().filter(|row| row.source == source).unwrap_or_else(|| self.row(index, source))
        }));
        let screen = Vec::from_iter(self.rows.iter().map(|row| row.text.as_str())).join(",");
        let colours = self.rows.iter().map(|row| row.colours.as_str()).filter(|cells| !cells.is_empty());
        let colours = Vec::from_iter(colours).join(",");
        format!(r#"{{"input":{input},"output":{output},"screen":[{screen}],"colours":[{colours}]}}"#)
    }

    fn row(&self, index: usize, source: Arc<Row>) -> ShownRow {
        let glyphs = source.cells().iter().enumerate().filter(|(_, cell)| cell.glyph != ' ');
        let colours =
            glyphs.filter_map(|(column, cell)| Some(format!("[{index},{column},{}]", cell.colour?)));
        ShownRow { text: self.quoted(source.text()), colours: Vec::from_iter(colours).join(","), source }
    }

    fn quoted(&self, text: &str) -> String {
        Value::from(self.corrections.apply(text)).to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Key;

    fn shown(viewer: &mut Viewer, input: Option<Typed>, output: &str) -> Value {
        let line = viewer.show(&Turn { input, output: output.into(), ..Turn::default() });
        assert!(!line.contains('\n'));
        serde_json::from_str(&line).unwrap()
    }

    #[test]
    fn a_line_and_its_answer_stay_text() {
        let (corrections, text) = (Corrections::default(), "\",\"screen\":[\\\n\u{1}é");
        let turn = shown(&mut Viewer::new(false, &corrections), Some(Typed::Line(text.into())), text);
        assert_eq!(turn, json!({"input": text, "output": text}));
    }

    #[test]
    fn each_turn_has_the_whole_screen_with_the_rows_that_changed_and_those_that_did_not() {
        let corrections = Corrections::default();
        let viewer = &mut Viewer::new(true, &corrections);
        for (output, rows, colours) in [
            ("\"a\"", ["\"a\"", "", ""], json!([])),
            ("\x1b[3;1H\x1b[31mb c", ["\"a\"", "", "b c"], json!([[2, 0, 1], [2, 2, 1]])),
            ("\x1b[1;2H\x1b[32ma", ["\"a\"", "", "b c"], json!([[0, 1, 2], [2, 0, 1], [2, 2, 1]])),
            ("\x1b[S", ["", "b c", ""], json!([[1, 0, 1], [1, 2, 1]])),
        ] {
            let screen = [&rows[..], &[""; 27]].concat();
            assert_eq!(
                shown(viewer, Some(Typed::Key(Key::Up)), output),
                json!({"input": "up", "output": output, "screen": screen, "colours": colours})
            );
        }
    }
}
