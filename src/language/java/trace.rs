//! How a second run of a Java program is watched.

use super::scan;
use crate::error::{Error, Result};
use crate::language::source::text;
use crate::language::trace::{Statements, Stop, Traced, Tracer, Watch, read_json, source_at};
use crate::language::workspace::strings;
use crate::language::{Language, Toolchain, Workspace};
use crate::model::DataFile;

/// A traced build has it among its files.
pub const AGENT: &str = ".gradeline-agent.so";

pub const TRACER: Tracer = Tracer {
    rebuilds: true,
    needs_linux: false,
    instruct: Watch::plain,
    read,
    sees_end_of_turn: true,
    statements: Statements {
        loops: &["while_statement", "do_statement", "for_statement"],
        iterations: &["enhanced_for_statement"],
        ranges: &[],
        harmless_calls: &[
            "print", "println", "printf", "length", "charAt", "abs", "min", "max", "sqrt", "pow",
        ],
        interference: &["Thread", "Runnable", "Timer", "ExecutorService", "volatile"],
        captures_in_strings: false,
    },
};

/// Compiles `agent.c` against the JDK's own headers, once for a class. It needs a C compiler.
pub fn add_agent(jdk: &Toolchain, workspace: &dyn Workspace) -> Result<()> {
    let shared = workspace.shared();
    let compiler = shared.toolchain(Language::C)?;
    let compile = |folder: &dyn Workspace| {
        folder.write(&[DataFile::text("agent.c", include_str!("agent.c"))])?;
        let headers = jdk.bin().with_file_name("include");
        let search =
            ["", "linux", "darwin", "win32"].map(|system| format!("-I{}", headers.join(system).display()));
        let mut command = compiler.command(
            strings(&["-shared", "-fPIC", "-pipe", "agent.c", "-o", AGENT]).into_iter().chain(search),
        );
        command.readable.push(headers);
        folder.run(&command).map(drop)
    };
    let name = format!("{AGENT} {} {}", jdk.identity, compiler.identity);
    let folder = shared.cached(&name, &compile);
    let bytes = folder.and_then(|folder| std::fs::read(folder.join(AGENT)).ok());
    let bytes = bytes.ok_or_else(|| Error::internal("the agent that traces Java does not compile here"))?;
    workspace.write(&[DataFile { name: AGENT.into(), bytes: bytes.into(), executable: false }])
}

/// A source that was not named after its class was built under the name that it should have had.
fn read(trace: &[u8], traced: &Traced) -> Vec<Stop> {
    let renamed = traced.sources.iter().filter(|file| Language::of_file(&file.name) == Some(Language::Java));
    let renamed =
        Vec::from_iter(renamed.filter_map(|file| Some((scan::required_name(&text(file))?, &file.name))));
    let mut stops = read_json(trace, traced);
    for frame in stops.iter_mut().flat_map(|stop| &mut stop.frames) {
        let original = renamed.iter().find(|(required, _)| *required == frame.file);
        if let Some((_, name)) = original.filter(|_| source_at(&frame.file, traced.sources).is_none()) {
            frame.file.clone_from(name);
        }
    }
    stops
}
