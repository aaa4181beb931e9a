//! Keeps one copy of what many failures have in common, so that a weak class fits in memory too.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use crate::model::{Evidence, Exchange};

/// Up to the turn that went wrong, everyone who fails a case was typed, and printed, the same.
#[derive(Default)]
pub struct SharedEvidence {
    lines: Pool<String>,
    conversations: Pool<Exchange>,
}

type Pool<T> = Mutex<HashSet<Arc<[T]>>>;

impl SharedEvidence {
    pub fn share(&self, evidence: &mut Evidence) {
        share(&self.conversations, &mut evidence.conversation);
        share(&self.lines, &mut evidence.typed);
        if let Some(difference) = &mut evidence.difference {
            share(&self.lines, &mut difference.expected.lines);
            share(&self.lines, &mut difference.actual.lines);
        }
    }
}

fn share<T: Eq + Hash>(pool: &Pool<T>, value: &mut Arc<[T]>) {
    let mut pool = pool.lock().unwrap_or_else(PoisonError::into_inner);
    match pool.get(value) {
        Some(known) => *value = known.clone(),
        None => _ = pool.insert(value.clone()),
    }
}
