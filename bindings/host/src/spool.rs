//! Keeps what a stream gives, so that it can be read again in little memory.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

const IN_MEMORY_BYTES: usize = 4 << 20;
/// The stream may be endless, and the disk is not.
const MOST_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub(crate) struct Spool(RefCell<Option<Kept>>);

#[derive(Default)]
struct Kept {
    head: Vec<u8>,
    /// Has no name, and only this user can read it. Where none can be made, all stays in memory.
    tail: Option<File>,
    bytes: u64,
    /// How the stream ended, if not well.
    failure: Option<io::Error>,
}

impl Spool {
    /// One that has read these bytes already.
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(RefCell::new(Some(Kept { head: bytes.to_vec(), ..Kept::default() })))
    }

    /// The first time gives the stream, and every later time what was read of it.
    pub(crate) fn open(&self, stream: impl FnOnce() -> io::Result<Box<dyn Read>>) -> Box<dyn Read + '_> {
        if self.0.borrow().is_some() {
            return Box::new(Replay { spool: self, position: 0 });
        }
        self.0.replace(Some(Kept::default()));
        let stream = stream().unwrap_or_else(|error| Box::new(Ending(Some(error))));
        Box::new(Recording { stream, spool: self })
    }
}

impl Kept {
    fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        let was_small = self.head.len() < IN_MEMORY_BYTES;
        self.bytes += bytes.len() as u64;
        if self.bytes > MOST_BYTES {
            let message =
                format!("it is larger than the limit of {MOST_BYTES} bytes for a stream; save it as a file");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        match &mut self.tail {
            Some(file) => file
                .write_all(bytes)
                .map_err(|error| io::Error::other(format!("no room for a copy: {error}")))?,
            None => self.head.extend_from_slice(bytes),
        }
        if was_small && self.head.len() >= IN_MEMORY_BYTES {
            self.tail = tempfile::tempfile().ok();
        }
        Ok(())
    }

    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match (position.checked_sub(self.head.len() as u64), &mut self.tail) {
            (None, _) => (&self.head[position as usize..]).read(buffer)?,
            (Some(offset), Some(file)) => {
                file.seek(SeekFrom::Start(offset)).and_then(|_| file.read(buffer))?
            }
            (Some(_), None) => 0,
        };
        match &self.failure {
            Some(error) if count == 0 => Err(io::Error::new(error.kind(), error.to_string())),
            _ => Ok(count),
        }
    }
}

struct Replay<'a> {
    spool: &'a Spool,
    position: u64,
}

impl Read for Replay<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.spool.0.borrow_mut().get_or_insert_default().read_at(self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

struct Recording<'a> {
    stream: Box<dyn Read>,
    spool: &'a Spool,
}

impl Read for Recording<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = self.spool.0.borrow_mut();
        let kept = kept.get_or_insert_default();
        match self.stream.read(buffer).and_then(|count| kept.add(&buffer[..count]).map(|()| count)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                Err(kept.failure.insert(error).kind().into())
            }
            outcome => outcome,
        }
    }
}

/// Gives no bytes, and fails if it has an error.
struct Ending(Option<io::Error>);

impl Read for Ending {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
