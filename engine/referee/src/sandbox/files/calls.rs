//! WASI's calls on files and folders.

use wasmtime::{Caller, Linker, Result};

use super::system::{Access, FIRST_DESCRIPTOR, FileSystem, Open, Opening};
use super::tree::{Errno, Id, Node};
use crate::sandbox::calls::GuestMemory;
use crate::sandbox::wasi::{EBADF, ENOSYS, MODULE, MOST_BUFFERS, SUCCESS, syscall};
use crate::sandbox::{Call, Fault, Host, fuel};

// What work costs besides the bytes that it copies, in bytes copied.
const PER_CALL: usize = 400;
const PER_BUFFER: usize = 32;
const PER_ENTRY: usize = 40;

const FOLDER: u8 = 3;
const FILE: u8 = 4;
const MAY_READ: u64 = 1 << 1;
const MAY_WRITE: u64 = 1 << 6;
const APPENDS: u32 = 1;
/// Of every file, in nanoseconds: the start of 2005. A zip cannot hold a file from before 1980.
const DATE: u64 = 1_104_537_600_000_000_000;

type Outcome = std::result::Result<(), Errno>;
type Guest<'a> = Caller<'a, Host>;

impl From<Fault> for Errno {
    fn from(_: Fault) -> Errno {
        Errno::Fault
    }
}

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "fd_prestat_get", fd_prestat_get)?
        .func_wrap(MODULE, "fd_prestat_dir_name", |caller: Guest, _: u32, out: u32, _: u32| {
            run(caller, |_, memory| put(memory, out, b"/"))
        })?
        .func_wrap(MODULE, "path_open", path_open)?
        .func_wrap(MODULE, "fd_close", |caller: Guest, fd| run(caller, |files, _| files.close(fd)))?
        .func_wrap(MODULE, "fd_renumber", |caller: Guest, from, to| {
            // `freopen` sends standard output to a file that nobody could read, so it stays the log.
            run(caller, |files, _| {
                if matches!(to, 1 | 2) { files.close(from) } else { files.renumber(from, to) }
            })
        })?
        .func_wrap(MODULE, "fd_read", |caller: Guest, fd, buffers, count, out| {
            transfer(caller, Direction::Read, fd, (buffers, count), None, out)
        })?
        .func_wrap(MODULE, "fd_pread", |caller: Guest, fd, buffers, count, at, out| {
            transfer(caller, Direction::Read, fd, (buffers, count), Some(at), out)
        })?
        .func_wrap(MODULE, "fd_pwrite", |caller: Guest, fd, buffers, count, at, out| {
            transfer(caller, Direction::Write, fd, (buffers, count), Some(at), out)
        })?
        .func_wrap(MODULE, "fd_seek", fd_seek)?
        .func_wrap(MODULE, "fd_tell", |caller: Guest, fd, out| fd_seek(caller, fd, 0, 1, out))?
        .func_wrap(MODULE, "fd_readdir", fd_readdir)?
        .func_wrap(MODULE, "fd_fdstat_set_flags", |caller: Guest, fd, flags: u32| {
            run(caller, |files, _| {
                files.descriptor(fd).map(|it| it.access.appends = flags & APPENDS != 0)
            })
        })?
        .func_wrap(MODULE, "fd_filestat_get", |caller: Guest, fd, out| {
            run(caller, |files, memory| {
                let id = files.descriptor(fd)?.id;
                put(memory, out, &status(files, id))
            })
        })?
        .func_wrap(MODULE, "fd_filestat_set_size", |caller: Guest, fd, length| {
            run(caller, |files, _| match *files.descriptor(fd)? {
                Open { id, access, .. } if access.writes => files.resize(id, length).map(drop),
                _ => Err(Errno::BadDescriptor),
            })
        })?;
    link_paths(linker)?;
    link_idle(linker)
}

fn link_paths(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "path_filestat_get", |caller: Guest, fd, _: u32, path, length, out| {
            run(caller, |files, memory| {
                let id = files.find(fd, memory.read(path, length)?)?;
                put(memory, out, &status(files, id))
            })
        })?
        .func_wrap(MODULE, "path_create_directory", |caller: Guest, fd, path, length| {
            run(caller, |files, memory| files.make_folder(fd, memory.read(path, length)?))
        })?
        .func_wrap(MODULE, "path_remove_directory", |caller: Guest, fd, path, length| {
            run(caller, |files, memory| files.remove(fd, memory.read(path, length)?, true))
        })?
        .func_wrap(MODULE, "path_unlink_file", |caller: Guest, fd, path, length| {
            run(caller, |files, memory| files.remove(fd, memory.read(path, length)?, false))
        })?
        .func_wrap(
            MODULE,
            "path_rename",
            |caller: Guest, fd, path, length, new_fd, new, new_length| {
                run(caller, |files, memory| {
                    files.rename(
                        (fd, memory.read(path, length)?),
                        (new_fd, memory.read(new, new_length)?),
                    )
                })
            },
        )?
        // Nothing is a link.
        .func_wrap(
            MODULE,
            "path_readlink",
            |caller: Guest, fd, path, length, _: u32, _: u32, _: u32| {
                run(caller, |files, memory| {
                    files.find(fd, memory.read(path, length)?).and(Err(Errno::Invalid))
                })
            },
        )?;
    Ok(())
}

/// The calls that have nothing to do where files are in memory, and all have one date.
fn link_idle(linker: &mut Linker<Host>) -> Result<()> {
    fn idle(caller: Guest, fd: u32) -> Result<i32> {
        run(caller, |files, _| files.descriptor(fd).map(drop))
    }
    linker
        .func_wrap(MODULE, "fd_sync", idle)?
        .func_wrap(MODULE, "fd_datasync", idle)?
        .func_wrap(MODULE, "fd_advise", |caller: Guest, fd, _: u64, _: u64, _: u32| {
            idle(caller, fd)
        })?
        .func_wrap(MODULE, "fd_filestat_set_times", |caller: Guest, fd, _: u64, _: u64, _: u32| {
            idle(caller, fd)
        })?
        .func_wrap(
            MODULE,
            "path_filestat_set_times",
            |caller: Guest, fd, _: u32, path, length, _: u64, _: u64, _: u32| {
                run(caller, |files, memory| files.find(fd, memory.read(path, length)?).map(drop))
            },
        )?;
    Ok(())
}

/// Whether a descriptor is for these calls to answer.
pub fn has(host: &Host, fd: u32) -> bool {
    host.files.is_some() && fd >= FIRST_DESCRIPTOR
}

/// Files are the same in every game, so a start-up that is only being rehearsed may use them.
fn run(
    mut caller: Guest,
    body: impl FnOnce(&mut FileSystem, &mut GuestMemory) -> Outcome,
) -> Result<i32> {
    if caller.data().files.is_none() {
        return syscall(caller, |_| Ok(ENOSYS));
    }
    Call::run_even_if_sealed(&mut caller, |call| {
        let Some(files) = &mut call.host.files else { unreachable!("it has files") };
        let outcome = body(files, &mut call.memory);
        call.work = PER_CALL + std::mem::take(&mut files.work);
        Ok(outcome.map_or_else(|errno| errno as i32, |()| SUCCESS))
    })
}

fn put(memory: &mut GuestMemory, at: u32, bytes: &[u8]) -> Outcome {
    memory.write(at, bytes.len() as u32)?.copy_from_slice(bytes);
    Ok(())
}

fn kind(files: &FileSystem, id: Id) -> u8 {
    if matches!(files.tree().node(id), Node::Folder(_)) { FOLDER } else { FILE }
}

/// WASI's `filestat`: the device, the number, the kind, the links, the size and three dates.
fn status(files: &FileSystem, id: Id) -> Vec<u8> {
    let size = files.tree().bytes(id).map_or(0, <[u8]>::len);
    let fields = [1, id as u64 + 1, kind(files, id).into(), 1, size as u64, DATE, DATE, DATE];
    fields.map(u64::to_le_bytes).concat()
}

/// EBADF ends libc's search for open folders; any other error makes it exit.
fn fd_prestat_get(caller: Guest, fd: u32, out: u32) -> Result<i32> {
    match caller.data().files {
        // A folder, whose name has one byte.
        Some(_) if fd == FIRST_DESCRIPTOR => {
            run(caller, |_, memory| put(memory, out, &[0, 0, 0, 0, 1, 0, 0, 0]))
        }
        _ => syscall(caller, |_| Ok(EBADF)),
    }
}

pub fn fd_fdstat_get(caller: Guest, fd: u32, out: u32) -> Result<i32> {
    run(caller, |files, memory| {
        let Open { id, access, .. } = *files.descriptor(fd)?;
        let denied = u64::from(!access.reads) * MAY_READ + u64::from(!access.writes) * MAY_WRITE;
        let (kind, all) = (kind(files, id), u64::from(u32::MAX >> 2));
        let rights = if kind == FOLDER { all } else { all & !denied };
        let fields = [u64::from(kind) | u64::from(access.appends) << 16, rights, all];
        put(memory, out, &fields.map(u64::to_le_bytes).concat())
    })
}

#[expect(clippy::too_many_arguments, reason = "WASI's signature")]
fn path_open(
    caller: Guest,
    fd: u32,
    _follows_links: u32,
    path: u32,
    length: u32,
    how: u32,
    rights: u64,
    _inherited_rights: u64,
    flags: u32,
    out: u32,
) -> Result<i32> {
    let [creates, wants_folder, is_exclusive, truncates] = [1, 2, 4, 8].map(|bit| how & bit != 0);
    let how = Opening { creates, wants_folder, is_exclusive, truncates };
    let (reads, writes) = (rights & MAY_READ != 0, rights & MAY_WRITE != 0);
    let access = Access { reads, writes, appends: flags & APPENDS != 0 };
    run(caller, |files, memory| {
        let opened = files.open(fd, memory.read(path, length)?, how, access)?;
        put(memory, out, &opened.to_le_bytes())
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Read,
    Write,
}

pub fn fd_write(caller: Guest, fd: u32, buffers: u32, count: u32, out: u32) -> Result<i32> {
    transfer(caller, Direction::Write, fd, (buffers, count), None, out)
}

/// Reads or writes a list of buffers, at a place in the file or else at the descriptor's own.
fn transfer(
    mut caller: Guest,
    direction: Direction,
    fd: u32,
    (buffers, count): (u32, u32),
    at: Option<u64>,
    out: u32,
) -> Result<i32> {
    // Buffers can overlap, so only fuel bounds the work. Doing all that it pays for ends the turn.
    let affordable = fuel::left(&mut caller)? << caller.data().metering.bytes_per_unit_log2;
    run(caller, |files, memory| {
        let Open { id, position, access } = *files.descriptor(fd)?;
        let size = files.tree().bytes(id)?.len() as u64;
        let start = match direction {
            Direction::Write if access.writes && access.appends => size,
            Direction::Write if access.writes => at.unwrap_or(position),
            Direction::Read if access.reads => at.unwrap_or(position),
            _ => return Err(Errno::BadDescriptor),
        };
        if count > MOST_BUFFERS {
            return Err(Errno::Invalid);
        }
        files.work += PER_BUFFER * count as usize;
        let mut done = 0;
        for buffer in memory.read(buffers, 8 * count)?.as_chunks::<8>().0.to_vec() {
            let buffer = u64::from_le_bytes(buffer);
            let (address, length) = (buffer as u32, (buffer >> 32).min(affordable - done) as u32);
            let place = start.saturating_add(done);
            done += match direction {
                Direction::Read => files.read(id, place, memory.write(address, length)?)? as u64,
                Direction::Write => match files.write(id, place, memory.read(address, length)?) {
                    Err(_) if done > 0 => break,
                    written => written.and(Ok(u64::from(length)))?,
                },
            };
        }
        if at.is_none() {
            files.descriptor(fd)?.position = start + done;
        }
        put(memory, out, &(done as u32).to_le_bytes())
    })
}

fn fd_seek(caller: Guest, fd: u32, offset: i64, whence: u32, out: u32) -> Result<i32> {
    run(caller, |files, memory| {
        let Open { id, position, .. } = *files.descriptor(fd)?;
        let size = files.tree().bytes(id)?.len() as u64;
        let from = *[0, position, size].get(whence as usize).ok_or(Errno::Invalid)?;
        let to = (from as i64).checked_add(offset).filter(|&to| to >= 0).ok_or(Errno::Invalid)?;
        files.descriptor(fd)?.position = to as u64;
        put(memory, out, &to.to_le_bytes())
    })
}

/// Lists a folder from its entry numbered `first`. A full buffer means that there may be more.
fn fd_readdir(caller: Guest, fd: u32, buffer: u32, room: u32, first: u64, out: u32) -> Result<i32> {
    run(caller, |files, memory| {
        let folder = files.descriptor(fd)?.id;
        let (mut list, mut seen) = (Vec::new(), 0);
        for (next, (name, &id)) in (1u64..).zip(files.tree().entries(folder)?) {
            seen += 1;
            if list.len() >= room as usize {
                break;
            } else if next > first {
                let length_and_kind = name.len() as u64 | u64::from(kind(files, id)) << 32;
                list.extend(
                    [next, id as u64 + 1, length_and_kind].map(u64::to_le_bytes).as_flattened(),
                );
                list.extend(name.as_bytes());
            }
        }
        files.work += PER_ENTRY * seen + 4 * list.len();
        list.truncate(room as usize);
        put(memory, buffer, &list)?;
        put(memory, out, &(list.len() as u32).to_le_bytes())
    })
}
