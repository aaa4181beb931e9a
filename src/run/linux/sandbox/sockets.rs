//! The broker's part for sockets: a run's processes may talk to each other, and to nothing else.
//!
//! An Internet socket is made in the run's [`PrivateNetwork`], from which there is no way out. A Unix socket
//! may be connected only to a file in the run's own folders.

use std::ffi::OsStr;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::net::{AddressFamily, SocketFlags, SocketType};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags};

use super::broker::{Answer, Denial};
use super::files::Files;
use super::filter::Policy;
use crate::model::Refusal;
use crate::run::linux::processes;
use crate::run::linux::sys::{self, HeldCall, LANDLOCK_GUARDS_SOCKETS, PrivateNetwork, Reply, read_memory};

const KIND_MASK: i32 = 0xf;

pub struct Sockets {
    policy: Policy,
    /// Made for the first Internet socket, if the host allows it.
    network: Option<io::Result<PrivateNetwork>>,
}

enum Address<'a> {
    Internet(IpAddr),
    File(&'a Path),
    /// A name that any process on the machine can use.
    Abstract,
    Other,
}

impl Sockets {
    pub fn new(policy: Policy) -> Self {
        Self { policy, network: None }
    }

    pub fn answer(&mut self, call: &HeldCall, files: &Files) -> Answer {
        let [first, second, third, ..] = call.args;
        if [libc::SYS_socket, libc::SYS_socketpair].contains(&call.number) {
            return self.make(call.number, first as i32, second as i32, third as i32);
        }
        let length =
            Some(third as u32 as usize).filter(|&length| length <= size_of::<libc::sockaddr_storage>());
        let bytes = read_memory(call.thread, second, length.ok_or(Errno::INVAL)?).ok_or(Errno::FAULT)?;
        match Address::of(&bytes) {
            Address::Internet(_) if !matches!(self.network, Some(Ok(_))) => Err(no_loopback()),
            Address::Abstract => Err(Denial::Refused(Refusal::UnixSocket, libc::EACCES)),
            // Landlock or the run's user decides where a socket's file may be made.
            _ if call.number == libc::SYS_bind => Ok(Reply::Continue),
            Address::Internet(host) if !host.is_loopback() && !host.is_unspecified() => {
                Err(Denial::Refused(Refusal::Network, libc::ENETUNREACH))
            }
            Address::File(path) => {
                let file = files.own_file(call.thread, libc::AT_FDCWD as u64, path, OFlags::empty())?;
                let family = (libc::AF_UNIX as u16).to_ne_bytes();
                self.connect(call, &[&family, processes::link_to(&file).as_bytes()].concat())
            }
            _ => self.connect(call, &bytes),
        }
    }

    fn make(&mut self, call: i64, family: i32, kind: i32, protocol: i32) -> Answer {
        let is_stream = kind & KIND_MASK == libc::SOCK_STREAM;
        let is_datagram = kind & KIND_MASK == libc::SOCK_DGRAM;
        let is_ordinary =
            (is_stream || is_datagram) && [0, libc::IPPROTO_TCP, libc::IPPROTO_UDP].contains(&protocol);
        match family {
            // The filter lets through every kind that is safe. A datagram can name any path as it is sent.
            libc::AF_UNIX => Err(Denial::Refused(Refusal::UnixSocket, libc::EACCES)),
            libc::AF_INET | libc::AF_INET6 if call == libc::SYS_socket && is_ordinary => {
                let can_have_one = self.policy.hands_over_descriptors();
                let make = || if can_have_one { PrivateNetwork::new() } else { Err(Errno::NOSYS.into()) };
                match self.network.get_or_insert_with(make) {
                    Ok(network) => Ok(Reply::Open {
                        file: network.socket(family, kind, protocol)?,
                        close_on_exec: kind & libc::SOCK_CLOEXEC != 0,
                        replacing: None,
                    }),
                    // The shim gives a stand-in for this, which is refused when it is used.
                    Err(_) if is_stream || family == libc::AF_INET6 => Ok(Reply::Fail(libc::EACCES)),
                    Err(_) => Err(no_loopback()),
                }
            }
            // The C library tries a netlink socket whenever it looks up a host.
            _ => Ok(Reply::Fail(libc::EACCES)),
        }
    }

    /// `address` is known to lead nowhere outside the run.
    fn connect(&self, call: &HeldCall, address: &[u8]) -> Answer {
        if self.policy.landlock >= LANDLOCK_GUARDS_SOCKETS {
            return Ok(Reply::Continue);
        }
        let fd = call.args[0] as i32;
        let flags = processes::descriptor_flags(call.thread, fd).ok_or(Errno::BADF)?;
        let blocks = flags & libc::O_NONBLOCK == 0;
        if let Ok(socket) = copy_of(call.thread, fd) {
            return connect_at_once(&socket, address, blocks).map(|()| Reply::Return(0));
        }
        if !self.policy.hands_over_descriptors() || self.network.as_ref().is_some_and(Result::is_ok) {
            return Err(Denial::Refused(Refusal::UnixSocket, libc::EACCES));
        }
        // Docker refuses us the copy, so a new socket is connected and put in the old one's place.
        let connect_new = |kind| {
            let file = rustix::net::socket_with(AddressFamily::UNIX, kind, SocketFlags::CLOEXEC, None)?;
            connect_at_once(&file, address, blocks)?;
            Ok(Reply::Open { file, close_on_exec: flags & libc::O_CLOEXEC != 0, replacing: Some(fd) })
        };
        match connect_new(SocketType::STREAM) {
            Err(Denial::Failed(error)) if error.raw_os_error() == Some(libc::EPROTOTYPE) => {
                connect_new(SocketType::SEQPACKET)
            }
            outcome => outcome,
        }
    }
}

fn no_loopback() -> Denial {
    Denial::Refused(Refusal::Loopback, libc::EACCES)
}

fn copy_of(thread: i32, fd: i32) -> Result<OwnedFd, Errno> {
    let process = processes::process_of(thread).and_then(Pid::from_raw).ok_or(Errno::SRCH)?;
    rustix::process::pidfd_getfd(
        rustix::process::pidfd_open(process, PidfdFlags::empty())?,
        fd,
        PidfdGetfdFlags::empty(),
    )
}

/// The supervisor must never block. If the program's call would, this fails with a bare `WouldBlock`.
fn connect_at_once(socket: &OwnedFd, address: &[u8], blocks: bool) -> Answer<()> {
    // The program shares the socket's flags and could make it block again, so a timeout backs this up.
    let timeout = rustix::net::sockopt::Timeout::Send;
    let own_timeout = rustix::net::sockopt::socket_timeout(socket, timeout)?;
    rustix::net::sockopt::set_socket_timeout(socket, timeout, Some(std::time::Duration::from_millis(10)))?;
    rustix::io::ioctl_fionbio(socket, true)?;
    let outcome = sys::connect(socket.as_fd(), address);
    rustix::io::ioctl_fionbio(socket, !blocks)?;
    rustix::net::sockopt::set_socket_timeout(socket, timeout, own_timeout)?;
    match outcome.as_ref().map_err(io::Error::raw_os_error) {
        Err(Some(libc::EAGAIN | libc::EINPROGRESS | libc::EALREADY)) if blocks => {
            Err(io::ErrorKind::WouldBlock.into())
        }
        _ => Ok(outcome?),
    }
}

impl<'a> Address<'a> {
    fn of(bytes: &'a [u8]) -> Self {
        let Some((family, rest)) = bytes.split_first_chunk() else { return Self::Other };
        let host = match i32::from(u16::from_ne_bytes(*family)) {
            libc::AF_UNIX => {
                let path = rest.split(|&byte| byte == 0).next().filter(|path| !path.is_empty());
                return path.map_or(Self::Abstract, |path| Self::File(Path::new(OsStr::from_bytes(path))));
            }
            libc::AF_INET => {
                rest.get(2..).and_then(<[u8]>::first_chunk::<4>).map(|&host| Ipv4Addr::from(host).into())
            }
            libc::AF_INET6 => rest
                .get(6..)
                .and_then(<[u8]>::first_chunk::<16>)
                .map(|&host| Ipv6Addr::from(host).to_canonical()),
            _ => None,
        };
        host.map_or(Self::Other, Self::Internet)
    }
}
