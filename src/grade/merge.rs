//! Joins the shards of a class into the results of one run.

use std::collections::{BTreeMap, HashSet};

use super::results::Results;
use super::shard::Shard;
use crate::error::{Error, Result};

/// Joins all the shards of one run, each given with a name for messages. Also returns the first's stamp.
pub fn merge(named: Vec<(String, Results)>) -> Result<(Results, Shard)> {
    let mut shards: BTreeMap<usize, (String, Shard, Results)> = BTreeMap::new();
    for (name, mut results) in named {
        let Some(shard) = results.shard.take() else {
            return Err(Error::input(format_args!("{name} is not a shard: it was graded without --shard")));
        };
        if !shard.part.is_valid() || shard.part.places(shard.class_size).count() != results.submissions.len()
        {
            return Err(Error::input(format_args!(
                "{name} does not hold the students of shard {}",
                shard.part
            )));
        }
        if let Some((other, first, _)) = shards.values().next()
            && let Some(why) = first.mismatch(&shard)
        {
            return Err(Error::input(format_args!("{other} and {name} {why}")));
        }
        if let Some((other, ..)) = shards.get(&shard.part.number) {
            return Err(Error::input(format_args!("shard {} is repeated: {other} and {name}", shard.part)));
        }
        shards.insert(shard.part.number, (name, shard, results));
    }
    let (_, first, results) = shards.values().next().ok_or_else(|| Error::input("there are no shards"))?;
    let absent = (1..=first.part.of).filter(|number| !shards.contains_key(number));
    let absent: Vec<String> = absent.take(1000).map(|number| number.to_string()).collect();
    if !absent.is_empty() {
        return Err(Error::input(format_args!("missing shards: {} of {}", absent.join(","), first.part.of)));
    }

    let first = first.clone();
    let mut merged = Results { notices: Vec::new(), submissions: Vec::new(), ..results.clone() };
    let mut placed = Vec::new();
    let mut told = HashSet::new();
    for (_, shard, results) in shards.into_values() {
        placed.extend(shard.part.places(shard.class_size).zip(results.submissions));
        let new: Vec<String> = results.notices.into_iter().filter(|notice| !told.contains(notice)).collect();
        told.extend(new.iter().cloned());
        merged.notices.extend(new);
    }
    placed.sort_by_key(|(place, _)| *place);
    merged.submissions = placed.into_iter().map(|(_, submission)| submission).collect();
    Ok((merged, first))
}
