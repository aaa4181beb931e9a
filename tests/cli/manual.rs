//! Shell completions and the manual page.

use predicates::str::contains;

use crate::support::Project;

fn printed(project: &Project, args: &[&str]) -> String {
    String::from_utf8(project.gradeline(args).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn bash_completes_commands_options_and_values() {
    let project = Project::new();
    project.write("completions", printed(&project, &["completions", "bash"]));
    let script = r#"source completions; COMP_WORDS=(gradeline "$@"); COMP_CWORD=$#
        _gradeline gradeline "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    let typed: [(&[&str], &str); 3] = [
        (&["gra"], "grade\n"),
        (&["grade", "--ros"], "--roster\n"),
        (&["export", "--to", "moo"], "moodle\n"),
    ];
    for (words, completed) in typed {
        let mut bash = assert_cmd::Command::from(project.process("bash"));
        bash.args(["-c", script, "bash"]).args(words).assert().stdout(completed);
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        project.gradeline(&["completions", shell]).assert().success().stdout(contains("roster"));
    }
}

#[test]
fn the_manual_page_has_every_option_under_its_command() {
    let project = Project::new();
    let page = printed(&project, &["man"]).replace(r"\-", "-");
    assert_eq!(page.matches("\n.TH gradeline 1").count(), 1);
    let help = printed(&project, &["--help"]);
    let listed = regex::Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
    let commands: Vec<_> = listed.captures_iter(&help).map(|found| found[1].to_owned()).collect();
    assert!(commands.len() > 12, "{help}");
    let option = regex::Regex::new(r"(?m)^ {2,6}(?:-\w, )?(--[a-z-]+)").unwrap();
    for command in commands.iter().filter(|command| *command != "help") {
        let (_, rest) = page.split_once(&format!(".SS {command}\n")).unwrap();
        let section = rest.split(".SS ").next().unwrap();
        for found in option.captures_iter(&printed(&project, &[command, "--help"])) {
            let place = if ["--help", "--verbose"].contains(&&found[1]) { &page } else { section };
            assert!(place.contains(&found[1]), "{command} {}", &found[1]);
        }
    }
}
