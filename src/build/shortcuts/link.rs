//! Has gcc link a C program against only what it is likely to need.
//!
//! Left alone, gcc starts the linker through `collect2`, and the linker lists every library folder and
//! reads libraries that few programs use. That is over half of its work.

use std::sync::OnceLock;

use crate::model::Command;
use crate::run::{Folder, Runner};

const SPECS: &str = "link.specs";

/// A specs file for programs without the maths library, and one for those with it.
#[derive(Default)]
pub struct QuickLink([OnceLock<Option<Folder>>; 2]);

impl QuickLink {
    pub fn command(&self, runner: &Runner, gcc: &Command, linker: &str, maths: bool) -> Option<Command> {
        let write = || {
            let libm = if maths { "libm.so%s " } else { "" };
            let specs = format!(
                "*linker:\n{linker}\n\n*link_libgcc:\n-nostdlib\n\n*link_gcc_c_sequence:\n{libm}libc.so%s libgcc.a%s\n\n"
            );
            let folder = runner.scratch.folder().ok()?;
            std::fs::write(folder.join(SPECS), specs).ok().map(|()| folder)
        };
        let folder = self.0[usize::from(maths)].get_or_init(write).as_deref()?;
        let mut quick = gcc.clone();
        quick.args.retain(|arg| arg != "-lm");
        quick
            .args
            .extend([format!("-specs={}", folder.join(SPECS).display()), "-fno-use-linker-plugin".into()]);
        quick.readable.push(folder.to_owned());
        Some(quick)
    }
}
