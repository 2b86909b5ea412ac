//! The ids of a process: its own, its users', groups' and session's (Modules/posixmodule.c).

use super::*;

pub const NGROUPS_MAX: usize = 65_536;

system_calls! { immediate:
    getpid() -> c_int;
    getppid() -> c_int;
    getpgrp() -> c_int;
    getpgid(pid: c_int) -> c_int;
    setpgid(pid: c_int, group: c_int);
    getsid(pid: c_int) -> c_int;
    setsid();
    getuid() -> u32;
    geteuid() -> u32;
    getgid() -> u32;
    getegid() -> u32;
    setuid(uid: Uid);
    seteuid(effective: Uid);
    setreuid(real: Uid, effective: Uid);
    setresuid(real: Uid, effective: Uid, saved: Uid);
    setgid(gid: Gid);
    setegid(effective: Gid);
    setregid(real: Gid, effective: Gid);
    setresgid(real: Gid, effective: Gid, saved: Gid);
}

unsafe fn setpgrp(module: *mut PyObject) -> PyResult<()> {
    setpgid(module, 0, 0)
}

unsafe fn three_ids(get: unsafe extern "C" fn(*mut u32, *mut u32, *mut u32) -> c_int) -> PyResult<(u32, u32, u32)> {
    let (mut real, mut effective, mut saved) = (0, 0, 0);
    get(&mut real, &mut effective, &mut saved).or_errno().map(|_| (real, effective, saved))
}

unsafe fn getresuid(_: *mut PyObject) -> PyResult<(u32, u32, u32)> {
    three_ids(libc::getresuid)
}

unsafe fn getresgid(_: *mut PyObject) -> PyResult<(u32, u32, u32)> {
    three_ids(libc::getresgid)
}

/// The groups that `fill` writes, given room for as many as there can be. It gives their number.
unsafe fn group_list(fill: impl FnOnce(*mut libc::gid_t, c_int) -> c_int) -> PyResult<Vec<Gid>> {
    let mut groups = vec_with_capacity::<libc::gid_t>(NGROUPS_MAX + 1)?;
    let count = fill(groups.as_mut_ptr(), NGROUPS_MAX as c_int + 1).or_errno()?;
    groups.set_len(count as usize);
    Ok(groups.iter().copied().map(Gid).collect())
}

unsafe fn getgroups(_: *mut PyObject) -> PyResult<Vec<Gid>> {
    group_list(|groups, room| libc::getgroups(room, groups))
}

unsafe fn getgrouplist(_: *mut PyObject, user: &CStr, base: Gid) -> PyResult<Vec<Gid>> {
    group_list(|groups, mut room| libc::getgrouplist(user.as_ptr(), base.0, groups, &mut room))
}

unsafe fn setgroups(_: *mut PyObject, groups: *mut PyObject) -> PyResult<()> {
    if PySequence_Check(groups) == 0 {
        return raise!(PyExc_TypeError, "setgroups argument must be a sequence");
    }
    if PySequence_Size(groups).check()? as usize > NGROUPS_MAX {
        return raise!(PyExc_ValueError, "too many groups");
    }
    let groups = convert_items(groups, |group| {
        if PyLong_Check(group) { Ok(Gid::new(group)?.0) } else { raise!(PyExc_TypeError, "groups must be integers") }
    })?;
    libc::setgroups(groups.len(), groups.as_ptr()).or_errno().map(drop)
}

unsafe fn initgroups(_: *mut PyObject, user: FsBytes, base: Gid) -> PyResult<()> {
    libc::initgroups(user.as_ptr(), base.0).or_errno().map(drop)
}

unsafe fn getlogin(_: *mut PyObject) -> PyResult {
    let name = checked_by_errno(|| libc::getlogin())?;
    if name.is_null() { raise!(PyExc_OSError, "unable to determine login name") } else { decoded_name(name) }
}

pub const FUNCTIONS: *mut PyMethodDef = methods![
    getpid: "getpid($module, /)", "Return this process's id.";
    getppid: "getppid($module, /)", "Return the parent's process id.";
    getpgrp: "getpgrp($module, /)", "Return this process's group.";
    setpgrp: "setpgrp($module, /)", "Make this process the leader of a group.";
    getpgid: "getpgid($module, /, pid)", "Return a process's group.";
    setpgid: "setpgid($module, pid, pgrp, /)", "Move a process into a group.";
    getsid: "getsid($module, pid, /)", "Return a process's session.";
    setsid: "setsid($module, /)", "Start a new session.";
    getuid: "getuid($module, /)", "Return the real user id.";
    geteuid: "geteuid($module, /)", "Return the effective user id.";
    getresuid: "getresuid($module, /)", "Return the real, effective and saved user ids.";
    setuid: "setuid($module, uid, /)", "Set the user id.";
    seteuid: "seteuid($module, euid, /)", "Set the effective user id.";
    setreuid: "setreuid($module, ruid, euid, /)", "Set the real and effective user ids.";
    setresuid: "setresuid($module, ruid, euid, suid, /)", "Set the real, effective and saved user ids.";
    getgid: "getgid($module, /)", "Return the real group id.";
    getegid: "getegid($module, /)", "Return the effective group id.";
    getresgid: "getresgid($module, /)", "Return the real, effective and saved group ids.";
    setgid: "setgid($module, gid, /)", "Set the group id.";
    setegid: "setegid($module, egid, /)", "Set the effective group id.";
    setregid: "setregid($module, rgid, egid, /)", "Set the real and effective group ids.";
    setresgid: "setresgid($module, rgid, egid, sgid, /)", "Set the real, effective and saved group ids.";
    getgroups: "getgroups($module, /)", "Return this process's supplementary groups.";
    setgroups: "setgroups($module, groups, /)", "Set this process's supplementary groups.";
    getgrouplist: "getgrouplist(user, group, /)", "Return a user's groups, with one more.";
    initgroups: "initgroups(username, gid, /)", "Take on a user's groups, with one more.";
    getlogin: "getlogin($module, /)", "Return the name of the user who logged in on this terminal.";
];
