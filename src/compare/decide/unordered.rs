//! `any_order`: finds each expected line a line, or a part of the output, of its own.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;

use super::numbers::{Piece, is_in_run, pieces, same_piece, within};
use super::pairing::Pairing;
use super::text::{Line, joined};
use crate::model::Compare;

/// One line without a partner decides, and each search for one that is not there is long.
/// But until the other lines are paired, a right one may be named as the mistake.
const MOST_FAILED_SEARCHES: usize = 10;

/// The indices of the expected lines and of the actual lines that have no partner.
pub fn unpaired(expected: &[Line], actual: &[Line], rules: &Compare) -> (Vec<usize>, Vec<usize>) {
    let mut shapes: BTreeMap<Vec<&str>, [Vec<usize>; 2]> = BTreeMap::new();
    for (side, lines) in [expected, actual].into_iter().enumerate() {
        for (index, line) in lines.iter().enumerate() {
            let shape = if rules.tolerance.is_some() { shape(line) } else { vec![line.key.as_ref()] };
            shapes.entry(shape).or_default()[side].push(index);
        }
    }
    let (mut missing, mut extra) = (Vec::new(), Vec::new());
    for [wanted, printed] in shapes.into_values() {
        let Some(tolerance) = rules.tolerance else {
            missing.extend(wanted.iter().skip(printed.len()));
            extra.extend(printed.iter().skip(wanted.len()));
            continue;
        };
        let (left, right) = (cut(expected, &wanted), cut(actual, &printed));
        let alike = |e: &str, a: &str| within(e, a, tolerance);
        let fits = |e: usize, a: usize| left[e].iter().zip(&right[a]).all(|(&e, &a)| same_piece(e, a, alike));
        let mut pairing = Pairing::new(&left, &right, tolerance, fits);
        (0..wanted.len()).filter(|&line| !pairing.place(line)).nth(MOST_FAILED_SEARCHES);
        let [left_over, right_over] = pairing.left_over();
        missing.extend(left_over.into_iter().map(|line| wanted[line]));
        extra.extend(right_over.into_iter().map(|line| printed[line]));
    }
    missing.sort_unstable();
    extra.sort_unstable();
    (missing, extra)
}

/// With `contains`: the index of an expected line that the output has no place for.
pub fn first_not_contained(expected: &[Line], actual: &[Line], rules: &Compare) -> Option<usize> {
    let (not_whole_lines, _) = unpaired(expected, actual, rules);
    if not_whole_lines.is_empty() {
        return None;
    }
    let output = joined(actual);
    let keys: Vec<_> = expected.iter().map(|line| line.key.as_ref()).collect();
    let rare = too_rare(&keys, &joined(expected), &output);
    let mut doubtful = not_whole_lines.into_iter().filter(|&index| rare.contains(keys[index]));
    let Some(tolerance) = rules.tolerance else { return doubtful.next() };

    let mut shapes: BTreeMap<_, Vec<usize>> =
        doubtful.map(|index| (shape(&expected[index]), vec![])).collect();
    for (index, line) in expected.iter().enumerate() {
        shapes.entry(shape(line)).and_modify(|alike| alike.push(index));
    }
    let output: Vec<_> = pieces(&output).collect();
    let places = places_of_shapes(&shapes.keys().map(Vec::as_slice).collect::<Vec<_>>(), &output);
    shapes.into_values().zip(places).find_map(|(wanted, runs)| {
        let lines = cut(expected, &wanted);
        let fits = |e: usize, a: usize| is_in_run(&lines[e], runs[a], |e, a| within(e, a, tolerance));
        let mut pairing = Pairing::new(&lines, &runs, tolerance, fits);
        let is_absent = |&line: &usize| !pairing.place(line) && rare.contains(keys[wanted[line]]);
        (0..wanted.len()).find(is_absent).map(|line| wanted[line])
    })
}

/// For each shape, the runs of the output that have it. Only places with the shape's longest text are tried.
fn places_of_shapes<'a>(shapes: &[&[&str]], output: &'a [Piece<'a>]) -> Vec<Vec<&'a [Piece<'a>]>> {
    let longest = |shape: &&[&str]| (0..shape.len()).max_by_key(|&index| shape[index].len()).unwrap_or(0);
    let anchors: Vec<_> = shapes.iter().map(longest).collect();
    let texts = shapes.iter().zip(&anchors).map(|(shape, &anchor)| shape[anchor]);
    let finder = AhoCorasick::new(texts).expect("outputs are far smaller than its limits");
    let mut places = vec![Vec::new(); shapes.len()];
    for (at, (text, _)) in output.iter().enumerate() {
        for shape in finder
            .find_overlapping_iter(text)
            .map(|found| found.pattern().as_usize())
            .collect::<BTreeSet<_>>()
        {
            let run = at
                .checked_sub(anchors[shape])
                .and_then(|start| output.get(start..start + shapes[shape].len()));
            places[shape].extend(run.filter(|run| has_shape(run, shapes[shape])));
        }
    }
    places
}

/// The `parts` that are in `output` less often than in `expected`: `a 1` is twice in `a 1` and `a 10`.
pub fn too_rare<'a>(parts: &[&'a str], expected: &str, output: &str) -> BTreeSet<&'a str> {
    let parts =
        Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty()).collect::<BTreeSet<_>>());
    let finder = AhoCorasick::new(&parts).expect("outputs are far smaller than its limits");
    let [needed, found] = [expected, output].map(|text| {
        let (mut counts, mut ends) = (vec![0; parts.len()], vec![0; parts.len()]);
        for found in finder.find_overlapping_iter(text) {
            let part = found.pattern().as_usize();
            if found.start() >= ends[part] {
                (counts[part], ends[part]) = (counts[part] + 1, found.end());
            }
        }
        counts
    });
    (0..parts.len()).filter(|&part| found[part] < needed[part]).map(|part| parts[part]).collect()
}

/// The text around a line's numbers, which its partner must share.
fn shape<'a>(line: &'a Line) -> Vec<&'a str> {
    pieces(&line.key).map(|(text, _)| text.trim_end()).collect()
}

/// Whether the run has numbers in the same places, with the shape's text around them.
fn has_shape(run: &[Piece], shape: &[&str]) -> bool {
    let last = shape.len() - 1;
    last > 0
        && run.iter().zip(shape).enumerate().all(|(index, ((text, _), wanted))| match index {
            0 => text.trim_end().ends_with(wanted),
            _ if index == last => text.starts_with(wanted),
            _ => text.trim_end() == *wanted,
        })
}

fn cut<'a>(lines: &'a [Line], indices: &[usize]) -> Vec<Vec<Piece<'a>>> {
    indices.iter().map(|&index| pieces(&lines[index].key).collect()).collect()
}
