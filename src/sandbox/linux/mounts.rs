//! Builds the file system that a cell with namespaces sees, and moves the warden into it.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{chown, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    mount_remount, unmount,
};
use rustix::process::{chdir, pivot_root};

use super::view::{DEVICES, View};
use super::{at, identity};
use crate::sandbox::{SCRATCH_BYTES, SCRATCH_FILES};

pub const WORK: &str = "/submission";
pub const TEMP: &str = "/tmp";
/// The same folder as [`TEMP`]. Named semaphores live there.
pub const SHARED_MEMORY: &str = "/dev/shm";
/// Landlock lets a program open a message queue only if it has a rule for this file system.
pub const MESSAGE_QUEUES: &str = "/dev/mqueue";

// While it is built, the root holds the machine's own, the next one and the scratch space.
const OLD: &str = "/old";
const NEW: &str = "/new";
const VOLUME: &str = "/volume";

/// Gives the top of the scratch space, which holds [`WORK`] and [`TEMP`].
pub fn enter(view: &View, owner: Option<u32>, queues: bool) -> io::Result<OwnedFd> {
    stage().map_err(at("making a new root"))?;
    let volume = scratch_space(owner).map_err(at("making the scratch space"))?;
    let covers = show(view)?;
    furnish(owner).map_err(at("making /dev and /etc"))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC | MountFlags::RDONLY;
    fs::create_dir(under(NEW, "/proc"))?;
    mount("proc", under(NEW, "/proc"), "proc", flags, None).map_err(at("mounting /proc"))?;
    if queues {
        let place = under(NEW, MESSAGE_QUEUES);
        fs::create_dir(&place)?;
        let mounted = mount("mqueue", place, "mqueue", flags - MountFlags::RDONLY, None);
        mounted.map_err(at("mounting /dev/mqueue"))?;
    }
    covers.iter().map(PathBuf::as_path).chain([NEW.as_ref()]).try_for_each(make_read_only)?;
    chdir(NEW)?;
    pivot_root(".", ".")?;
    unmount(".", UnmountFlags::DETACH)?;
    chdir("/")?;
    Ok(volume)
}

fn stage() -> io::Result<()> {
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    // Any folder would do. Pivoting uncovers it again.
    tmpfs("/dev".as_ref(), "")?;
    fs::create_dir(under("/dev", OLD))?;
    pivot_root("/dev", under("/dev", OLD))?;
    tmpfs(NEW.as_ref(), "")
}

fn scratch_space(owner: Option<u32>) -> io::Result<OwnedFd> {
    tmpfs(VOLUME.as_ref(), &format!(",size={SCRATCH_BYTES},nr_inodes={SCRATCH_FILES}"))?;
    for (folder, place) in [(WORK, WORK), (TEMP, TEMP), (TEMP, SHARED_MEMORY)] {
        fs::create_dir_all(under(VOLUME, folder))?;
        chown(under(VOLUME, folder), owner, owner)?;
        bind(&under(VOLUME, folder), &under(NEW, place))?;
    }
    Ok(File::open(VOLUME)?.into())
}

/// Shows the toolchain. Where part of it lies within the scratch space, as a virtual
/// environment in `/tmp` does, the way to it gets a file system of its own. Those are returned.
fn show(view: &View) -> io::Result<BTreeSet<PathBuf>> {
    let cover = |path: &PathBuf| {
        let is_scratch = |it: &Path| [WORK, TEMP, SHARED_MEMORY].map(Path::new).contains(&it);
        let mut folders = path.ancestors().skip(1);
        folders.find(|folder| folder.parent().is_some_and(is_scratch)).map(|it| under(NEW, it))
    };
    let covers: BTreeSet<_> =
        view.roots.iter().chain(view.links.keys()).filter_map(cover).collect();
    covers.iter().try_for_each(|folder| tmpfs(folder, ""))?;
    for (link, target) in &view.links {
        let place = under(NEW, link);
        place.parent().map_or(Ok(()), fs::create_dir_all)?;
        symlink(target, &place).map_err(at(format!("linking {}", link.display())))?;
    }
    for root in &view.roots {
        let place = under(NEW, root);
        let shown = bind(&under(OLD, root), &place).and_then(|()| make_read_only(&place));
        shown.map_err(at(format!("mounting {}", root.display())))?;
    }
    Ok(covers)
}

fn furnish(owner: Option<u32>) -> io::Result<()> {
    DEVICES.iter().try_for_each(|device| bind(&under(OLD, device), &under(NEW, device)))?;
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), under(NEW, "/dev").join(name))?;
    }
    let etc = under(NEW, "/etc");
    fs::create_dir_all(&etc)?;
    let files = identity::files_of_etc(owner, TEMP.as_ref());
    files.into_iter().try_for_each(|(name, text)| fs::write(etc.join(name), text))
}

fn tmpfs(place: &Path, options: &str) -> io::Result<()> {
    fs::create_dir_all(place)?;
    let options = CString::new(format!("mode=755{options}"))?;
    Ok(mount("tmpfs", place, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)?)
}

fn bind(source: &Path, place: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(place)?;
    } else {
        place.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create(place)?;
    }
    Ok(mount_bind_recursive(source, place)?)
}

/// A user namespace may add flags to a mount, but must repeat those that it came with.
fn make_read_only(place: &Path) -> io::Result<()> {
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV;
    flags.set(MountFlags::NOEXEC, statvfs(place)?.f_flag.contains(StatVfsMountFlags::NOEXEC));
    Ok(mount_remount(place, flags, "")?)
}

fn under(top: &str, path: impl AsRef<Path>) -> PathBuf {
    Path::new(top).join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
}
