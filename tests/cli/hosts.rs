//! Running gradeline as another user, or as on a machine that lacks something.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{GRADELINE, Project, repository};

pub const NOBODY: u32 = 65534;

/// Compiles one of `tests/cli/programs` into the project.
pub fn compile(project: &Project, program: &str) {
    let source = repository(&format!("tests/cli/programs/{program}.c"));
    assert!(project.process("gcc").arg("-w").arg(source).args(["-o", program]).status().unwrap().success());
}

/// Docker and recent Ubuntu deny them, and a run then has no loopback network.
pub fn has_user_namespaces() -> bool {
    Command::new("unshare")
        .args(["--map-root-user", "--net", "true"])
        .output()
        .is_ok_and(|run| run.status.success())
}

/// `programs/host.c` lists the features.
pub fn lacking(project: &Project, feature: &str) -> Command {
    if !project.path("host").exists() {
        compile(project, "host");
    }
    if feature.contains("version-1") {
        let mut compiler = project.process("gcc");
        compiler
            .args(["-w", "-shared", "-fPIC", "-o", "landlock.so"])
            .arg(repository("tests/cli/programs/landlock.c"));
        assert!(compiler.status().unwrap().success());
    }
    let mut command = project.process("./host");
    command.args([feature, GRADELINE]);
    command
}

/// Where the tests run as root, the whole project is given to another user.
pub fn as_ordinary_user(project: &Project) -> Command {
    if !rustix::process::geteuid().is_root() {
        return project.process(GRADELINE);
    }
    assert!(project.process("cp").args([GRADELINE, "copy"]).status().unwrap().success());
    let mut chown = project.process("chown");
    assert!(
        chown
            .args(["-R", &format!("{NOBODY}:{NOBODY}"), "."])
            .arg(project.cache())
            .status()
            .unwrap()
            .success()
    );
    let mut command = project.process(project.path("copy").to_str().unwrap());
    command.uid(NOBODY).gid(NOBODY);
    command
}

/// The living processes that have `marker` among their arguments.
pub fn marked(marker: &str) -> Vec<i32> {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let has_marker = |process: &fs::DirEntry| {
        let line = fs::read(process.path().join("cmdline")).unwrap_or_default();
        line.split(|&byte| byte == 0).any(|arg| arg == marker.as_bytes())
    };
    processes.filter(has_marker).filter_map(|process| process.file_name().to_str()?.parse().ok()).collect()
}

/// Waits for something that is bound to happen, however busy the machine.
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("still waiting until {what}");
}
