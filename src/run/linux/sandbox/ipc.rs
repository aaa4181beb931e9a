//! The broker's part for System V shared memory, semaphores and message queues, and for POSIX queues.
//!
//! Their keys and names are shared by the whole machine, and the objects outlive their makers. So each run
//! has keys and names of its own, may use only the objects that were made for it, and loses them at its end.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;

use rustix::io::Errno;

use super::broker::{Answer, Denial};
use super::filter::Policy;
use crate::model::Refusal;
use crate::run::linux::sys::{self, HeldCall, IpcKind, Reply, read_path, read_words};

const MOST_OBJECTS: usize = 256;
const BYTES_PER_SEMAPHORE: u64 = 64;

struct Object {
    kind: IpcKind,
    id: i32,
    key: i32,
    /// In bytes or in semaphores.
    size: u64,
}

pub struct Ipc {
    policy: Policy,
    memory: u64,
    user: Option<u32>,
    objects: Vec<Object>,
    queue_prefix: u64,
    queues: BTreeSet<CString>,
}

impl Ipc {
    pub fn new(policy: Policy, memory: u64, user: Option<u32>) -> Self {
        let queue_prefix = fastrand::u64(..);
        Self { policy, memory, user, objects: Vec::new(), queue_prefix, queues: BTreeSet::new() }
    }

    pub fn answer(&mut self, call: &HeldCall) -> Answer {
        let [first, second, third, fourth, ..] = call.args;
        let id = first as i32;
        match call.number {
            libc::SYS_shmget => self.get(IpcKind::Memory, id, second, third as i32),
            libc::SYS_semget => self.get(IpcKind::Semaphores, id, u64::from(second as u32), third as i32),
            libc::SYS_msgget => self.get(IpcKind::Queue, id, 0, second as i32),
            libc::SYS_shmctl => self.allow(IpcKind::Memory, id, Some(second)),
            libc::SYS_semctl => self.allow(IpcKind::Semaphores, id, Some(third)),
            libc::SYS_msgctl => self.allow(IpcKind::Queue, id, Some(second)),
            libc::SYS_shmat => self.allow(IpcKind::Memory, id, None),
            libc::SYS_semop | libc::SYS_semtimedop => self.allow(IpcKind::Semaphores, id, None),
            libc::SYS_mq_open => self.open_queue(call.thread, first, second as i32, third as u32, fourth),
            libc::SYS_mq_unlink => {
                let name = self.queue_name(call.thread, first)?;
                self.queues.remove(&name);
                Ok(sys::unlink_queue(&name).map(|()| Reply::Return(0))?)
            }
            _ => self.allow(IpcKind::Queue, id, None),
        }
    }

    /// Does what `shmget` and its kin do, among this run's objects alone.
    fn get(&mut self, kind: IpcKind, key: i32, size: u64, flags: i32) -> Answer {
        self.objects.retain(|object| object.kind.exists(object.id));
        let is_named = key != libc::IPC_PRIVATE;
        let creates = flags & libc::IPC_CREAT != 0;
        match self.objects.iter().find(|object| is_named && (object.kind, object.key) == (kind, key)) {
            Some(_) if creates && flags & libc::IPC_EXCL != 0 => return Err(Errno::EXIST.into()),
            Some(object) if size > object.size => return Err(Errno::INVAL.into()),
            Some(object) => return Ok(Reply::Return(object.id.into())),
            None if is_named && !creates => return Err(Errno::NOENT.into()),
            None => {}
        }
        let sizes = self.objects.iter().map(|object| (object.kind, object.size)).chain([(kind, size)]);
        let bytes = sizes
            .map(|(kind, size)| if kind == IpcKind::Semaphores { size * BYTES_PER_SEMAPHORE } else { size });
        if self.objects.len() == MOST_OBJECTS || bytes.fold(0, u64::saturating_add) > self.memory {
            return Err(Errno::NOSPC.into());
        }
        let id = kind.create(size, flags as u32 & 0o700)?;
        self.objects.push(Object { kind, id, key, size });
        self.user.map_or(Ok(()), |user| kind.give_to(id, user))?;
        Ok(Reply::Return(id.into()))
    }

    fn allow(&mut self, kind: IpcKind, id: i32, command: Option<u64>) -> Answer {
        let object = self.objects.iter_mut().find(|object| (object.kind, object.id) == (kind, id));
        let object = object.ok_or(Errno::INVAL)?;
        // Memory that is still attached outlives its removal, but not under its key.
        if command.is_some_and(|command| command as i32 == libc::IPC_RMID) {
            object.key = libc::IPC_PRIVATE;
        }
        Ok(Reply::Continue)
    }

    fn open_queue(&mut self, thread: i32, name: u64, flags: i32, mode: u32, attributes: u64) -> Answer {
        if !self.policy.hands_over_descriptors() {
            return Err(Denial::Refused(Refusal::MessageQueue, libc::ENOSYS));
        }
        let name = self.queue_name(thread, name)?;
        if self.queues.len() == MOST_OBJECTS {
            return Err(Errno::NOSPC.into());
        }
        let has_attributes = flags & libc::O_CREAT != 0 && attributes != 0;
        let attributes =
            has_attributes.then(|| read_words(thread, attributes).ok_or(Errno::FAULT)).transpose()?;
        let file = sys::open_queue(&name, flags, mode & 0o700, attributes)?;
        self.queues.insert(name);
        Ok(Reply::Open { file, close_on_exec: true, replacing: None })
    }

    fn queue_name(&self, thread: i32, address: u64) -> Answer<CString> {
        let given = read_path(thread, address).ok_or(Errno::FAULT)?;
        let prefix = format!("gradeline-{:016x}-", self.queue_prefix);
        Ok(CString::new([prefix.as_bytes(), given.as_os_str().as_bytes()].concat())?)
    }
}

impl Drop for Ipc {
    fn drop(&mut self) {
        self.objects.iter().for_each(|object| _ = object.kind.remove(object.id));
        self.queues.iter().for_each(|name| _ = sys::unlink_queue(name));
    }
}
