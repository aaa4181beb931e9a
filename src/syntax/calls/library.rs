//! Which of a file's calls and imports are to a given part of a library, and not to the student's own code.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Call, Names, parts};

impl Names {
    /// The lines that import or include the module `name`, or a part of it.
    pub fn imports_of(&self, name: &str) -> impl Iterator<Item = u32> {
        let wanted = parts(name.trim_matches(['<', '>']));
        // `time` is a function in C, and `time.h` its header.
        let is_wanted =
            move |module: &[String]| module.strip_prefix(&*wanted).is_some_and(|rest| rest != ["h"]);
        self.modules.iter().filter(move |(module, _)| is_wanted(module)).map(|&(_, line)| line)
    }

    /// This file's calls to the library's function or class `name`. `program` has every file's names, this one's too.
    pub fn calls_to<'a>(&'a self, name: &str, program: &'a [&Self]) -> impl Iterator<Item = &'a Call> {
        let wanted = parts(name.trim_end_matches("()"));
        self.calls.iter().filter(move |call| {
            let path = &*self.unaliased(call);
            let owner = &path[..path.len() - 1];
            let is_of_class = owner.ends_with(&wanted)
                && owner.last().is_some_and(|class| is_type(class) && !is_defined(class, program));
            let is_use = is_of_class
                || (path.ends_with(&wanted) || self.imports_as(&wanted, path))
                    && !self.is_own(path, call.on_object, program)
                    && !self.is_to_local(call);
            is_use && !(call.as_value && self.may_be_data(path, program))
        })
    }

    /// This file's calls to anything that it imports from the module `name`.
    pub fn calls_into(&self, name: &str) -> impl Iterator<Item = &Call> {
        let (module, is_imported) = (parts(name), self.imports_of(name).next().is_some());
        self.calls.iter().filter(move |call| {
            let brings = |words: &HashSet<String>| {
                module.iter().all(|part| words.contains(part)) && words.contains(&call.path[0])
            };
            // A keyword has no arguments, and is among the words of an import without being imported.
            let is_member = call.arguments.is_some()
                && self.imports.iter().any(brings)
                && !module.contains(&call.path[0]);
            is_imported && (is_member || self.unaliased(call).starts_with(&module))
        })
    }

    /// Whether an import lets members of `module` be named without it.
    pub fn imports_from(&self, module: &str) -> bool {
        self.imports.iter().any(|words| words.contains(module))
    }

    /// Whether one of this file's calls may be to a function of the student's, and not to a parameter or the library.
    pub fn may_be_own(&self, call: &Call, program: &[&Self]) -> bool {
        let is_bare = call.path.len() == 1 && !self.is_to_local(call);
        call.on_itself || is_bare || call.path.len() > 1 && self.is_own(&call.path, call.on_object, program)
    }

    fn unaliased<'a>(&self, call: &'a Call) -> Cow<'a, [String]> {
        match self.aliases.get(&call.path[0]) {
            Some(original) => [original, &call.path[1..]].concat().into(),
            None => call.path[..].into(),
        }
    }

    /// Whether the call may reach something that the student wrote.
    fn is_own(&self, path: &[String], on_object: bool, program: &[&Self]) -> bool {
        match path {
            [.., owner, _] if path[0] == "std" || (is_type(owner) && !is_defined(owner, program)) => false,
            [.., owner, name]
                if on_object && !is_class_of_theirs(owner, program) && !matches!(&**owner, "self" | "") =>
            {
                let mut homes = program.iter().filter(|home| home.defined.contains(name));
                homes.any(|home| home.members.contains(name) || self.may_hold(&path[0], home, program))
            }
            [.., name] => is_defined(name.trim_end_matches('!'), program),
            [] => false,
        }
    }

    /// Whether `object` may lead to a function of the file `home` that is not a method: as a module in Python,
    /// or in Java as an instance of the class in which it is static.
    fn may_hold(&self, object: &str, home: &Self, program: &[&Self]) -> bool {
        let has_instances = program.iter().any(|names| !names.instantiated.is_disjoint(&home.defined));
        let is_imported = self.imports_of(object).next().is_some()
            || self.imports.iter().any(|words| words.contains(object));
        has_instances || is_imported && !std::ptr::eq(self, home)
    }

    /// Whether a name that is not called may be a variable, or an attribute of one.
    fn may_be_data(&self, path: &[String], program: &[&Self]) -> bool {
        let is_library = |owner: &str| {
            matches!(owner, "str" | "list" | "dict" | "set" | "int")
                || self.imports_of(owner).next().is_some()
                || is_type(owner) && !is_defined(owner, program)
        };
        path.iter().any(|part| program.iter().any(|names| names.variables.contains(part)))
            || path.len() > 1 && !is_library(&path[0])
    }

    fn is_to_local(&self, call: &Call) -> bool {
        let scopes = self.locals.get(&call.path[0]).filter(|_| call.path.len() == 1);
        scopes.is_some_and(|scopes| scopes.iter().any(|scope| scope.contains(&call.byte)))
    }

    /// Whether an import lets the short `path` stand for the qualified name.
    fn imports_as(&self, qualified: &[String], path: &[String]) -> bool {
        let Some([.., module]) = qualified.strip_suffix(path) else { return false };
        let brings = |words: &HashSet<String>| words.contains("*") || words.contains(&path[0]);
        self.imports.iter().any(|words| words.contains(module) && brings(words))
    }
}

fn is_defined(name: &str, program: &[&Names]) -> bool {
    program.iter().any(|names| names.defined.contains(name))
}

fn is_class_of_theirs(name: &str, program: &[&Names]) -> bool {
    name.starts_with(char::is_uppercase) && is_defined(name, program)
}

fn is_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
