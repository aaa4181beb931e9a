//! The rules `forbid` and `require`, for a whole program or for some of its functions.

use std::collections::BTreeMap;

use super::{Finding, finding, finding_at};
use crate::assignment::Construct;
use crate::syntax::{Certainty, Code, Place, Scope};

/// One finding for each sure use.
pub fn forbidden(names: &[String], functions: &[String], code: &Code) -> Vec<Finding> {
    // `sort` and `std::sort` may both be listed, and two functions may share a helper, but one use is one finding.
    let mut uses = BTreeMap::new();
    let mut findings = in_each_scope(functions, Certainty::Sure, code, |function, scope| {
        let within =
            function.map(|function| format!(" in `{function}` or in what it calls")).unwrap_or_default();
        for name in names {
            let places = match Construct::named(name) {
                Some(construct) => places_of(construct, scope, Certainty::Sure, code),
                None => code.uses(name, scope),
            };
            uses.extend(
                places.into_iter().map(|place| (place, format!("{} is not allowed{within}", worded(name)))),
            );
        }
        Vec::new()
    });
    findings.extend(uses.iter().map(|(place, message)| finding_at(place.file, place.line, message)));
    findings
}

/// One finding for each entry of which no name can be in use.
pub fn missing(entries: &[Vec<String>], functions: &[String], code: &Code) -> Vec<Finding> {
    in_each_scope(functions, Certainty::Possible, code, |function, scope| {
        let may_be_used = |name: &String| match Construct::named(name) {
            Some(construct) => {
                code.is_unclear() || !places_of(construct, scope, Certainty::Possible, code).is_empty()
            }
            None => code.may_use(name, scope) || code.is_unclear() && code.may_use(name, &Scope::Whole),
        };
        let user = function.map_or("the program".to_owned(), |function| format!("`{function}`"));
        let ask = |names: &Vec<String>| {
            let names: Vec<_> = names.iter().map(|name| worded(name)).collect();
            finding(&format!("{user} must use {}", names.join(" or ")))
        };
        entries.iter().filter(|names| !names.iter().any(may_be_used)).map(ask).collect()
    })
}

/// Examines each function, or the whole program if none is named. A function that is not there is a finding.
fn in_each_scope(
    functions: &[String],
    certainty: Certainty,
    code: &Code,
    mut examine: impl FnMut(Option<&str>, &Scope) -> Vec<Finding>,
) -> Vec<Finding> {
    if functions.is_empty() {
        return examine(None, &Scope::Whole);
    }
    let of_function = |function: &String| match code.scope_of(function, certainty) {
        Some(scope) => examine(Some(function), &scope),
        None if code.is_unclear() && code.mentions(function) => Vec::new(),
        None => vec![finding(&format!("there is no function named `{function}`"))],
    };
    functions.iter().flat_map(of_function).collect()
}

fn places_of<'a>(
    construct: Construct,
    scope: &Scope,
    certainty: Certainty,
    code: &Code<'a>,
) -> Vec<Place<'a>> {
    match construct {
        Construct::Recursion => code.recursion(scope, certainty),
        Construct::ArrayOfStructs => code.arrays_of_structs(certainty),
        Construct::LinkedList => code.linked_lists(certainty),
        Construct::Method => code.methods(),
        Construct::Inheritance => code.inheritance(),
    }
}

fn worded(name: &str) -> String {
    match Construct::named(name) {
        Some(Construct::Recursion) => "recursion",
        Some(Construct::ArrayOfStructs) => "an array of structs",
        Some(Construct::LinkedList) => "a linked list",
        Some(Construct::Method) => "a class with methods",
        Some(Construct::Inheritance) => "inheritance",
        None => return format!("`{name}`"),
    }
    .to_owned()
}
