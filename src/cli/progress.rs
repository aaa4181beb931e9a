//! The progress bar.

use indicatif::{ProgressBar, ProgressStyle};

/// Drawn on stderr, and only if that is a terminal that the log is not using.
pub fn progress_bar(steps: usize, doing: &'static str) -> ProgressBar {
    if tracing::enabled!(tracing::Level::DEBUG) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .expect("the template is valid");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(doing);
    bar.tick();
    bar
}
