//! Reads puzzles from a level's file.

use super::rules::Puzzle;

/// The file and the built-in puzzles of easy, medium and hard.
pub const LEVELS: [(&str, &str); 3] = [
    ("easy.txt", include_str!("../../cases/twenty-four/easy.txt")),
    ("medium.txt", include_str!("../../cases/twenty-four/medium.txt")),
    ("hard.txt", include_str!("../../cases/twenty-four/hard.txt")),
];

/// At least one puzzle. Blank lines and any spacing are accepted.
pub fn parse(text: &str) -> Result<Vec<Puzzle>, String> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let puzzles = lines.map(|(line, number)| {
        let numbers: Option<Vec<_>> = line.split_whitespace().map(|number| number.parse().ok()).collect();
        numbers
            .and_then(|numbers| as_puzzle(&numbers))
            .ok_or(format!("line {number} is not four digits with spaces between"))
    });
    let puzzles = puzzles.collect::<Result<Vec<_>, _>>()?;
    if puzzles.is_empty() { Err("it holds no puzzles".into()) } else { Ok(puzzles) }
}

/// Whether a file is just as the handout promises, or differs only in ending with a line break.
pub fn is_regular(text: &str, puzzles: &[Puzzle]) -> bool {
    let lines: Vec<_> = puzzles.iter().map(|[a, b, c, d]| format!("{a} {b} {c} {d}")).collect();
    puzzles.len() <= 1000
        && !text.contains('0')
        && text.strip_suffix('\n').unwrap_or(text) == lines.join("\n")
}

pub fn as_puzzle(numbers: &[i64]) -> Option<Puzzle> {
    let digits = numbers.iter().map(|&number| u8::try_from(number).ok().filter(|&digit| digit <= 9));
    digits.collect::<Option<Vec<_>>>()?.try_into().ok()
}
