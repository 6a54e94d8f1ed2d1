//! The progress bar. It is drawn on standard error, and only on a terminal.

use parking_lot::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};

static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// A bar of `steps` steps, which clears itself when it is dropped.
pub fn bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:32.cyan/dim} {percent:>3}%  {elapsed}");
    let style = style.expect("the template is valid").progress_chars("━╸─");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(doing);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    *SHOWN.lock() = Some(bar.downgrade());
    bar.with_finish(ProgressFinish::AndClear)
}

/// Takes the bar off the screen, for a process that is about to exit.
pub fn clear() {
    let shown = SHOWN.lock().take();
    if let Some(bar) = shown.and_then(|bar| bar.upgrade()) {
        bar.finish_and_clear();
    }
}
