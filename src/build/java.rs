//! The profile for Java.

use std::path::Path;

use super::artifact::{read_files, write_files};
use super::builder::{Halt, Site, argument, strings};
use super::class_file::{self, Class};
use super::entry::{Candidate, sources};
use super::toolchain::Toolchain;
use super::{Entry, resources};
use crate::assignment::Language;
use crate::model::{Budget, DataFile};

/// A course's programs end long before most compiling, or a second collector thread, pays off.
const QUICK_START: [&str; 5] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:CompileThresholdScaling=10",
    // In JDK 17, only this collector can start from the objects that the JDK has ready-made.
    "-XX:+UseG1GC",
    "-XX:ParallelGCThreads=1",
    "-XX:-UsePerfData",
];
/// What the JVM itself needs besides the heap.
const JVM_OVERHEAD: u64 = 96 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub fn build(site: &mut Site) -> Result<Entry, Halt> {
    let files = site.order.files;
    // Eclipse writes a module-info.java that nobody asked for.
    let units: Vec<&DataFile> =
        sources(files, Language::Java).filter(|file| !file.name.ends_with("module-info.java")).collect();
    // Windows editors add a mark or use a code page, and javac refuses both.
    let unmarked: Vec<DataFile> = (units.iter())
        .filter_map(|&file| {
            Some(DataFile { bytes: file.bytes.strip_prefix(BYTE_ORDER_MARK)?.into(), ..file.clone() })
        })
        .collect();
    write_files(&site.folder, &unmarked)?;
    let encoding =
        if units.iter().all(|file| str::from_utf8(&file.bytes).is_ok()) { "UTF-8" } else { "ISO-8859-1" };

    let mut args = Vec::from_iter(tool_options());
    args.extend(strings([
        "-proc:none",
        "-encoding",
        encoding,
        "-d",
        ".",
        "-sourcepath",
        "/dev/null/none",
        "-cp",
    ]));
    args.push(class_path(Path::new("."), files));
    // Otherwise the first `+` on strings has the JVM generate classes, in every run.
    args.push("-XDstringConcat=inline".into());
    args.extend_from_slice(site.flags(Language::Java));
    args.extend(units.iter().map(|file| argument(&file.name)));
    let plain = site.builder.toolchains.get(Language::Java)?.command(args);
    site.run_either(site.builder.shortcuts.javac.command(site, &plain), &plain)?;
    let built = read_files(&site.folder)?;
    write_files(&site.folder, &resources::beside_classes(&built))?;
    main_class(site, &built)
}

/// For the JVM that javac itself runs in.
pub fn tool_options() -> impl Iterator<Item = String> {
    QUICK_START.into_iter().map(|option| format!("-J{option}"))
}

pub fn main_class(site: &mut Site, files: &[DataFile]) -> Result<Entry, Halt> {
    let classes = class_file::parse_all(files);
    let mains: Vec<(&Class, String)> = classes
        .iter()
        .filter(|class| class.has_main)
        .map(|class| (class, format!("{}.java", class.name)))
        .collect();
    let is_used = |main: &Class| {
        classes
            .iter()
            .any(|other| other.name.split('$').next() != Some(&main.name) && other.texts.contains(&main.name))
    };
    let chosen = site.choose(mains.iter().map(|(main, file)| Candidate {
        file,
        is_root: !is_used(main),
        acts: true,
        size: main.texts.len(),
    }));
    let chosen =
        chosen.ok_or(Halt::NoEntry("no class has `public static void main(String[] args)`".into()))?;
    let class = chosen.trim_end_matches(".java").replace('/', ".");
    Ok(Entry::Java { class, starts_threads: classes.iter().any(may_start_threads) })
}

fn may_start_threads(class: &Class) -> bool {
    let has = |wanted: &str| class.texts.iter().any(|text| text == wanted);
    let concurrent =
        ["Runnable", "Executor", "Future", "ForkJoin", "java/util/Timer", "javax/swing", "parallel"];
    has("java/lang/Thread") && (has("start") || has("run"))
        || class.texts.iter().any(|text| concurrent.iter().any(|word| text.contains(word)))
}

/// Every folder that is the root of a package tree, and every jar.
pub fn class_path(folder: &Path, files: &[DataFile]) -> String {
    let mut parts = vec![""];
    for file in files {
        let root = match file.name.strip_suffix(".class") {
            Some(path) => class_file::parse(&file.bytes).and_then(|class| path.strip_suffix(&class.name)),
            None => file.name.ends_with(".jar").then_some(file.name.as_str()),
        };
        parts.extend(root.filter(|root| !parts.contains(root)));
    }
    parts.iter().map(|part| folder.join(part).to_string_lossy().into_owned()).collect::<Vec<_>>().join(":")
}

/// Left alone, the JVM sizes its heap by the machine, and garbage alone would pass the memory limit.
pub fn runtime_options(budget: &Budget) -> Vec<String> {
    let heap = budget.memory.saturating_sub(JVM_OVERHEAD).max(budget.memory / 2).max(8 << 20) >> 20;
    let mut options = strings(QUICK_START);
    options.extend([format!("-Xmx{heap}m"), format!("-Xms{}m", heap.min(32)), "-Djava.io.tmpdir=.".into()]);
    // As C has. In the usual 1 MiB, how deep a program can go depends on how soon the JVM compiles it.
    options.push("-Xss8m".into());
    options
}

/// Tells `shim.c` to skip `Thread.sleep`, and how many nanoseconds this JVM counts it in.
pub fn skip_sleeps(jdk: &Toolchain) -> (String, String) {
    let release = std::fs::read_to_string(jdk.bin().with_file_name("release")).unwrap_or_default();
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
    let major: Option<u32> = version.and_then(|version| version.split(['.', '"', '-']).next()?.parse().ok());
    ("GRADELINE_JAVA_SLEEP".into(), if major >= Some(21) { "1" } else { "1000000" }.into())
}
