//! Finds each language's tools once, past the version managers' shims that would slow every run.

use std::env;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use crate::assignment::Language;
use crate::error::{Error, Result};
use crate::model::{self, Transcript};
use crate::run::Runner;

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The compiler or interpreter.
    pub program: PathBuf,
    /// What it needs to read, if it is installed outside the system's folders.
    pub readable: Vec<PathBuf>,
    /// Changes when the toolchain does.
    pub identity: String,
}

impl Toolchain {
    pub fn bin(&self) -> &Path {
        self.program.parent().unwrap_or(&self.program)
    }

    /// Another program of the same installation.
    pub fn sibling(&self, name: &str) -> Self {
        Self { program: self.bin().join(name), ..self.clone() }
    }

    pub fn command(&self, args: impl IntoIterator<Item = String>) -> model::Command {
        model::Command {
            program: self.program.clone(),
            args: [self.program.to_string_lossy().into_owned()].into_iter().chain(args).collect(),
            path: vec![self.bin().to_owned()],
            readable: self.readable.clone(),
            ..model::Command::default()
        }
    }
}

pub struct Toolchains<'a> {
    runner: &'a Runner,
    found: [OnceLock<Option<Toolchain>>; Language::ALL.len()],
}

impl<'a> Toolchains<'a> {
    pub fn new(runner: &'a Runner) -> Self {
        Self { runner, found: Default::default() }
    }

    pub fn get(&self, language: Language) -> Result<&Toolchain> {
        self.found[language as usize].get_or_init(|| self.discover(language)).as_ref().ok_or_else(|| {
            let (title, package) = (language.title(), package(language));
            Error::internal(format_args!(
                "{title} is not installed; on Debian or Ubuntu, `apt install {package}`"
            ))
        })
    }

    /// Any program on the instructor's PATH, or at an absolute path.
    pub fn find(&self, name: &str) -> Result<Toolchain> {
        let tool = match name {
            "python" | "python3" => Some(self.get(Language::Python)?.clone()),
            "java" | "javac" | "jar" => Some(self.get(Language::Java)?.sibling(name)),
            "rustc" | "cargo" | "rustfmt" => Some(self.get(Language::Rust)?.sibling(name)),
            _ => on_path(name).and_then(|program| self.describe(program, Vec::new())),
        };
        let missing = || Error::internal(format_args!("`{name}` is not installed, or not on PATH"));
        tool.filter(|tool| tool.program.exists()).ok_or_else(missing)
    }

    fn discover(&self, language: Language) -> Option<Toolchain> {
        let compiler =
            |names: [&str; 3]| self.describe(names.into_iter().find_map(compiler_on_path)?, Vec::new());
        match language {
            Language::C => compiler(["gcc", "cc", "clang"]),
            Language::Cpp => compiler(["g++", "c++", "clang++"]),
            Language::Java => {
                let mut javac = on_path("javac")?.canonicalize().ok()?;
                if !javac.parent()?.with_file_name("release").exists() {
                    let settings = ask(&javac, &["-J-XshowSettings:properties", "-version"])?;
                    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
                    javac = Path::new(home).join("bin/javac");
                }
                self.describe(javac, Vec::new())
            }
            Language::Python => {
                let script = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";
                let answer = ask(&on_path("python3")?, &["-I", "-c", script])?;
                let mut paths = answer.lines().map(PathBuf::from);
                self.describe(paths.next()?, paths.take(2).collect())
            }
            Language::Rust => {
                let sysroot = ask(&on_path("rustc")?, &["--print", "sysroot"])?;
                self.describe(Path::new(sysroot.lines().next()?).join("bin/rustc"), Vec::new())
            }
        }
    }

    fn describe(&self, program: PathBuf, mut prefixes: Vec<PathBuf>) -> Option<Toolchain> {
        let real = program.canonicalize().ok()?;
        let file = fs::metadata(&real).ok()?;
        for path in [&program, &real] {
            prefixes.extend(
                path.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent).map(PathBuf::from),
            );
        }
        prefixes.retain(|prefix| !["/", "/usr", "/usr/local"].map(Path::new).contains(&prefix.as_path()));
        // A prefix may be a project or a home folder, so only the parts that an installation has are read.
        let parts = |prefix: &PathBuf| {
            let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
            entries
                .filter(|entry| is_installed_part(&entry.file_name().to_string_lossy()))
                .map(|entry| entry.path())
        };
        let mut roots: Vec<PathBuf> = prefixes.iter().flat_map(parts).collect();
        roots.push(real.clone());
        let identity = format!("{} {} {} {}", program.display(), real.display(), file.len(), file.mtime());
        Some(Toolchain { program, readable: self.runner.without_secrets(roots), identity })
    }
}

/// Fails if the assignment's own shell command named a program that the shell could not find.
pub fn require_tools(command: &model::Command, run: &Transcript) -> Result<()> {
    static NOT_FOUND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\S*sh: (?:line )?\d+: (?:exec: )?([\w.+-]+): (?:command )?not found$")
            .expect("the pattern is valid")
    });
    let [shell, option, script, ..] = &command.args[..] else { return Ok(()) };
    // A student's own shell takes `-c` too, and may be asked for a command that does not exist.
    let is_installed_shell = command.program.is_absolute() && shell.ends_with("sh");
    if !is_installed_shell || !option.starts_with('-') || !option.ends_with('c') {
        return Ok(());
    }
    let errors = String::from_utf8_lossy(&run.errors()).into_owned();
    let is_named = |name: &&str| {
        script.split(|c: char| c.is_whitespace() || ";&|()`".contains(c)).any(|word| word == *name)
    };
    let missing = NOT_FOUND.captures_iter(&errors).map(|line| line.extract::<1>().1[0]).find(is_named);
    missing.map_or(Ok(()), |name| {
        Err(Error::internal(format_args!(
            "the assignment's command needs `{name}`, which is not among the system's programs"
        )))
    })
}

fn is_installed_part(name: &str) -> bool {
    ["bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg"].contains(&name)
        || name.starts_with(std::env::consts::ARCH) && name.contains("-linux-")
}

fn package(language: Language) -> &'static str {
    match language {
        Language::C => "gcc libc6-dev",
        Language::Cpp => "g++",
        Language::Java => "default-jdk-headless",
        Language::Python => "python3",
        Language::Rust => "rustc",
    }
}

fn candidates(name: &str) -> impl Iterator<Item = PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let programs: Vec<PathBuf> = env::split_paths(&path).map(|folder| folder.join(name)).collect();
    programs.into_iter().filter(|program| {
        program.is_absolute()
            && fs::metadata(program)
                .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    })
}

fn on_path(name: &str) -> Option<PathBuf> {
    candidates(name).next()
}

/// ccache poses as the compiler, and could not reach its cache from the sandbox.
fn compiler_on_path(name: &str) -> Option<PathBuf> {
    candidates(name).find(|program| program.canonicalize().is_ok_and(|real| !real.ends_with("ccache")))
}

/// From the root folder: a version manager obeys files in the current one, which may be a student's.
fn ask(program: &Path, args: &[&str]) -> Option<String> {
    let answer = Command::new(program).args(args).current_dir("/").stdin(Stdio::null()).output().ok()?;
    answer
        .status
        .success()
        .then(|| String::from_utf8_lossy(&[answer.stdout, answer.stderr].concat()).into_owned())
}
