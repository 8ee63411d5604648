//! Keeps what a stream gives, so that it can be read twice in little memory.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};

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
    /// The first time gives the stream, and the second time what was read of it.
    pub(crate) fn open(&self, stream: impl FnOnce() -> io::Result<Box<dyn Read>>) -> Box<dyn Read + '_> {
        match self.0.take() {
            Some(kept) => kept.replay(),
            None => {
                self.0.replace(Some(Kept::default()));
                let stream = stream().unwrap_or_else(|error| Box::new(Ending(Some(error))));
                Box::new(Recording { stream, spool: self })
            }
        }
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

    fn replay(self) -> Box<dyn Read> {
        let head = Cursor::new(self.head);
        match self.tail.map(|mut file| file.rewind().map(|()| file)) {
            Some(Ok(tail)) => Box::new(head.chain(tail).chain(Ending(self.failure))),
            Some(Err(error)) => Box::new(Ending(Some(error))),
            None => Box::new(head.chain(Ending(self.failure))),
        }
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
