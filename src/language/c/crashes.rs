//! What the C library says as it aborts a program, and what the sanitizers say on a second run.

use std::sync::LazyLock;

use crate::language::crash::{BY_ZERO, NO_STACK, NULL, PAST_END, Report, ReportReader};
use crate::language::{Crashes, Sanitizer};

pub const CRASHES: Crashes = Crashes {
    read: |_, _| None,
    abort,
    sanitizer: Some(Sanitizer {
        environment: &[(
            "ASAN_OPTIONS",
            "verify_asan_link_order=0:detect_leaks=0:handle_abort=1:handle_sigill=1",
        )],
        read: |errors, sources| {
            let undefined = UNDEFINED.read(errors, sources).filter(|crash| crash.place.is_some());
            undefined.or_else(|| ADDRESS.read(errors, sources))
        },
    }),
};

const SYMPTOMS: [(&str, &str); 6] = [
    ("stack smashing", "it wrote past the end of a local array"),
    ("buffer overflow", "it wrote past the end of an array"),
    ("double free", "it freed the same memory twice, or wrote outside it"),
    ("free(): invalid", "it freed memory that malloc did not give it, or wrote outside it"),
    ("malloc(): ", "it wrote outside the memory that malloc gave it"),
    ("Assertion", "an assertion failed"),
];

fn abort(errors: &str) -> Option<String> {
    let thrown =
        errors.split_once("after throwing an instance of '").and_then(|(_, rest)| rest.split_once('\''));
    let symptom = SYMPTOMS.iter().find(|(symptom, _)| errors.contains(symptom));
    (thrown.map(|(exception, _)| format!("crashed with an uncaught {exception}")))
        .or(symptom.map(|(_, reason)| format!("aborted: {reason}")))
}

static ADDRESS: LazyLock<ReportReader> = LazyLock::new(|| {
    Report {
        start: r"ERROR: AddressSanitizer: (?<name>(?:attempting )?[\w-]+)",
        frame: r"(?m)^ +#\d+ .*? (/.+?):(\d+)(?::\d+)?$",
        innermost_last: false,
        library: &["/usr/include/"],
        meanings: &[
            (r"stack-overflow", NO_STACK),
            (r"\S*buffer-(?:over|under)flow", PAST_END),
            (r"heap-use-after-free", "used memory after freeing it"),
            (r"stack-use-after-", "used a local variable after its function or block had ended"),
            (r"attempting double-free", "freed the same memory twice"),
            (r"attempting free", "freed memory that it had not allocated"),
            (r"FPE", "made an impossible division, most likely by zero"),
            (r"SEGV(?s:.*)address points to the zero page", NULL),
            (r"SEGV", "used a pointer that leads nowhere"),
            (r"ABRT", "aborted, by a failed assertion or an uncaught exception"),
        ],
    }
    .reader()
});

/// Only the findings that would end the program.
static UNDEFINED: LazyLock<ReportReader> = LazyLock::new(|| {
    Report {
        start: r"(?m)^.*: runtime error: (?<name>.*null pointer.*|division by zero|index .* out of bounds|execution reached .*)",
        frame: r"^(.+?):(\d+):\d+: runtime error",
        innermost_last: false,
        library: &["/usr/include/"],
        meanings: &[(r".*null pointer", NULL), (r"division by zero", BY_ZERO), (r"index ", PAST_END)],
    }
    .reader()
});
