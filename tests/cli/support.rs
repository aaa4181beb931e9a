//! A scratch folder to write files in and run gradeline from.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const GRADELINE: &str = env!("CARGO_BIN_EXE_gradeline");

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

thread_local! {
    /// Whether this test's projects use the portable runner.
    pub static IS_PORTABLE: Cell<bool> = Cell::new(std::env::var("GRADELINE_RUNNER").is_ok_and(|name| name == "portable"));
}

pub struct Project {
    is_portable: bool,
    folder: TempDir,
    /// None if it shares one.
    cache: Option<TempDir>,
}

impl Project {
    pub fn new() -> Self {
        Self {
            is_portable: IS_PORTABLE.get(),
            folder: TempDir::new().unwrap(),
            cache: Some(TempDir::new().unwrap()),
        }
    }

    /// Spares compiling a driver or Go's library again, or running a game's reference, in a test that is not about the cache.
    pub fn sharing_cache(self) -> Self {
        Self { cache: None, ..self }
    }

    /// A project whose assignment is the folder `lab`.
    pub fn with_assignment(yaml: &str) -> Self {
        let project = Self::new();
        project.write("lab/assignment.yaml", yaml);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn cache(&self) -> &Path {
        static SHARED: LazyLock<PathBuf> = LazyLock::new(|| {
            let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
            // What the tests ran last time must be run again.
            let _ = fs::remove_dir_all(&folder);
            folder
        });
        self.cache.as_ref().map_or_else(|| SHARED.as_path(), TempDir::path)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Any program, started in this folder with this project's cache.
    pub fn process(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(self.folder.path()).env("XDG_CACHE_HOME", self.cache());
        command.env("NO_COLOR", "1").env_remove("GITHUB_STEP_SUMMARY");
        command.envs(self.is_portable.then_some(("GRADELINE_RUNNER", "portable")));
        command
    }

    pub fn gradeline(&self, args: &[&str]) -> Command {
        let mut command = self.process(GRADELINE);
        command.args(args);
        if self.is_portable && args.first() == Some(&"grade") {
            command.args(["--sandbox", "off"]);
        }
        command.into()
    }

    /// The one submission's result from `check ARGS --format json`.
    pub fn check(&self, args: &[&str]) -> Value {
        check_with(self.process(GRADELINE), args)
    }

    /// The submissions' results from `grade lab class --out out ARGS`, which must succeed.
    pub fn grade(&self, args: &[&str]) -> Vec<Value> {
        self.gradeline(&["grade", "lab", "class", "--out", "out"]).args(args).assert().success();
        self.json("out/results.json")["submissions"].as_array().unwrap().clone()
    }
}

/// As [`Project::check`], with gradeline started in some other way.
pub fn check_with(mut gradeline: std::process::Command, args: &[&str]) -> Value {
    let output = gradeline.args(["check", "--format", "json"]).args(args).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    let results: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("check printed no JSON ({}): {stderr}", output.status));
    results["submissions"][0].clone()
}

#[track_caller]
pub fn assert_all_pass(submission: &Value) {
    assert!(verdicts(submission).iter().all(|&verdict| verdict == "pass"), "{submission:#}");
}

/// The verdict and the explanation of one case.
pub fn outcome(submission: &Value, case: usize) -> (&str, &str) {
    let case = &submission["cases"][case];
    (case["verdict"].as_str().unwrap(), case["explanation"].as_str().unwrap_or_default())
}

/// The verdict of each case of one submission's result.
pub fn verdicts(submission: &Value) -> Vec<&str> {
    let cases = submission["cases"].as_array().unwrap();
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}
