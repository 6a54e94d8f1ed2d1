//! Decides which user programs run as. Under root, each sandbox gets its own user id, because the
//! process limit does not apply to root, and root owns too many files.

use std::fs;
use std::io;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::process::{Gid, Uid, getegid, geteuid, getgid, getuid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::sandbox::Level;

/// The user id for this supervisor's sandbox, if we are able to assign one.
pub fn choose(level: Level, supervisor: u32) -> io::Result<Option<u32>> {
    let required = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::CHOWN
        | CapabilitySet::KILL
        | CapabilitySet::FOWNER
        | CapabilitySet::SETPCAP
        | CapabilitySet::DAC_OVERRIDE;
    let privileged = geteuid().is_root() && thread::capabilities(None)?.effective.contains(required);
    // No real account has the first id. The second is for containers, which often have 65,536 ids.
    let candidates = [2_000_000_000 + supervisor, 30_000 + supervisor % 30_000];
    let exists = |id: &u32| {
        let within = |range: &Range<u64>| range.contains(&u64::from(*id));
        ["uid_map", "gid_map"].iter().all(|map| ranges(map).iter().any(within))
    };
    let id = candidates.into_iter().filter(|_| privileged && level != Level::None).find(exists);
    if level == Level::User && id.is_none() {
        return Err(io::Error::other("only root can give programs a user id of their own"));
    }
    Ok(id)
}

/// Maps each id in a supervisor's new user namespace to itself.
pub fn write_maps(supervisor: u32, owner: Option<u32>) -> io::Result<()> {
    if owner.is_none() {
        fs::write(format!("/proc/{supervisor}/setgroups"), "deny")?;
    }
    for (map, own) in [("uid_map", geteuid().as_raw()), ("gid_map", getegid().as_raw())] {
        let line = |ids: &Range<u64>| format!("{0} {0} {1}\n", ids.start, ids.end - ids.start);
        let text = match owner {
            Some(_) => ranges(map).iter().map(line).collect(),
            None => format!("{own} {own} 1\n"),
        };
        fs::write(format!("/proc/{supervisor}/{map}"), text)?;
    }
    Ok(())
}

/// The ids that exist in our own user namespace.
fn ranges(map: &str) -> Vec<Range<u64>> {
    let every_id = || format!("0 0 {}", u32::MAX);
    let text = fs::read_to_string(format!("/proc/self/{map}")).unwrap_or_else(|_| every_id());
    let range = |line: &str| {
        let mut numbers = line.split_whitespace().filter_map(|word| word.parse::<u64>().ok());
        let (start, count) = (numbers.next()?, numbers.nth(1)?);
        Some(start..start + count)
    };
    text.lines().filter_map(range).collect()
}

/// The files of `/etc` that name only the program's own user and host.
pub fn etc_files(owner: Option<u32>, home: &Path) -> [(&'static str, String); 3] {
    let (user, group) = owner.map_or((getuid().as_raw(), getgid().as_raw()), |id| (id, id));
    [
        ("passwd", format!("student:x:{user}:{group}::{}:/bin/sh\n", home.display())),
        ("group", format!("student:x:{group}:\n")),
        ("hosts", "127.0.0.1 localhost markwell\n::1 ip6-localhost\n".to_owned()),
    ]
}

/// Whether every user can get into this folder, or read this file.
pub fn is_public(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|data| data.mode() & if data.is_dir() { 1 } else { 4 } != 0)
}

/// Drops every privilege permanently. With `ignore_modes`, the right to ignore file modes is
/// kept, for a toolchain in root's home. Landlock or the mounts still decide what can be opened.
pub fn drop_privileges(owner: Option<u32>, ignore_modes: bool) -> io::Result<()> {
    let dac_override = CapabilitySet::DAC_OVERRIDE;
    let kept = if ignore_modes && owner.is_some() { dac_override } else { CapabilitySet::empty() };
    if let Some(id) = owner {
        if ignore_modes {
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
        }
        let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
        thread::set_thread_groups(&[])?;
        thread::set_thread_res_gid(group, group, group)?;
        thread::set_thread_res_uid(user, user, user)?;
    }
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
    thread::set_capabilities(None, sets)?;
    if !kept.is_empty() {
        thread::configure_capability_in_ambient_set(dac_override, true)?;
    }
    Ok(thread::set_no_new_privs(true)?)
}
