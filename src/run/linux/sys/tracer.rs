//! Holds a program's system calls with `ptrace`, on hosts that give no seccomp listener.
//!
//! The filter stops a thread at each call that it would have sent to a listener. Only the thread that
//! attached may use a tracer. It learns of a stop by `SIGCHLD`, which is turned into a byte on a socket so
//! that it can be polled with the run's other descriptors.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;

use signal_hook::SigId;

use super::{HeldCall, Reply, checked};

const OPTIONS: i32 = libc::PTRACE_O_TRACESECCOMP
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_EXITKILL;
const EVENT_STOP: i32 = 128;
const GENERAL_REGISTERS: usize = 1;

pub struct Tracer {
    wakeups: UnixStream,
    waker: UnixStream,
    handler: SigId,
}

impl Tracer {
    /// Traces the process and all that it starts.
    pub(super) fn attach(process: i32) -> io::Result<Self> {
        let (wakeups, waker) = UnixStream::pair()?;
        wakeups.set_nonblocking(true)?;
        waker.set_nonblocking(true)?;
        let handler = signal_hook::low_level::pipe::register(libc::SIGCHLD, waker.try_clone()?)?;
        let tracer = Self { wakeups, waker, handler };
        request(libc::PTRACE_SEIZE as _, process, 0, OPTIONS as usize).map(|()| tracer)
    }

    /// Lets threads go on from every other kind of stop, until one is found at a held call.
    pub fn receive(&self) -> Option<HeldCall> {
        let _ = (&self.wakeups).read(&mut [0; 256]);
        loop {
            let mut status = 0;
            // These options select the processes that this thread traces, and none of its own children.
            let options = libc::WNOHANG | libc::__WCLONE | libc::__WNOTHREAD;
            // SAFETY: the pointer is to a live local.
            let thread = Some(unsafe { libc::waitpid(-1, &mut status, options) }).filter(|&id| id > 0)?;
            if !libc::WIFSTOPPED(status) {
                continue;
            }
            let signal = libc::WSTOPSIG(status);
            let _ = match status >> 16 {
                libc::PTRACE_EVENT_SECCOMP => {
                    let Ok(registers) = Registers::of(thread) else { continue };
                    // Another thread may have stopped too, and signals do not queue.
                    let _ = (&self.waker).write(&[0]);
                    return Some(registers.call(thread));
                }
                // Stopped by job control, and to stay so until `SIGCONT`.
                EVENT_STOP if signal != libc::SIGTRAP => request(libc::PTRACE_LISTEN as _, thread, 0, 0),
                0 => request(libc::PTRACE_CONT as _, thread, 0, signal as usize),
                _ => request(libc::PTRACE_CONT as _, thread, 0, 0),
            };
        }
    }

    pub fn holds(&self, call: &HeldCall) -> bool {
        Registers::of(call.thread).is_ok()
    }

    pub fn reply(&self, call: &HeldCall, reply: Reply) -> bool {
        let result = match reply {
            Reply::Continue => None,
            Reply::Return(value) => Some(value),
            Reply::Fail(errno) => Some((-errno).into()),
            // A tracer has no way to hand over a descriptor.
            Reply::Open { .. } => Some((-libc::EACCES).into()),
        };
        let skip = |result| Registers::of(call.thread)?.skip_call(call.thread, result);
        result.map_or(Ok(()), skip).and_then(|()| request(libc::PTRACE_CONT as _, call.thread, 0, 0)).is_ok()
    }
}

impl AsFd for Tracer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.wakeups.as_fd()
    }
}

impl Drop for Tracer {
    fn drop(&mut self) {
        signal_hook::low_level::unregister(self.handler);
    }
}

/// `data` is a number, or the address of something that suits the request.
fn request(kind: libc::c_long, thread: i32, address: usize, data: usize) -> io::Result<()> {
    // SAFETY: only `transfer` passes an address, and it describes live memory.
    checked(unsafe { libc::syscall(libc::SYS_ptrace, kind, thread as libc::c_long, address, data) }).map(drop)
}

fn transfer<T>(kind: libc::c_long, thread: i32, set: usize, registers: &mut T) -> io::Result<()> {
    let mut buffer = libc::iovec { iov_base: (&raw mut *registers).cast(), iov_len: size_of::<T>() };
    request(kind, thread, set, (&raw mut buffer).expose_provenance())
}

struct Registers(libc::user_regs_struct);

impl Registers {
    fn of(thread: i32) -> io::Result<Self> {
        // SAFETY: the struct holds only integers.
        let mut registers = unsafe { std::mem::zeroed() };
        transfer(libc::PTRACE_GETREGSET as _, thread, GENERAL_REGISTERS, &mut registers)?;
        Ok(Self(registers))
    }
}

#[cfg(target_arch = "x86_64")]
impl Registers {
    fn call(&self, thread: i32) -> HeldCall {
        let libc::user_regs_struct { orig_rax, rdi, rsi, rdx, r10, r8, r9, .. } = self.0;
        HeldCall { id: 0, thread, number: (orig_rax as i32).into(), args: [rdi, rsi, rdx, r10, r8, r9] }
    }

    fn skip_call(mut self, thread: i32, result: i64) -> io::Result<()> {
        (self.0.orig_rax, self.0.rax) = (u64::MAX, result as u64);
        transfer(libc::PTRACE_SETREGSET as _, thread, GENERAL_REGISTERS, &mut self.0)
    }
}

#[cfg(target_arch = "aarch64")]
impl Registers {
    fn call(&self, thread: i32) -> HeldCall {
        let args = std::array::from_fn(|index| self.0.regs[index]);
        HeldCall { id: 0, thread, number: (self.0.regs[8] as i32).into(), args }
    }

    fn skip_call(mut self, thread: i32, result: i64) -> io::Result<()> {
        const CALL_NUMBER: usize = 0x404;
        self.0.regs[0] = result as u64;
        transfer(libc::PTRACE_SETREGSET as _, thread, CALL_NUMBER, &mut -1i32)?;
        transfer(libc::PTRACE_SETREGSET as _, thread, GENERAL_REGISTERS, &mut self.0)
    }
}
