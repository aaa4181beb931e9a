//! The names that a file calls, defines and imports.

mod library;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tree_sitter::Node;

use super::tree::{ITSELF, declared_name, is_function, item_count, line};
use crate::language::{Definition, Form, Grammar, Spot, Use};

/// No library's name has more parts, and a chain of calls may have thousands.
const LONGEST_PATH: usize = 6;

#[derive(Debug, Default)]
pub struct Names {
    pub calls: Vec<Call>,
    /// The classes that `new` is used on.
    instantiated: HashSet<String>,
    /// Functions, macros, types, and variables that can be called.
    defined: HashSet<String>,
    /// Those of them that `object.name()` may reach.
    members: HashSet<String>,
    /// Variables that may hold anything, a function included.
    variables: HashSet<String>,
    /// Parameters and loop variables hide a library's name only in these bytes.
    locals: HashMap<String, Vec<Range<usize>>>,
    /// The words of each import. `*` stands for a whole module or namespace.
    imports: Vec<HashSet<String>>,
    aliases: HashMap<String, Vec<String>>,
    /// What is imported or included, by its full name, each with its line.
    modules: Vec<(Vec<String>, u32)>,
}

/// A keyword counts as a call too.
#[derive(Debug, PartialEq, Eq)]
pub struct Call {
    /// `std::sort` is `["std", "sort"]`. An object that is not a plain name is an empty part.
    path: Vec<String>,
    pub line: u32,
    pub(super) byte: usize,
    /// Its place among the file's calls.
    pub(super) number: usize,
    pub(super) arguments: Option<usize>,
    /// It is written `self.name()`, `this->name()` or the like.
    pub(super) on_itself: bool,
    /// It is written `object.name()`.
    on_object: bool,
    /// It is only passed or stored, as in `map(sorted, rows)`, so it may be no function at all.
    pub(super) as_value: bool,
}

impl Call {
    /// Without a macro's `!`.
    pub(super) fn name(&self) -> &str {
        self.path.last().map_or("", |name| name.trim_end_matches('!'))
    }

    /// The object, class or module before the name.
    pub(super) fn owner(&self) -> Option<&str> {
        self.path.iter().rev().nth(1).map(String::as_str)
    }
}

impl Names {
    pub(super) fn note(&mut self, grammar: &Grammar, spot: Spot) {
        if let Some(usage) = (grammar.usage)(spot) {
            self.note_use(path_of(grammar, spot, &usage), usage.form, spot);
        }
        let name = || declared_name(spot.node).map(|name| spot.text_of(name).into_owned());
        if grammar.parameter_lists.contains(&spot.outer_kind(0)) && spot.node.is_named() {
            let is_scope =
                |outer: &&Node| is_function(grammar, **outer) || grammar.lambdas.contains(&outer.kind());
            if let Some((name, scope)) = name().zip(spot.ancestors.iter().rev().take(5).find(is_scope)) {
                self.locals.entry(name).or_default().push(scope.byte_range());
            }
        } else if let Some(definition) = (grammar.definition)(spot)
            && let Some(name) = name()
        {
            self.note_definition(name, definition);
        }
        self.note_imports(grammar, spot);
    }

    fn note_use(&mut self, path: Vec<String>, form: Form, spot: Spot) {
        if form == Form::Construction {
            self.instantiated.extend(path.last().cloned());
        }
        // The parser makes guesses inside text that it could not follow.
        if !spot.ancestors.iter().rev().take(4).any(Node::is_error) {
            let on_object = matches!(form, Form::Method | Form::Value) && path.len() > 1;
            let (line, byte) = (line(spot.node), spot.node.start_byte());
            self.calls.push(Call {
                number: self.calls.len(),
                on_itself: is_on_itself(spot, &path),
                arguments: spot.field("arguments").map(item_count),
                as_value: form == Form::Value,
                path,
                line,
                byte,
                on_object,
            });
        }
    }

    fn note_definition(&mut self, name: String, definition: Definition) {
        match definition {
            Definition::Variable(scopes) => {
                self.locals.entry(name.clone()).or_default().extend(scopes);
                self.variables.insert(name)
            }
            Definition::Member => self.members.insert(name.clone()) | self.defined.insert(name),
            Definition::FreeFunction => self.defined.insert(name),
        };
    }

    fn note_imports(&mut self, grammar: &Grammar, spot: Spot) {
        for module in (grammar.modules)(spot) {
            let text = spot.text_of(module);
            let name = text.trim_matches(['<', '>', '"', '\'']).split(' ').next().unwrap_or_default();
            // A quoted name may begin with a scheme, as `node:fs` does.
            let name =
                name.split_once(':').filter(|_| text.starts_with(['"', '\''])).map_or(name, |(_, name)| name);
            self.modules.push((parts(name), line(spot.node)));
        }
        if (grammar.imports_members)(spot) {
            let text = spot.text().replace("namespace", "*").replace('*', " * ");
            let words = text.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '*'));
            self.imports.push(words.map(str::to_owned).collect());
        }
        if grammar.aliases.contains(&spot.kind())
            && let (Some(name), Some(alias)) = (spot.node.named_child(0), spot.field("alias"))
        {
            self.aliases.insert(spot.text_of(alias).into_owned(), parts(&spot.text_of(name)));
        }
    }

    /// Takes in the calls of code that the grammar leaves as the text of `place`.
    pub(super) fn add_calls_of(&mut self, snippet: Self, place: Node) {
        let earlier = self.calls.len();
        let moved = |call: Call| Call {
            number: earlier + call.number,
            line: call.line + line(place) - 1,
            byte: place.start_byte(),
            ..call
        };
        self.calls.extend(snippet.calls.into_iter().map(moved));
    }

    /// The names of its parameters and untyped variables.
    pub(super) fn variables(&self) -> impl Iterator<Item = &str> {
        self.locals.keys().map(String::as_str)
    }
}

fn is_on_itself(call: Spot, path: &[String]) -> bool {
    let [_, name] = path else { return false };
    let is_owner = |owner: &&str| {
        let rest = call.source[call.node.start_byte()..].strip_prefix(owner.as_bytes()).unwrap_or_default();
        [".", "->", "::"].iter().any(|joint| rest.starts_with(format!("{joint}{name}(").as_bytes()))
    };
    ITSELF.iter().any(is_owner)
}

pub(super) fn parts(name: &str) -> Vec<String> {
    name.split(['.', ':']).map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

fn path_of(grammar: &Grammar, spot: Spot, usage: &Use) -> Vec<String> {
    let (mut path, mut pending) = (Vec::new(), usage.name.clone());
    while let Some(node) = pending.pop().filter(|_| path.len() < LONGEST_PATH) {
        match node.kind() {
            kind if !node.is_named() => path.push(kind.to_owned()),
            kind if grammar.wrapped_names.contains(&kind) => pending.extend(node.named_child(0)),
            kind if grammar.qualified_names.contains(&kind) => {
                pending.extend(node.named_children(&mut node.walk()))
            }
            kind if kind.ends_with("identifier") => path.push(spot.text_of(node).into_owned()),
            _ => path.push(String::new()),
        }
    }
    if path.is_empty() {
        path.push(String::new());
    }
    if usage.form == Form::Macro {
        path[0].push('!');
    }
    path.reverse();
    path
}
