//! No files of one module import each other, so each can be read once those that it imports have been.
//!
//! A file may use what the `mod.rs` above it defines, and tests may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repository;

const MODULES: [&str; 7] = ["assignment", "cli", "compare", "grade", "pack", "probe", "review"];

/// Each file's code, by its path as a module, such as `crate::grade::judge`.
struct Sources(BTreeMap<String, String>);

/// A path, with a list in braces if it ends in one. Group 1 is set if it is only passed on by `pub use`.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(pub(?:\(\w+\))? use )?\b((?:\w+::)+)(\w+|\*|\{(?:[^{}]|\{[^{}]*\})*\})").unwrap()
});

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^pub \w+ (\w+)").unwrap());

impl Sources {
    fn read(module: &str) -> Self {
        let not_code = Regex::new(r"(?m)//.*|^#\[cfg\(test\)\]\nmod tests \{(?s:.*)").unwrap();
        let files = WalkDir::new(repository("src").join(module)).into_iter().filter_map(|entry| {
            let path = entry.unwrap().path().to_owned();
            let name = path.strip_prefix(repository("src")).unwrap().to_str()?.strip_suffix(".rs")?;
            let name = format!("crate::{}", name.trim_end_matches("/mod").replace('/', "::"));
            let code = not_code.replace_all(&fs::read_to_string(&path).unwrap(), "").into_owned();
            (!name.contains("::tests")).then_some((name, code))
        });
        Self(files.collect())
    }

    /// The whole paths that a file uses, or else those that it passes on.
    fn paths(&self, file: &str, passed_on: bool) -> Vec<String> {
        let mut paths = Vec::new();
        for found in PATH.captures_iter(&self.0[file]).filter(|found| found.get(1).is_some() == passed_on) {
            let (mut base, mut rest) = (file, &found[2]);
            while let Some(shorter) = rest.strip_prefix("super::") {
                (base, rest) = (base.rsplit_once("::").unwrap().0, shorter);
            }
            let start = if rest.starts_with("crate::") { rest.to_owned() } else { format!("{base}::{rest}") };
            let ends = found[3].split([',', '{', '}']).map(str::trim).filter(|end| !end.is_empty());
            paths.extend(ends.map(|end| format!("{start}{end}")));
        }
        paths
    }

    /// The file that defines what a path names.
    fn home(&self, path: &str) -> Option<&str> {
        let (file, rest) = (self.0.keys().rev()).find_map(|file| {
            Some((file, format!("{path}::").strip_prefix(&format!("{file}::"))?.to_owned()))
        })?;
        let item = rest.split("::").next().unwrap();
        let defines = |code: &String| DEFINITION.captures_iter(code).any(|found| &found[1] == item);
        let origin =
            self.paths(file, true).into_iter().find_map(|passed| match passed.rsplit_once("::")? {
                (from, "*") => self.0.get(from).is_some_and(defines).then(|| from.to_owned()),
                (from, name) => (name == item && from != file).then(|| passed.clone()),
            });
        origin.and_then(|origin| self.home(&origin)).or(Some(file))
    }

    /// The imports that lie on a circle, or on the way from one to another.
    fn circular_imports(&self) -> BTreeSet<(&str, &str)> {
        let mut imports = BTreeSet::new();
        for file in self.0.keys() {
            let homes: Vec<_> = self.paths(file, false).iter().filter_map(|path| self.home(path)).collect();
            let others =
                homes.into_iter().filter(|home| !format!("{file}::").starts_with(&format!("{home}::")));
            imports.extend(others.map(|home| (file.as_str(), home)));
        }
        loop {
            let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().copied().unzip();
            let before = imports.len();
            imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
            if imports.len() == before {
                return imports;
            }
        }
    }
}

#[test]
fn no_files_of_a_module_import_each_other() {
    let sources = MODULES.map(Sources::read);
    assert!(sources.iter().all(|module| module.0.len() > 5));
    let circular: Vec<_> = sources.iter().flat_map(Sources::circular_imports).collect();
    assert_eq!(circular, []);
}

#[test]
fn a_circle_is_seen_through_lists_and_re_exports() {
    let files = [
        ("crate::m", "pub use a::*;\npub use b::{B, Other};\npub struct Shared;"),
        ("crate::m::a", "use super::{B, Shared};\npub struct A;"),
        ("crate::m::b", "fn f() { crate::m::c::g() }"),
        ("crate::m::c", "use super::A;\nuse super::d::D;"),
        ("crate::m::d", "use super::Shared;"),
    ];
    let sources = Sources(files.into_iter().map(|(name, code)| (name.into(), code.into())).collect());
    let circle =
        [("crate::m::a", "crate::m::b"), ("crate::m::b", "crate::m::c"), ("crate::m::c", "crate::m::a")];
    assert_eq!(sources.circular_imports(), circle.into());
}

#[test]
fn only_the_backends_and_the_platform_module_call_the_system() {
    let unix =
        regex::Regex::new(r"\b(os::(unix|linux|fd|windows)|windows_sys|rustix|libc|signal_hook)\b").unwrap();
    let pattern = regex::Regex::new(r#"\br"[^"]*""#).unwrap();
    let source = crate::support::repository("src");
    let mut users = Vec::new();
    for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
        let name = entry.path().strip_prefix(&source).unwrap().to_str().unwrap().to_owned();
        let is_code = name.ends_with(".rs")
            && !name.contains("tests")
            && !["run/linux/", "run/portable/", "platform/"].iter().any(|folder| name.starts_with(folder));
        if is_code && unix.is_match(&pattern.replace_all(&std::fs::read_to_string(entry.path()).unwrap(), ""))
        {
            users.push(name);
        }
    }
    assert_eq!(users, Vec::<String>::new());
}
