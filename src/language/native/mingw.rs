//! What is linked into a program on Windows. The student's own compiler builds it, since each has its own C library
//! and some make 32-bit programs.

use crate::error::{Error, Result};
use crate::language::workspace::strings;
use crate::language::{Shared, Toolchain, Workspace};
use crate::model::DataFile;

/// The portable runner's. On Unix the runner loads `hook/unix.c` itself.
pub fn hook(compiler: &Toolchain, shared: &dyn Shared) -> Result<[String; 2]> {
    let sources = [include_str!("hook/common.h"), include_str!("hook/windows.c")];
    let wrapped = "-Wl,--wrap=main,--wrap=_ZNSt13random_device9_M_getvalEv";
    Ok([object("hook.o", sources, compiler, shared)?, wrapped.into()])
}

pub fn probe(compiler: &Toolchain, shared: &dyn Shared) -> Result<[String; 2]> {
    let sources = [include_str!("probe/common.h"), include_str!("probe/windows.c")];
    Ok([object("probe.o", sources, compiler, shared)?, "-Wl,--wrap=_ZNSt8ios_base15sync_with_stdioEb".into()])
}

/// Gives its path.
fn object(
    name: &str,
    [header, source]: [&str; 2],
    compiler: &Toolchain,
    shared: &dyn Shared,
) -> Result<String> {
    let compile = |folder: &dyn Workspace| {
        let files = [("imports.h", include_str!("imports.h")), ("common.h", header), ("windows.c", source)];
        folder.write(&files.map(|(name, text)| DataFile::text(name, text)))?;
        let args = ["-c", "-O1", "-std=gnu99", "-D_WIN32_WINNT=0x0601", "-xc", "windows.c", "-o", name];
        folder.run(&compiler.command(strings(&args))).map(drop)
    };
    let title = format!("{name} {}", compiler.identity);
    let folder = shared.cached(&title, &compile);
    let missing =
        || Error::internal(format_args!("this compiler cannot build gradeline's {name}; install MinGW-w64"));
    Ok(folder.ok_or_else(missing)?.join(name).to_string_lossy().into_owned())
}
