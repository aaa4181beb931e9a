//! What programs use that works under Linux's runner and not under the portable one on this system, or the reverse.
//!
//! Each is a pattern for a source's text, whose first group that matches is the thing's name. A language's `CLOCKS`
//! are those that its hook cannot move when it skips a sleep.

type Patterns = &'static [&'static str];

pub struct Unportable {
    /// A program that fails here may pass on Linux.
    pub lacking_here: Patterns,
    /// A program that passes here may fail on Linux, unless it has [`Unportable::TEST_OF_SYSTEM`].
    pub lacking_on_linux: Patterns,
}

impl Unportable {
    pub const TEST_OF_SYSTEM: &str =
        r"os\.name|\bplatform\b|ImportError|ModuleNotFoundError|_WIN32|_WIN64|__MINGW|cfg!?\(.*windows|GOOS";

    const fn by_system(on_windows: Self, on_unix: Patterns) -> Self {
        if cfg!(windows) { on_windows } else { Self { lacking_here: on_unix, lacking_on_linux: &[] } }
    }
}

/// Quoted, in any language. The hooks of Python and Node see to `/dev/stdin`.
const UNIX_NAMES: &str = r#"["'](/(?:tmp|dev/(?:u?random|null|tty)|proc|etc|bin|usr)\b|stty\b)"#;
const LINUX_NAMES: &str = r#"["'](/proc)\b"#;
/// Any command but those that tidy the window, such as `cls`, `color` and `pause`.
const SHELL: &str = r#"\b(system)\s*\(\s*f?["'](?:[^cpCP"']|c[^lo]|p[^a])"#;
const WINDOWS_NAMES: &str = r#"["'](cmd(?:\.exe)?["' ]|[A-Z]:(?:\\\\|/)\w+|\.\.?\\\\\w+)"#;

const C_CLOCKS: &str = r"\b(st_mtime?|timerfd_create|timer_create)\b|\b(times)\s*\(\s*&";
const WIDE_STREAMS: &str = r"\b(wcin|wcout|wscanf|wprintf|getwchar|putwchar|fgetws)\b";
/// What keeps a program from building is found by the build.
pub const C: Unportable = Unportable::by_system(
    Unportable {
        lacking_here: &[
            C_CLOCKS,
            WIDE_STREAMS,
            UNIX_NAMES,
            SHELL,
            r#""(/dev/stdin)"|\b(popen|exec[lv]p?|unlink)\s*\(|\b(remove)\s*\(\s*""#,
        ],
        lacking_on_linux: &[WINDOWS_NAMES],
    },
    &[C_CLOCKS, WIDE_STREAMS, LINUX_NAMES, r"\b(sem_init)\s*\("],
);

const JAVA_CLOCKS: &str = r"\b((?:Instant|\w*Time|LocalDate)\.now|lastModified)\(";
pub const JAVA: Unportable = Unportable::by_system(
    Unportable {
        lacking_here: &[
            JAVA_CLOCKS,
            UNIX_NAMES,
            r"\b(System\.console|renameTo|ProcessBuilder)\(|\.(delete)\(\)",
        ],
        lacking_on_linux: &[WINDOWS_NAMES],
    },
    &[JAVA_CLOCKS, LINUX_NAMES],
);

const PYTHON_CLOCKS: &str = r"\b(st_mtime|getmtime)\b";
pub const PYTHON: Unportable = Unportable::by_system(
    Unportable {
        lacking_here: &[
            PYTHON_CLOCKS,
            UNIX_NAMES,
            SHELL,
            r"(?m)^\s*(?:import|from)\s[\w, ]*?\b(termios|tty|curses|fcntl|pty|resource|pwd|readline|getpass|subprocess)\b",
            r"\b(os\.(?:fork|remove|unlink)|signal\.(?:alarm|setitimer)|select\.poll)\b|strftime\(.*(%-\w)",
        ],
        lacking_on_linux: &[WINDOWS_NAMES, r"\b(msvcrt|winsound|winreg|windll|startfile)\b"],
    },
    &[PYTHON_CLOCKS, LINUX_NAMES],
);

const JAVASCRIPT_CLOCKS: &str = r"\.(mtime(?:Ms)?)\b";
pub const JAVASCRIPT: Unportable = Unportable::by_system(
    Unportable {
        lacking_here: &[
            JAVASCRIPT_CLOCKS,
            r#"["'](/(?:tmp|proc|etc|bin|usr)\b|readline-sync|(?:node:)?child_process)"#,
            r#"\b(createReadStream)\(\s*["']/dev/stdin"#,
        ],
        lacking_on_linux: &[WINDOWS_NAMES],
    },
    &[JAVASCRIPT_CLOCKS, LINUX_NAMES],
);

const RUST_CLOCKS: &str = r"\.(modified)\(\)";
pub const RUST: Unportable = Unportable::by_system(
    Unportable {
        lacking_here: &[RUST_CLOCKS, UNIX_NAMES, r"\b(os::(?:unix|fd)|termios|tcgetattr)\b"],
        lacking_on_linux: &[WINDOWS_NAMES, r"\b(os::windows)\b"],
    },
    &[RUST_CLOCKS, LINUX_NAMES],
);

/// Go's sleeps are real.
pub const GO: Unportable = Unportable::by_system(
    Unportable { lacking_here: &[UNIX_NAMES, r"\b(syscall\.\w+)"], lacking_on_linux: &[WINDOWS_NAMES] },
    &[LINUX_NAMES, r"\b(syscall\.TC[GS]ETS)\b"],
);
