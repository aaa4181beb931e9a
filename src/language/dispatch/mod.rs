//! What the drivers of the compiled languages share.
//!
//! Such a driver has two halves. The runtime is fixed: it reads statements, converts values and replies. The
//! dispatcher is written for each submission from that submission's own signatures, and tells the runtime how to
//! call each function that the assignment uses. It is made of pieces, and one that does not compile is left out, so
//! that it costs only the cases that need it.

mod demand;
mod index;
mod pieces;

pub use demand::{Demand, Source};
pub use index::{Role, Row};
pub use pieces::{Dispatcher, PREFIX};

use std::path::PathBuf;

use super::{BuildError, Toolchain, Workspace};
use crate::error::Error;
use crate::model::DataFile;

/// The folder in which `command` has compiled these files of ours. That is done once, and the cache keeps it.
pub fn compiled_runtime(
    files: &[(&str, &str)],
    toolchain: &Toolchain,
    args: &[&str],
    workspace: &dyn Workspace,
) -> Result<PathBuf, BuildError> {
    let digest = blake3::hash(format!("{files:?} {args:?}").as_bytes());
    let name = format!("a driver's runtime {digest} {}", toolchain.identity);
    let compile = |folder: &dyn Workspace| {
        folder.write(&Vec::from_iter(files.iter().map(|&(name, text)| DataFile::text(name, text))))?;
        folder.run(&toolchain.command(args.iter().map(|&arg| arg.to_owned()))).map(drop)
    };
    let folder = workspace.shared().cached(&name, &compile);
    let program = toolchain.program.display();
    Ok(folder
        .ok_or_else(|| Error::internal(format_args!("{program} cannot compile the driver for calls")))?)
}

/// The types with which a generic function is tried, as places in a language's own list: whole numbers, reals, text.
pub fn instances<'a>(generics: &[String], types: &'a [&'a str; 3]) -> &'a [&'a str] {
    &types[..if generics.is_empty() { 1 } else { 3 }]
}

/// With `with` for each whole word that is one of `names`.
pub fn substituted(text: &str, names: &[String], with: &str) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let replace = |part: &str| {
        let word = part.trim_end_matches(|letter| !is_in_word(letter));
        if names.iter().any(|name| name == word) {
            format!("{with}{}", &part[word.len()..])
        } else {
            part.to_owned()
        }
    };
    text.split_inclusive(|letter| !is_in_word(letter)).map(replace).collect()
}

/// A snippet's lines that begin with `keyword`, which must go above the function that holds the others.
pub fn split_imports(snippet: &str, keyword: &str) -> (String, String) {
    let (imports, body): (Vec<_>, Vec<_>) =
        snippet.lines().partition(|line| line.trim_start().starts_with(keyword));
    (imports.join("\n"), body.join("\n"))
}

pub fn joined(items: impl IntoIterator<Item = impl Into<String>>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(Into::into)).join(separator)
}
