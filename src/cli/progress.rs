//! The progress bar. It is drawn on standard error, and only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use parking_lot::Mutex;

static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// A bar of `steps` steps, which clears itself when it is dropped.
pub fn bar(message: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:32.cyan/dim} {percent:>3}%  {elapsed}");
    let style = style.expect("the template is valid").progress_chars("━╸─");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(message);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    *SHOWN.lock() = Some(bar.downgrade());
    bar.with_finish(ProgressFinish::AndClear)
}

/// Clears the bar before the process exits.
pub fn clear() {
    let shown = SHOWN.lock().take();
    if let Some(bar) = shown.and_then(|bar| bar.upgrade()) {
        bar.finish_and_clear();
    }
}
