//! The profiles for an assignment's own build command, and for a program that is built already.

use super::artifact::{is_native_program, read_files};
use super::builder::{Halt, Site};
use super::{BuildFailure, Entry, java, python};
use crate::assignment::Language;
use crate::model::DataFile;

const MOST_NAMED: usize = 5;

pub fn build(site: &mut Site, command: &[String]) -> Result<Entry, Halt> {
    if !command.is_empty() {
        site.run(&site.builder.custom_command(command)?)?;
    }
    match site.order.language() {
        _ if site.order.recipe.run.is_some() || site.order.needs_no_entry => {
            Err(Halt::NoEntry("none is needed".into()))
        }
        Some(Language::Python) => python::build(site),
        Some(_) => find_program(site, &read_files(&site.folder)?).map_err(|halt| match halt {
            Halt::NoEntry(_) => Halt::NoEntry("the build made no program".into()),
            other => other,
        }),
        None => find_program(site, &read_files(&site.folder)?),
    }
}

pub fn find_program(site: &mut Site, files: &[DataFile]) -> Result<Entry, Halt> {
    if let Some(name) = site.choose(files.iter().filter(|file| is_native_program(file))) {
        return Ok(Entry::Executable(name.into()));
    }
    if files.iter().any(|file| file.name.ends_with(".class")) {
        return java::main_class(site, files);
    }
    if let Some(name) = site.choose(files.iter().filter(|file| file.bytes.starts_with(b"#!"))) {
        return Ok(Entry::Script(name.into()));
    }
    let foreign =
        |file: &&DataFile| file.bytes.starts_with(b"MZ") || file.bytes.starts_with(b"\xcf\xfa\xed\xfe");
    match files.iter().find(foreign).filter(|_| site.order.recipe.run.is_none()) {
        Some(file) => {
            let reason = format!("{} was built for Windows or macOS; hand in its source", file.name);
            Err(Halt::Failed(BuildFailure::because(reason)))
        }
        None => {
            let names =
                Vec::from_iter(files.iter().take(MOST_NAMED).map(|file| file.name.as_str())).join(", ");
            let more = if files.len() > MOST_NAMED { " and others" } else { "" };
            let reason = "there is no C, C++, Java, Python or Rust source, and no built program";
            Err(Halt::NoEntry(format!("{reason}, only {names}{more}")))
        }
    }
}
