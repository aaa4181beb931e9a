//! Reading and writing a supervised program's memory. A bad address is an ordinary failure.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

const PAGE: u64 = 4096;

pub fn read_memory(thread: i32, address: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0u8; length];
    let ours = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
    let theirs = libc::iovec { iov_base: address as *mut _, iov_len: length };
    // SAFETY: `ours` describes `bytes`; the kernel checks the other process's range.
    let copied = unsafe { libc::process_vm_readv(thread, &ours, 1, &theirs, 1, 0) };
    let read = copied == length as isize
        || through_proc(copied, thread)
            .is_some_and(|memory| memory.read_exact_at(&mut bytes, address).is_ok());
    read.then_some(bytes)
}

pub fn write_memory(thread: i32, address: u64, bytes: &[u8]) -> bool {
    let ours = libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
    let theirs = libc::iovec { iov_base: address as *mut _, iov_len: bytes.len() };
    // SAFETY: `ours` describes `bytes`, which is only read. `thread` is never in this process.
    let copied = unsafe { libc::process_vm_writev(thread, &ours, 1, &theirs, 1, 0) };
    copied == bytes.len() as isize
        || through_proc(copied, thread).is_some_and(|memory| memory.write_all_at(bytes, address).is_ok())
}

/// The slower way, if the direct call was refused: by a container's filter, or because the run has another user.
fn through_proc(copied: isize, thread: i32) -> Option<File> {
    let refused = matches!(super::checked(copied as i64).err()?.raw_os_error()?, libc::EPERM | libc::ENOSYS);
    refused.then(|| File::options().read(true).write(true).open(format!("/proc/{thread}/mem")).ok())?
}

pub fn read_words<const N: usize>(thread: i32, address: u64) -> Option<[i64; N]> {
    let bytes = read_memory(thread, address, N * 8)?;
    let (words, _) = bytes.as_chunks::<8>();
    Some(std::array::from_fn(|index| i64::from_ne_bytes(words[index])))
}

/// Reads no further than the page that ends the string, since the next may not be mapped.
pub fn read_path(thread: i32, mut address: u64) -> Option<PathBuf> {
    let mut path = Vec::new();
    while path.len() < libc::PATH_MAX as usize {
        let part = read_memory(thread, address, (PAGE - address % PAGE).min(256) as usize)?;
        path.extend(part.iter().take_while(|&&byte| byte != 0));
        if part.contains(&0) {
            return Some(OsString::from_vec(path).into());
        }
        address += part.len() as u64;
    }
    None
}
