//! Finds the numbers in a text and compares them as exact decimals.

use std::ops::Range;

/// The length of the number that starts at `at`, if one does.
pub fn number_at(text: &str, at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let digits = |from: usize| bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let attached = at > 0 && (bytes[at - 1].is_ascii_alphanumeric() || b".)".contains(&bytes[at - 1]));
    let start = match bytes.get(at)? {
        b'+' | b'.' if attached => return None,
        b'-' | b'+' => at + 1,
        b'.' | b'0'..=b'9' => at,
        _ => return None,
    };
    let mut end = start + digits(start);
    if bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    if end == start {
        return None;
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let power = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if (1..=4).contains(&digits(power)) {
            end = power + digits(power);
        }
    }
    Some(end - at)
}

pub fn is_number(text: &str) -> bool {
    number_at(text, 0) == Some(text.len())
}

/// A number with the text before it.
pub type Piece<'a> = (&'a str, &'a str);

/// Each number, and last the text after them all with an empty number.
pub fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut from = Some(0);
    std::iter::from_fn(move || {
        let start = from?;
        let found = (start..text.len()).find_map(|at| Some(at..at + number_at(text, at)?));
        from = found.as_ref().map(|number| number.end);
        let Range { start: at, end } = found.unwrap_or(text.len()..text.len());
        Some((&text[start..at], &text[at..end]))
    })
}

/// The same text around numbers that `alike` accepts.
pub fn same_around_numbers(expected: &str, actual: &str, alike: impl Fn(&str, &str) -> bool) -> bool {
    pieces(expected).zip(pieces(actual)).all(|(wanted, printed)| same_piece(wanted, printed, &alike))
}

pub fn same_piece(
    (before, wanted): Piece,
    (printed_before, printed): Piece,
    alike: impl Fn(&str, &str) -> bool,
) -> bool {
    // A number that is one character longer, such as -0.00 for 0.00, takes a blank from its column.
    let same_column = before.trim_end_matches(' ') == printed_before.trim_end_matches(' ')
        && before.len() + wanted.len() == printed_before.len() + printed.len();
    (before == printed_before || same_column)
        && (wanted == printed || !wanted.is_empty() && !printed.is_empty() && alike(wanted, printed))
}

/// Like [`same_around_numbers`], for any part of `actual`.
pub fn contains_around_numbers(expected: &str, actual: &str, alike: impl Fn(&str, &str) -> bool) -> bool {
    if actual.contains(expected) {
        return true;
    }
    let (wanted, printed): (Vec<_>, Vec<_>) = (pieces(expected).collect(), pieces(actual).collect());
    // Where numbers repeat, the piece on either side that spoilt one run will spoil the next, so it is tried first.
    let mut spoiler = 0_usize;
    printed.windows(wanted.len()).any(|run| {
        let mut order = [spoiler, spoiler.saturating_sub(1)].into_iter().chain(0..wanted.len());
        order
            .find(|&index| !fits_run(index, wanted[index], run[index], &alike))
            .map(|index| spoiler = index)
            .is_none()
    })
}

/// Whether as many pieces of the output are the `wanted` ones, but for text before and after them.
pub fn is_in_run(wanted: &[Piece], run: &[Piece], alike: impl Fn(&str, &str) -> bool) -> bool {
    wanted
        .iter()
        .zip(run)
        .enumerate()
        .all(|(index, (&wanted, &printed))| fits_run(index, wanted, printed, &alike))
}

fn fits_run(
    index: usize,
    (text, value): Piece,
    (before, number): Piece,
    alike: impl Fn(&str, &str) -> bool,
) -> bool {
    let before = match index {
        _ if value.is_empty() => return before.starts_with(text),
        0 if before.ends_with(text) => text,
        0 => before.rsplit('\n').next().unwrap_or(before),
        _ => before,
    };
    same_piece((text, value), (before, number), alike)
}

/// Whether `actual` is within `tolerance` of `expected`, absolutely or relative to `expected`.
pub fn within(expected: &str, actual: &str, tolerance: f64) -> bool {
    let wanted = Decimal::parse(expected);
    let gap = wanted.distance(&Decimal::parse(actual));
    if gap.digits.is_empty() {
        return true;
    }
    // The gap is exact. The slack is for the tolerance, which binary cannot hold exactly.
    let most = tolerance * (1.0 + 1e-14);
    let scale = wanted.magnitude();
    tolerance > 0.0
        && (gap.scaled(0) <= most
            || !wanted.digits.is_empty() && gap.scaled(scale) <= most * wanted.scaled(scale))
}

/// The same value, or one is the other rounded to fewer decimal places, but not to none.
pub fn same_but_for_format(expected: &str, actual: &str) -> bool {
    let (wanted, printed) = (Decimal::parse(expected), Decimal::parse(actual));
    let gap = wanted.distance(&printed);
    let coarser = if wanted.exponent > printed.exponent { expected } else { actual };
    gap.digits.is_empty()
        || wanted.exponent != printed.exponent
            && coarser.contains('.')
            && gap.scaled(wanted.exponent.max(printed.exponent)) <= 0.5
}

pub fn decimal_places(number: &str) -> usize {
    number.split_once('.').map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count())
}

/// `digits` times ten to the `exponent`.
#[derive(Clone)]
struct Decimal {
    negative: bool,
    /// Most significant first, with no leading zero. Zero has none.
    digits: Vec<u8>,
    exponent: i64,
}

impl Decimal {
    fn parse(number: &str) -> Self {
        let (mantissa, power) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
        Self {
            negative: number.starts_with('-'),
            digits: digits.skip_while(|&digit| digit == 0).collect(),
            exponent: power.parse().unwrap_or(0) - decimal_places(mantissa) as i64,
        }
    }

    fn magnitude(&self) -> i64 {
        self.digits.len() as i64 + self.exponent
    }

    /// The absolute value divided by ten to the `power`, which keeps huge numbers in a float's range.
    fn scaled(&self, power: i64) -> f64 {
        let leading: String = self.digits.iter().take(20).map(|digit| char::from(b'0' + digit)).collect();
        format!("0.{leading}0e{}", self.magnitude() - power).parse().unwrap_or(f64::INFINITY)
    }

    fn distance(&self, other: &Self) -> Self {
        const NEGLIGIBLE: i64 = 40;
        for (large, small) in [(self, other), (other, self)] {
            let dwarfed = !large.digits.is_empty() && large.magnitude() - small.magnitude() > NEGLIGIBLE;
            if small.digits.is_empty() || dwarfed {
                return large.clone();
            }
        }
        let exponent = self.exponent.min(other.exponent);
        let width = (self.magnitude().max(other.magnitude()) - exponent) as usize + 1;
        let mut both = [self, other].map(|number| {
            let mut digits = vec![0; width - (number.magnitude() - exponent) as usize];
            digits.extend(&number.digits);
            digits.resize(width, 0);
            digits
        });
        both.sort();
        let [smaller, mut digits] = both;
        let sign = if self.negative == other.negative { -1 } else { 1 };
        let mut carry = 0;
        for (digit, &other) in digits.iter_mut().zip(&smaller).rev() {
            let sum = i16::from(*digit) + sign * i16::from(other) + carry;
            (*digit, carry) = (sum.rem_euclid(10) as u8, sum.div_euclid(10));
        }
        digits.drain(..digits.iter().take_while(|&&digit| digit == 0).count());
        Self { negative: false, digits, exponent }
    }
}
