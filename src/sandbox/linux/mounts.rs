//! Builds the file system that a sandbox with namespaces sees, and moves the supervisor into it.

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

use super::identity;
use super::sys::at;
use super::view::{DEVICES, View};
use crate::sandbox::{SCRATCH_BYTES, SCRATCH_FILES};

pub const WORK: &str = "/submission";
pub const TEMP: &str = "/tmp";
/// The same folder as [`TEMP`]. Named semaphores live there.
pub const SHARED_MEMORY: &str = "/dev/shm";
/// Landlock lets a program open a message queue only if it has a rule for this file system.
pub const MESSAGE_QUEUES: &str = "/dev/mqueue";

// During the set-up, a temporary root holds the old root, the new root and the scratch space.
const OLD: &str = "/old";
const NEW: &str = "/new";
const VOLUME: &str = "/volume";

/// Returns the root of the scratch space, which holds [`WORK`] and [`TEMP`].
pub fn enter(view: &View, owner: Option<u32>, queues: bool) -> io::Result<OwnedFd> {
    make_temporary_root().map_err(at("making a new root"))?;
    let volume = scratch_space(owner).map_err(at("making the scratch space"))?;
    let overlays = mount_toolchain(view)?;
    make_dev_and_etc(owner).map_err(at("making /dev and /etc"))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC | MountFlags::RDONLY;
    fs::create_dir(under(NEW, "/proc"))?;
    mount("proc", under(NEW, "/proc"), "proc", flags, None).map_err(at("mounting /proc"))?;
    if queues {
        let dest = under(NEW, MESSAGE_QUEUES);
        fs::create_dir(&dest)?;
        let mounted = mount("mqueue", dest, "mqueue", flags - MountFlags::RDONLY, None);
        mounted.map_err(at("mounting /dev/mqueue"))?;
    }
    overlays.iter().map(PathBuf::as_path).chain([NEW.as_ref()]).try_for_each(make_read_only)?;
    chdir(NEW)?;
    pivot_root(".", ".")?;
    unmount(".", UnmountFlags::DETACH)?;
    chdir("/")?;
    Ok(volume)
}

fn make_temporary_root() -> io::Result<()> {
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    // Any mount point would do. `pivot_root` makes the original folder visible again.
    tmpfs("/dev".as_ref(), "")?;
    fs::create_dir(under("/dev", OLD))?;
    pivot_root("/dev", under("/dev", OLD))?;
    tmpfs(NEW.as_ref(), "")
}

fn scratch_space(owner: Option<u32>) -> io::Result<OwnedFd> {
    tmpfs(VOLUME.as_ref(), &format!(",size={SCRATCH_BYTES},nr_inodes={SCRATCH_FILES}"))?;
    for (folder, dest) in [(WORK, WORK), (TEMP, TEMP), (TEMP, SHARED_MEMORY)] {
        fs::create_dir_all(under(VOLUME, folder))?;
        chown(under(VOLUME, folder), owner, owner)?;
        bind(&under(VOLUME, folder), &under(NEW, dest))?;
    }
    Ok(File::open(VOLUME)?.into())
}

/// Mounts the toolchain. If part of it is inside the scratch space, such as a virtual environment
/// in `/tmp`, its top folder there gets a separate tmpfs. Returns those folders.
fn mount_toolchain(view: &View) -> io::Result<BTreeSet<PathBuf>> {
    let overlay = |path: &PathBuf| {
        let is_scratch = |it: &Path| [WORK, TEMP, SHARED_MEMORY].map(Path::new).contains(&it);
        let mut folders = path.ancestors().skip(1);
        folders.find(|folder| folder.parent().is_some_and(is_scratch)).map(|it| under(NEW, it))
    };
    let overlays: BTreeSet<_> =
        view.roots.iter().chain(view.links.keys()).filter_map(overlay).collect();
    overlays.iter().try_for_each(|folder| tmpfs(folder, ""))?;
    for (link, target) in &view.links {
        let dest = under(NEW, link);
        dest.parent().map_or(Ok(()), fs::create_dir_all)?;
        symlink(target, &dest).map_err(at(format!("linking {}", link.display())))?;
    }
    for root in &view.roots {
        let dest = under(NEW, root);
        let mounted = bind(&under(OLD, root), &dest).and_then(|()| make_read_only(&dest));
        mounted.map_err(at(format!("mounting {}", root.display())))?;
    }
    Ok(overlays)
}

fn make_dev_and_etc(owner: Option<u32>) -> io::Result<()> {
    DEVICES.iter().try_for_each(|device| bind(&under(OLD, device), &under(NEW, device)))?;
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), under(NEW, "/dev").join(name))?;
    }
    let etc = under(NEW, "/etc");
    fs::create_dir_all(&etc)?;
    let files = identity::etc_files(owner, TEMP.as_ref());
    files.into_iter().try_for_each(|(name, text)| fs::write(etc.join(name), text))
}

fn tmpfs(dest: &Path, options: &str) -> io::Result<()> {
    fs::create_dir_all(dest)?;
    let options = CString::new(format!("mode=755{options}"))?;
    Ok(mount("tmpfs", dest, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)?)
}

fn bind(source: &Path, dest: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(dest)?;
    } else {
        dest.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create(dest)?;
    }
    Ok(mount_bind_recursive(source, dest)?)
}

/// A user namespace may add flags to a mount, but must keep those that it already has.
fn make_read_only(dest: &Path) -> io::Result<()> {
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV;
    flags.set(MountFlags::NOEXEC, statvfs(dest)?.f_flag.contains(StatVfsMountFlags::NOEXEC));
    Ok(mount_remount(dest, flags, "")?)
}

fn under(top: &str, path: impl AsRef<Path>) -> PathBuf {
    Path::new(top).join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
}
