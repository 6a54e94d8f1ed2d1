//! Measures the resources that are left on a machine that Markwell shares with others.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getuid};

use super::tree;
use crate::sandbox::ulimits;

/// With this many spare processes, an exact count is not worth the time.
const PLENTY: u64 = 8192;

/// How many more processes and threads this user may start.
pub fn spare_processes() -> u64 {
    let limit = ulimits::hard(Resource::Nproc);
    let roughly = limit.saturating_sub(threads_on_machine());
    let for_user = if roughly > PLENTY { roughly } else { limit.saturating_sub(threads_of_user()) };
    let in_group = |group: PathBuf| {
        let number = |name| tree::read(group.join(name).to_str()?)?.trim().parse::<u64>().ok();
        Some(number("pids.max")?.saturating_sub(number("pids.current")?))
    };
    control_groups().into_iter().filter_map(in_group).fold(for_user, u64::min)
}

/// How often the kernel has killed a process for lack of memory, if it reports that.
pub fn memory_kills() -> u64 {
    tree::number_after("/proc/vmstat", "oom_kill ").unwrap_or(0)
}

pub(super) fn threads_on_machine() -> u64 {
    let count = |text: String| text.split([' ', '/']).nth(4)?.parse().ok();
    tree::read("/proc/loadavg").and_then(count).unwrap_or(1 << 16)
}

/// Root's programs have user ids of their own, so root's threads do not count against them.
fn threads_of_user() -> u64 {
    let user = getuid();
    let threads = |pid: i32| {
        // This folder has a link for each thread, besides the usual two.
        let data = std::fs::metadata(format!("/proc/{pid}/task")).ok()?;
        (data.uid() == user.as_raw()).then(|| data.nlink().saturating_sub(2))
    };
    if user.is_root() { 0 } else { tree::ids_in("/proc").into_iter().filter_map(threads).sum() }
}

/// The folders of the control groups that may limit our processes, in either version.
fn control_groups() -> Vec<PathBuf> {
    let text = tree::read("/proc/self/cgroup").unwrap_or_default();
    let ours = text.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, kind @ ("" | "pids"), path] => Some((kind, Path::new(path.trim_start_matches('/')))),
        _ => None,
    });
    let top = Path::new("/sys/fs/cgroup");
    ours.flat_map(|(kind, path)| path.ancestors().map(move |it| top.join(kind).join(it))).collect()
}
