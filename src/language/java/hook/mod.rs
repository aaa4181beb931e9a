//! Gives a JVM the portable runner's hook, which the student's own JDK compiles.

use std::io::{Cursor, Write};

use crate::error::{Context, Error, Result};
use crate::language::workspace::strings;
use crate::language::{Shared, Toolchain, Workspace};
use crate::model::{Command, DataFile};

const SOURCES: [(&str, &str); 2] =
    [("Hook.java", include_str!("Hook.java")), ("Redirector.java", include_str!("Redirector.java"))];
/// An agent must be a jar. Its classes lie beside it, on the path of the JDK's own, which call them.
const AGENT: &str = "hook.jar";
const MANIFEST: &str = "Premain-Class: gradeline_hook.Hook\nCan-Retransform-Classes: true\n";

pub fn add(command: &mut Command, jdk: &Toolchain, shared: &dyn Shared) -> Result<()> {
    let compile = |folder: &dyn Workspace| {
        let agent = DataFile { name: AGENT.into(), bytes: jar()?.into(), executable: false };
        folder.write(&[agent])?;
        folder.write(&SOURCES.map(|(name, text)| DataFile::text(name, text)))?;
        // Otherwise the first `+` of two strings would cost as much as the JVM's start. JDK 8 ignores the option.
        let options = ["-J-XX:TieredStopAtLevel=1", "-XDstringConcat=inline", "-proc:none", "-d", "."];
        folder.run(&jdk.command(strings(&[&options[..], &SOURCES.map(|(name, _)| name)].concat()))).map(drop)
    };
    let name = format!("{AGENT} {}", jdk.identity);
    let folder = shared.cached(&name, &compile);
    let folder = folder.ok_or_else(|| Error::internal("this JDK cannot compile gradeline's hook"))?;
    let options = [
        format!("-Xbootclasspath/a:{}", folder.display()),
        format!("-javaagent:{}", folder.join(AGENT).display()),
    ];
    command.args.splice(1..1, options);
    Ok(())
}

fn jar() -> Result<Vec<u8>> {
    let write = || {
        let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
        jar.start_file("META-INF/MANIFEST.MF", zip::write::SimpleFileOptions::default())?;
        jar.write_all(MANIFEST.as_bytes())?;
        jar.finish().map(Cursor::into_inner)
    };
    write().or_internal("cannot make a jar")
}
