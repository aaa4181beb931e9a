//! Saves javac's own classes as the JVM holds them in memory, so that it need not load them for each build.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::assignment::Language;
use crate::build::builder::Site;
use crate::build::java::tool_options;
use crate::model::{Command, DataFile};
use crate::run::Folder;

/// Making it costs about what it saves on this many.
const BUILDS_BEFORE_MAKING: usize = 5;
const ARCHIVE: &str = "javac.jsa";
/// Ours, so that no submission has a say in what the others' builds load.
const TYPICAL_PROGRAM: &str = r#"import java.util.*;
class Typical {
    enum Kind { ONE }
    public static void main(String[] args) {
        List<String> words = new ArrayList<>(Arrays.asList(args));
        words.sort((one, other) -> one.length() - other.length());
        try (Scanner in = new Scanner(System.in)) {
            for (String word : words) switch (word) { case "": System.out.println(word + in.nextInt()); }
        }
    }
}"#;

#[derive(Default)]
pub struct ClassArchive {
    builds: AtomicUsize,
    made: OnceLock<Option<Folder>>,
}

impl ClassArchive {
    /// None until the archive is ready, and before JDK 13. Nobody waits for another's to be made.
    pub fn command(&self, site: &Site, javac: &Command) -> Option<Command> {
        if self.builds.fetch_add(1, Ordering::Relaxed) == BUILDS_BEFORE_MAKING {
            self.made.get_or_init(|| make(site));
        }
        let folder = self.made.get()?.as_deref()?;
        let mut quick = javac.clone();
        quick.args.push(format!("-J-XX:SharedArchiveFile={}", folder.join(ARCHIVE).display()));
        quick.readable.push(folder.to_owned());
        Some(quick)
    }
}

fn make(site: &Site) -> Option<Folder> {
    let program = DataFile::text("Typical.java", TYPICAL_PROGRAM);
    let args = tool_options().chain([format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}"), program.name.clone()]);
    site.compile_own(Language::Java, program, args).filter(|folder| folder.join(ARCHIVE).exists())
}
