//! The few files that every program under test is given, and its fixed environment.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::job::{Feed, Job};
use crate::model::Pin;

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub type Variables = BTreeMap<String, String>;

pub struct Support {
    pub folder: PathBuf,
    tool_environment: Vec<(String, String)>,
}

impl Support {
    pub fn write(folder: PathBuf, tool_environment: Vec<(String, String)>) -> io::Result<Self> {
        // Students call these to tidy a console window, which is no part of a transcript.
        for (name, script) in [
            ("lines/pause", ""),
            ("lines/cls", ""),
            ("lines/clear", ""),
            ("keys/pause", ""),
            ("keys/cls", "printf '\\033[H\\033[2J'\n"),
        ] {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            write!(crate::platform::create_new(&path, true)?, "#!/bin/sh\n{script}")?;
        }
        Ok(Self { folder, tool_environment })
    }

    /// Nothing comes from gradeline's own environment.
    pub fn environment(&self, job: &Job, temporary: &Path) -> Variables {
        let keys = matches!(job.feed, Feed::Typed { keys: true, .. });
        let form = if keys { "keys" } else { "lines" };
        let tools: String = job.command.path.iter().map(|bin| format!("{}:", bin.display())).collect();
        let mut variables = BTreeMap::from([
            ("PATH", format!("{}/{form}:{tools}{SYSTEM_PATH}", self.folder.display())),
            ("HOME", job.folder.display().to_string()),
            ("TMPDIR", temporary.display().to_string()),
            ("TERM", if keys { "xterm" } else { "dumb" }.into()),
            ("USER", "student".into()),
            ("LANG", "C.UTF-8".into()),
            ("TZ", "UTC0".into()),
        ]);
        variables.extend(job.pin.into_iter().flat_map(|pin| pinned(pin, form)));
        let for_tools = self.tool_environment.iter().filter(|_| matches!(job.feed, Feed::Nothing));
        for (name, value) in job.command.environment.iter().chain(for_tools) {
            // A list of folders such as PATH is added to, since the run needs what is in it already.
            let earlier = variables.get(name.as_str()).filter(|_| name.ends_with("PATH"));
            variables.insert(name, earlier.map_or(value.clone(), |earlier| format!("{value}:{earlier}")));
        }
        variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

pub fn pinned(pin: Pin, form: &str) -> [(&'static str, String); 2] {
    let seeders = if pin.seeders { ",seeds" } else { "" };
    [("GRADELINE_SEED", pin.seed.to_string()), ("GRADELINE_PIN", format!("{form}{seeders}"))]
}
