//! C that works on Windows and not here.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::language::profile::{Habit, Mended};
use crate::language::source::{COMMENT_OR_LITERAL, pattern};

/// Standard C leaves it undefined. Microsoft's library, which Dev-C++ uses, drops what has not been read.
pub const FLUSHING_INPUT: Habit = Habit {
    as_intended: flush_as_windows_does,
    explanation: "fflush(stdin) drops unread input on Windows but does nothing here, so the program read what was \
        left of an earlier line; skip that yourself, as scanf(\" %c\", &letter) does with its space",
};

/// Both glibc and musl have this function. Its header could upset a `#define` that must come before any.
const PURGE: &str = "struct _IO_FILE;\n#ifdef __cplusplus\nextern \"C\"\n#endif\nvoid __fpurge(struct _IO_FILE *);\n#line 1\n";

fn flush_as_windows_does(source: &str) -> Option<Mended> {
    static FLUSH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r"{COMMENT_OR_LITERAL}|(?<flush>\b(?:std::)?fflush\s*\(\s*stdin\s*\))"))
    });
    let (mut lines, mut line, mut counted) = (Vec::new(), 1, 0);
    let changed = FLUSH.replace_all(source, |found: &Captures| {
        let Some(flush) = found.name("flush") else { return found[0].to_owned() };
        line += source[counted..flush.start()].matches('\n').count() as u32;
        counted = flush.start();
        lines.push(line);
        "__fpurge(stdin)".to_owned()
    });
    (!lines.is_empty()).then(|| (format!("{PURGE}{changed}"), lines))
}
