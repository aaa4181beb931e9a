//! The few files that every program under test is given, and its fixed environment.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use super::job::{Feed, Job};
use crate::model::Pin;

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub type Variables = BTreeMap<String, String>;

pub struct Support {
    pub folder: PathBuf,
}

impl Support {
    pub fn write(folder: PathBuf) -> io::Result<Self> {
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
        Ok(Self { folder })
    }

    /// Nothing comes from gradeline's own environment.
    pub fn environment(&self, job: &Job) -> Variables {
        let keys = matches!(job.feed, Feed::Typed { keys: true, .. });
        let form = if keys { "keys" } else { "lines" };
        let folder = job.folder.display().to_string();
        let tools: String = job.command.path.iter().map(|bin| format!("{}:", bin.display())).collect();
        let mut variables = BTreeMap::from([
            ("PATH", format!("{}/{form}:{tools}{SYSTEM_PATH}", self.folder.display())),
            ("HOME", folder.clone()),
            ("TMPDIR", folder),
            ("TERM", if keys { "xterm" } else { "dumb" }.into()),
            ("USER", "student".into()),
            ("LANG", "C.UTF-8".into()),
            ("TZ", "UTC0".into()),
        ]);
        variables.extend(job.pin.into_iter().flat_map(|pin| pinned(pin, form)));
        variables.extend(job.command.environment.iter().map(|(name, value)| (name.as_str(), value.clone())));
        variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

pub fn pinned(pin: Pin, form: &str) -> [(&'static str, String); 2] {
    let seeders = if pin.seeders { ",seeds" } else { "" };
    [("GRADELINE_SEED", pin.seed.to_string()), ("GRADELINE_PIN", format!("{form}{seeders}"))]
}
