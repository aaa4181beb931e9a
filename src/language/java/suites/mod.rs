//! JUnit 4 and 5.

mod jars;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use self::jars::{JUPITER, Jars, VINTAGE};
use super::{jvm, resources, scan};
use crate::error::Error;
use crate::files::base_name;
use crate::language::source::{bare_code, pattern, text};
use crate::language::workspace::strings;
use crate::language::{
    BuildError, Framework, Harness, Language, Subject, Testing, Toolchain, Workspace, sources, stem,
};
use crate::model::DataFile;
use crate::platform::LIST_SEPARATOR;

const ON_CLASS_PATH: &str = "download junit-platform-console-standalone.jar, and name it in CLASSPATH";
const BY_HAND: crate::language::Installers =
    crate::language::Installers { windows: ON_CLASS_PATH, macos: ON_CLASS_PATH };

pub const TESTING: Testing = Testing {
    frameworks: &[
        Framework {
            name: "junit5",
            title: "JUnit 5",
            package: "junit5",
            installers: BY_HAND,
            also_runs: &["junit4"],
            recognises: |file| code_of(file).is_some_and(|code| code.contains(JUPITER) && has_tests(&code)),
            extract: |_| None,
            locate: |_, given| FIVE.jars(given).map(|jars| jars.identity),
            prepare: |subject, workspace| FIVE.prepare(subject, workspace),
        },
        Framework {
            name: "junit4",
            title: "JUnit 4",
            package: "junit4",
            installers: BY_HAND,
            also_runs: &[],
            recognises: |file| code_of(file).is_some_and(|code| has_tests(&code)),
            extract: |_| None,
            locate: |_, given| FOUR.jars(given).map(|jars| jars.identity),
            prepare: |subject, workspace| FOUR.prepare(subject, workspace),
        },
    ],
    companions: &[],
    reserved: &["junit-platform.properties", "org.junit.jupiter.api.extension.Extension", ".mavenrc"],
    build_files: &[
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "settings.gradle",
        "settings.gradle.kts",
        "gradle.properties",
        "buildSrc",
        "build.xml",
    ],
    skip_mark: Some(
        r#"@(?:org\.junit\.(?:jupiter\.api\.)?)?(?:Disabled|Ignore)\b(?:\s*\((?:"(?:[^"\\]|\\.)*"|[^()"])*\))?"#,
    ),
};

struct Edition {
    /// The harness's class, and its source.
    main: (&'static str, &'static str),
    /// An entry of the jar that the harness needs most.
    class: &'static str,
    is_platform: bool,
}

const FOUR: Edition = Edition {
    main: ("JUnit4", include_str!("JUnit4.java")),
    class: "org/junit/runner/Request.class",
    is_platform: false,
};
const FIVE: Edition = Edition {
    main: ("JUnit5", include_str!("JUnit5.java")),
    class: "org/junit/platform/launcher/Launcher.class",
    is_platform: true,
};

/// A student's class in one of these would take the place of a part of the framework.
const RESERVED_PACKAGES: [&str; 6] =
    ["org/junit/", "junit/", "org/hamcrest/", "org/assertj/", "org/opentest4j/", "gradeline/"];
/// A class in the tests' own package wins over one that they import with `*`.
const RESERVED_CLASSES: [&str; 6] =
    ["Test", "Assert", "Assertions", "Assume", "Assumptions", "MatcherAssert"];

fn code_of(file: &DataFile) -> Option<String> {
    (Language::of_file(&file.name) == Some(Language::Java)).then(|| bare_code(&text(file)))
}

/// A class may inherit all its tests.
fn has_tests(code: &str) -> bool {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"@[\w.]*(?:Test|TestFactory|TestTemplate|RunWith)\b|\bclass\s+\w+\s+extends\s+[\w.]*Test")
    });
    SIGN.is_match(code)
}

impl Edition {
    fn jars(&self, given: &[DataFile]) -> Option<Jars> {
        let codes = Vec::from_iter(given.iter().filter_map(code_of));
        let needed = |word: &str| match word {
            "junit" => true,
            JUPITER => self.is_platform,
            VINTAGE => {
                self.is_platform && codes.iter().any(|code| has_tests(code) && !code.contains(JUPITER))
            }
            word => codes.iter().any(|code| code.contains(word)),
        };
        jars::find(self.class, given, &needed)
    }

    fn prepare(&self, subject: &Subject, workspace: &mut dyn Workspace) -> Result<Harness, BuildError> {
        let jars = self.jars(subject.given).ok_or_else(|| Error::internal("JUnit is no longer installed"))?;
        let codes = Vec::from_iter(subject.given.iter().filter_map(code_of));
        if let Some(library) = jars.lack(&|word| codes.iter().any(|code| code.contains(word))) {
            let advice = "put its jar in the suite's `files`, or on CLASSPATH";
            return Err(Error::internal(format_args!(
                "the tests need {library}, which is not installed; {advice}"
            ))
            .into());
        }
        let harness = self.harness(subject.toolchain, &jars, workspace)?;
        let mut files = Vec::from_iter(subject.own.iter().filter(|file| !stands_in(file, subject)).cloned());
        files.extend_from_slice(subject.given);
        let given = jars.given.iter().map(|file| PathBuf::from(&file.name));
        let libraries = [harness.clone()].into_iter().chain(given).chain(jars.installed.iter().cloned());
        let class_path =
            format!("{}{LIST_SEPARATOR}{}", joined(libraries), jvm::class_path(Path::new("."), &files));

        workspace.write(&files)?;
        let readable = [&[harness][..], &jars.installed].concat();
        compile(subject, &files, &class_path, &readable, workspace)?;
        workspace.write(&resources::beside_classes(&workspace.read()?))?;
        // As Maven and Gradle do, for `@CsvFileSource` and the like.
        let at_root = |file: &DataFile| {
            Some(DataFile { name: file.name.split_once("resources/")?.1.into(), ..file.clone() })
        };
        workspace.write(&Vec::from_iter(subject.given.iter().filter_map(at_root)))?;

        let mut args =
            Vec::from_iter(subject.flags.iter().filter(|flag| *flag == "--enable-preview").cloned());
        // Maven and Gradle switch `assert` on.
        args.extend(["-ea".into(), "-cp".into(), class_path, format!("gradeline.{}", self.main.0)]);
        Ok(Harness { args, readable })
    }

    /// The folder of the harness's classes, which are compiled once for all students.
    fn harness(&self, jdk: &Toolchain, jars: &Jars, workspace: &dyn Workspace) -> Result<PathBuf, Error> {
        let units = [
            self.main,
            ("Report", include_str!("Report.java")),
            ("Uncompiled", include_str!("Uncompiled.java")),
            ("Compile", include_str!("Compile.java")),
        ];
        let units = units.map(|(name, source)| DataFile::text(format!("{name}.java"), source));
        let make = |folder: &dyn Workspace| {
            folder.write(&[&units[..], &jars.given].concat())?;
            let service = "META-INF/services/org.junit.jupiter.api.extension.Extension";
            folder.write(&[DataFile::text(service, "gradeline.JUnit5\n")])?;
            let class_path =
                joined(jars.given.iter().map(|file| PathBuf::from(&file.name)).chain(jars.installed.clone()));
            let mut args = Vec::from_iter(jvm::QUICK_START.iter().map(|option| format!("-J{option}")));
            // Joining strings in the newer way takes a twentieth of a second to set up.
            args.extend(strings(&["-proc:none", "-XDstringConcat=inline", "-d", ".", "-cp", &class_path]));
            let mut javac = jdk.command(args.into_iter().chain(units.iter().map(|file| file.name.clone())));
            javac.readable.extend_from_slice(&jars.installed);
            folder.run(&javac).map(drop)
        };
        let name = format!("{} {} {}", self.main.0, jdk.identity, jars.identity);
        workspace.shared().cached(&name, &make).ok_or_else(|| {
            let place = jars.identity.lines().next().unwrap_or_default();
            Error::internal(format_args!(
                "the tests cannot be run with {place}; that takes JDK 11, and JUnit 4.12 or 5.8, or later"
            ))
        })
    }
}

fn joined(paths: impl Iterator<Item = PathBuf>) -> String {
    Vec::from_iter(paths.map(|path| path.display().to_string())).join(LIST_SEPARATOR)
}

/// Whether a student's file is a test, a framework, or would be taken for a class of the instructor's.
fn stands_in(file: &DataFile, subject: &Subject) -> bool {
    let Some(code) = code_of(file) else {
        return file.name.ends_with(".jar") && jars::holds(&file.bytes, "org/junit/")
            || file.name.contains("META-INF/services/org.junit");
    };
    let package = scan::package(file);
    let has_its_name =
        |given: &DataFile| base_name(&given.name) == base_name(&file.name) && scan::package(given) == package;
    let hides_framework = scan::types(&code).iter().any(|(name, _)| {
        let is_meant = |test: &DataFile| text(test).contains(&format!("new {name}("));
        RESERVED_CLASSES.contains(&&**name) && !subject.test_files().any(is_meant)
    });
    hides_framework
        || stem(&file.name) == "module-info"
        || RESERVED_PACKAGES.iter().any(|reserved| package.starts_with(reserved))
        || sources(subject.given, Language::Java).any(has_its_name)
}

fn compile(
    subject: &Subject,
    files: &[DataFile],
    class_path: &str,
    readable: &[PathBuf],
    workspace: &dyn Workspace,
) -> Result<(), BuildError> {
    let mut args = strings(&["-proc:none", "-d", ".", "-sourcepath", "/dev/null/none", "-cp", class_path]);
    // A warning in the instructor's tests is not the student's to mend.
    args.extend(subject.flags.iter().filter(|flag| *flag != "-Werror").cloned());
    // Of two classes with one name, the later is the error.
    let units = Vec::from_iter(sources(files, Language::Java).cloned());
    for file in units.iter().rev() {
        let is_given = subject.given.iter().any(|given| given.name == file.name);
        let role = if subject.tests.contains(&file.name) {
            "test"
        } else if is_given {
            "given"
        } else {
            "own"
        };
        args.push(format!("{role}:{}", file.name));
    }
    let java = |args: &[String]| {
        let mut options = strings(&[
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xms32m",
            "-Xmx384m",
        ]);
        options.extend(strings(jvm::PLAIN_LOCALE));
        options.extend(["-cp".into(), readable[0].display().to_string(), "gradeline.Compile".into()]);
        let mut command =
            subject.toolchain.sibling("java").command(options.into_iter().chain(args.iter().cloned()));
        command.readable.extend_from_slice(readable);
        command
    };
    // A jar may hold a plug-in that javac would run, so the resident is given only sources.
    let has_bytecode = files.iter().any(|file| Language::of_bytecode(&file.name).is_some());
    if has_bytecode || !workspace.run_resident(&java(&[]), &units, &args)? {
        workspace.run(&java(&args))?;
    }
    Ok(())
}
