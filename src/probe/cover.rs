//! Picks the few cases that are worth adopting.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Counterexample, items};

/// Findings that between them expose every program that any does, the most telling first.
///
/// The least such set is hard to find. This takes the one that adds most each time, then drops any that became needless.
pub fn fewest(counterexamples: &[Counterexample]) -> Vec<&Counterexample> {
    let mut covered = HashSet::<usize>::new();
    let mut chosen: Vec<&Counterexample> = Vec::new();
    loop {
        let gain = |counterexample: &Counterexample| {
            counterexample.exposes.iter().filter(|&program| !covered.contains(program)).count()
        };
        let useful = counterexamples.iter().filter(|counterexample| gain(counterexample) > 0);
        let Some(best) = useful.min_by_key(|counterexample| {
            (Reverse(gain(counterexample)), items(&counterexample.shown.input).len())
        }) else {
            break;
        };
        covered.extend(&best.exposes);
        chosen.push(best);
    }
    for index in (0..chosen.len()).rev() {
        let is_shared =
            |program: &usize| chosen.iter().filter(|other| other.exposes.contains(program)).count() > 1;
        if chosen[index].exposes.iter().all(is_shared) {
            chosen.remove(index);
        }
    }
    chosen
}
