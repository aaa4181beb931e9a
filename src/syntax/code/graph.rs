//! A directed graph, searched without recursion, since its depth is the student's choice.

use std::collections::{BTreeMap, BTreeSet};

pub struct Graph<V>(BTreeMap<V, Vec<V>>);

impl<V: Copy + Ord> Graph<V> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn add_edge(&mut self, from: V, to: V) {
        self.0.entry(from).or_default().push(to);
    }

    /// The starts, and all that they lead to.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = V>) -> Vec<V> {
        self.search(starts, &mut BTreeSet::new())
    }

    /// The vertices that lead back to themselves through another, by Kosaraju's algorithm.
    pub fn on_cycles(&self) -> Vec<V> {
        let mut reversed = Self::new();
        self.0.iter().for_each(|(&from, ends)| ends.iter().for_each(|&to| reversed.add_edge(to, from)));
        let mut seen = BTreeSet::new();
        let last_finished_first = self.reached_from(self.0.keys().copied()).into_iter().rev();
        let components = last_finished_first.map(|start| reversed.search([start], &mut seen));
        components.filter(|component| component.len() > 1).flatten().collect()
    }

    /// The vertices not yet `seen`, each after all that it leads to.
    fn search(&self, starts: impl IntoIterator<Item = V>, seen: &mut BTreeSet<V>) -> Vec<V> {
        let mut pending: Vec<_> = starts.into_iter().map(|start| (start, false)).collect();
        let mut finished = Vec::new();
        while let Some((vertex, is_finished)) = pending.pop() {
            if is_finished {
                finished.push(vertex);
            } else if seen.insert(vertex) {
                pending.push((vertex, true));
                pending.extend(self.0.get(&vertex).into_iter().flatten().map(|&next| (next, false)));
            }
        }
        finished
    }
}
