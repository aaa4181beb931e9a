//! Follows a page of the manual as its reader would, in a scratch folder.
//!
//! | Fenced block | Is |
//! |---|---|
//! | `sh` | Run by `bash -e`, where the last one left off; it must exit with 0 |
//! | `sh status=N` | The same, but it must exit with N |
//! | `sh no-run` | Left to the reader |
//! | `text`, straight after a block that ran | Lines that it printed, in order; `...` stands for any text |
//! | any with `file=NAME` or `append=NAME` | Written to that file |

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::support::{GRADELINE, Project, repository};

struct Reader<'a> {
    project: &'a Project,
    folder: PathBuf,
    printed: Option<String>,
    blocks_run: usize,
}

/// Follows `page`, such as `docs/tutorial.md`, in a project that holds whatever the page assumes.
pub fn follow(page: &str, project: &Project) {
    follow_text(&fs::read_to_string(repository(page)).unwrap(), project);
}

fn follow_text(page: &str, project: &Project) {
    let mut reader = Reader { project, folder: project.path(""), printed: None, blocks_run: 0 };
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        if let Some(info) = line.strip_prefix("```") {
            let body = lines.by_ref().take_while(|line| *line != "```").flat_map(|line| [line, "\n"]);
            reader.take(info, &body.collect::<String>());
        }
    }
    assert!(reader.blocks_run > 0, "the page has no commands");
}

impl Reader<'_> {
    fn take(&mut self, info: &str, body: &str) {
        let option = |prefix| info.split(' ').find_map(|word| word.strip_prefix(prefix));
        let printed = self.printed.take();
        if let Some(name) = option("file=").or(option("append=")) {
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let file = match option("append=") {
                Some(_) => fs::File::options().append(true).open(path),
                None => fs::File::create(path),
            };
            file.unwrap().write_all(body.as_bytes()).unwrap();
        } else if info.split(' ').next() == Some("sh") && option("no-run").is_none() {
            self.run(body, option("status=").map_or(0, |status| status.parse().unwrap()));
        } else if let ("text", Some(printed)) = (info, printed) {
            assert_shows(&printed, body);
        }
    }

    fn run(&mut self, commands: &str, status: i32) {
        let last_folder = self.project.cache().join("last-folder");
        let tools = Path::new(GRADELINE).parent().unwrap().display();
        let script = format!("exec 2>&1\ntrap 'printf %s \"$PWD\" > \"$LAST_FOLDER\"' EXIT\n{commands}");
        let mut bash = self.project.process("bash");
        bash.args(["-e", "-o", "pipefail", "-c", &script]).current_dir(&self.folder);
        bash.env("PATH", format!("{tools}:{}", std::env::var("PATH").unwrap()))
            .env("LAST_FOLDER", &last_folder);
        let output = bash.output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        assert_eq!(output.status.code(), Some(status), "{commands}printed:\n{printed}");
        self.folder = fs::read_to_string(last_folder).unwrap().into();
        self.printed = Some(printed);
        self.blocks_run += 1;
    }
}

fn assert_shows(printed: &str, shown: &str) {
    let mut lines = printed.lines();
    for wanted in shown.lines().filter(|line| !["", "..."].contains(&line.trim())) {
        let parts: Vec<_> = wanted.trim_end().split("...").map(regex::escape).collect();
        let pattern = regex::Regex::new(&format!(r"^{}\s*$", parts.join(".*"))).unwrap();
        assert!(
            lines.any(|line| pattern.is_match(line)),
            "the page shows\n{wanted}\nbut it printed\n{printed}"
        );
    }
}

#[test]
fn the_tutorial_goes_from_a_solution_to_a_graded_class() {
    follow("docs/tutorial.md", &Project::new());
}

#[test]
fn the_page_on_new_and_record_is_true() {
    follow("docs/new.md", &Project::new());
}

#[test]
#[should_panic(expected = "the page shows\nthree")]
fn a_page_that_shows_stale_output_fails() {
    let page = "```sh\nmkdir a; cd a\n```\n```c file=f\none two\n```\n```sh\ncat ../a/f\n```\n```text\none...\nthree\n```";
    follow_text(page, &Project::new());
}

#[test]
#[should_panic(expected = "printed:")]
fn a_page_with_a_failing_command_fails() {
    follow_text("```sh\nfalse\ntrue\n```", &Project::new());
}

#[test]
fn the_page_for_contributors_names_only_files_and_items_that_exist() {
    let page = fs::read_to_string(repository("docs/contributing.md")).unwrap();
    let mention =
        regex::Regex::new(r"(?:`(\w+)!?` in )?`((?:src|reference|tests|cases|ci)/[^` ]*)`").unwrap();
    assert!(mention.find_iter(&page).count() > 30);
    for found in mention.captures_iter(&page) {
        let path = repository(&found[2]);
        assert!(path.exists(), "{}", &found[0]);
        if let Some(item) = found.get(1).filter(|_| path.is_file()) {
            let defined = regex::Regex::new(&format!(r"\b(fn|enum|const|macro_rules!) {}\b", item.as_str()));
            assert!(defined.unwrap().is_match(&fs::read_to_string(path).unwrap()), "{}", &found[0]);
        }
    }
}
