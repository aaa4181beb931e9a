//! `gradeline completions` and `gradeline man`, both generated from the arguments.

use std::io;
use std::process::ExitCode;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::error::{Context, Result};
use crate::report;

const EXIT_STATUS: &str = r".SH EXIT STATUS
.TP
0
Success.
.TP
1
\fBcheck\fR has a failing case that is not extra credit, \fBhunt\fR found a difference, or \fBaudit\fR has a survivor.
.TP
2
Wrong usage, a bad file, or a reference that fails.
.TP
3
gradeline or its machine failed. No student is charged for that.
";

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell that will load the script
    shell: Shell,
}

pub fn completions(mut program: Command, args: CompletionArgs) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "gradeline", &mut script);
    print(&String::from_utf8_lossy(&script))
}

pub fn man(program: Command) -> Result<ExitCode> {
    print(&page(program).or_internal("cannot write the manual page")?)
}

/// One page for all the commands, so that there is one file to install.
fn page(program: Command) -> io::Result<String> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let top = Man::new(program.clone());
    let mut page = Vec::new();
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_options_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned() + ".SH COMMANDS\n";
    for command in program.get_subcommands() {
        // The options that every command takes were listed above.
        let shared = |argument: &clap::Arg| argument.is_global_set() || argument.get_id() == "help";
        let own = command
            .clone()
            .mut_args(|argument| if shared(&argument) { argument.hide(true) } else { argument });
        let (man, mut sections) = (Man::new(own), Vec::new());
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        let usage = command.clone().render_usage().to_string().replace('-', r"\-");
        page += &format!(".SS {}\n{usage}\n", command.get_name());
        for line in String::from_utf8_lossy(&sections).lines() {
            page.extend([if line.starts_with(".SH") { ".PP" } else { line }, "\n"]);
        }
    }
    Ok(page + EXIT_STATUS)
}

fn print(text: &str) -> Result<ExitCode> {
    report::print_text(text, &mut io::stdout().lock()).map(|()| ExitCode::SUCCESS)
}
