//! Reads inputs, and hands their documents over in batches of about equal size.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::{Arc, mpsc};

use kmanifest::Diagnostic;
use kmanifest::manifest::{Cut, Entry, LoadOptions, LongList, Parsing, RawDocument, Reader};

use crate::Variables;
use crate::input::{Input, unreadable};
use crate::memory::Forecast;

const BLOCK_BYTES: usize = 64 << 10;
/// What is kept of so much input fits in the margin of the free memory.
const BATCHES_BETWEEN_CHECKS: usize = 32;

pub(crate) enum Piece<'a> {
    /// `obstacle` is why a List has to be parsed whole.
    Document {
        document: RawDocument,
        variables: Option<&'a Variables>,
        obstacle: Option<Box<Diagnostic>>,
    },
    Items {
        list: Arc<LongList>,
        part: Range<usize>,
        variables: Option<&'a Variables>,
    },
    /// Asks whether these items can be read without the others.
    Trial {
        list: Arc<LongList>,
        part: Range<usize>,
        faults: mpsc::Sender<Box<Diagnostic>>,
    },
    Built(&'a Entry),
    Unreadable(Box<Diagnostic>),
    /// The current input has no more documents.
    End,
}

/// The error of an input that does not fit in memory.
type Shortage = Box<Diagnostic>;

pub(crate) struct Batches<'a, 'i> {
    options: &'a LoadOptions,
    parsing: Parsing,
    forecast: &'a Forecast,
    submit: &'a mut dyn FnMut(Vec<Piece<'i>>),
    batch: Vec<Piece<'i>>,
    bytes: usize,
    submitted: usize,
}

impl<'a, 'i> Batches<'a, 'i> {
    pub(crate) fn new(
        options: &'a LoadOptions,
        parsing: Parsing,
        forecast: &'a Forecast,
        submit: &'a mut dyn FnMut(Vec<Piece<'i>>),
    ) -> Self {
        Self { options, parsing, forecast, submit, batch: Vec::new(), bytes: 0, submitted: 0 }
    }

    pub(crate) fn add(&mut self, input: &'i Input) -> Result<(), Shortage> {
        let failure = self.read(input).map_err(|shortage| Box::new(input.named(*shortage)))?;
        self.batch.extend(failure.map(|error| Piece::Unreadable(Box::new(input.named(unreadable(&error))))));
        self.batch.extend(input.built().iter().map(Piece::Built));
        self.batch.push(Piece::End);
        Ok(())
    }

    /// The batch that has not been handed over.
    pub(crate) fn last(self) -> Vec<Piece<'i>> {
        self.batch
    }

    /// After a failed read the unfinished document is dropped, since a part of one can look like a whole.
    fn read(&mut self, input: &'i Input) -> Result<Option<io::Error>, Shortage> {
        let mut bytes = match input.open() {
            Ok(bytes) => bytes,
            Err(error) => return Ok(Some(error)),
        };
        let (mut reader, mut block) = (Reader::new(input.name(), self.options), vec![0; BLOCK_BYTES]);
        while reader.wants_more() {
            match bytes.read(&mut block) {
                Ok(0) => break,
                Ok(count) => self.add_documents(reader.push(&block[..count]), input.variables())?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Ok(Some(error)),
            }
        }
        self.add_documents(reader.finish(), input.variables()).map(|()| None)
    }

    fn add_documents(
        &mut self,
        documents: Vec<RawDocument>,
        variables: Option<&'i Variables>,
    ) -> Result<(), Shortage> {
        for document in documents {
            let (document, obstacle) = match document.cut(self.parsing, self.options) {
                Cut::Whole(document) => (document, None),
                Cut::List(list) => {
                    let list = Arc::new(*list);
                    let Some(fault) = self.first_obstacle(&list) else {
                        for part in list.parts() {
                            self.push(
                                Piece::Items { list: Arc::clone(&list), part, variables },
                                BLOCK_BYTES,
                            )?;
                        }
                        continue;
                    };
                    let list = Arc::into_inner(list).expect("every trial has ended");
                    (list.into_whole(), Some(fault))
                }
            };
            let weight = document.weight();
            self.push(Piece::Document { document, variables, obstacle }, weight)?;
        }
        Ok(())
    }

    /// Waits until the other threads have tried every item.
    fn first_obstacle(&mut self, list: &Arc<LongList>) -> Option<Box<Diagnostic>> {
        let (sender, faults) = mpsc::channel();
        for part in list.parts() {
            (self.submit)(vec![Piece::Trial { list: Arc::clone(list), part, faults: sender.clone() }]);
        }
        drop(sender);
        faults.into_iter().min_by_key(|fault| fault.line)
    }

    fn push(&mut self, piece: Piece<'i>, bytes: usize) -> Result<(), Shortage> {
        if self.bytes >= BLOCK_BYTES {
            (self.submit)(std::mem::take(&mut self.batch));
            let before = self.submitted / BATCHES_BETWEEN_CHECKS;
            self.submitted += std::mem::take(&mut self.bytes) / BLOCK_BYTES;
            if self.submitted / BATCHES_BETWEEN_CHECKS > before {
                self.forecast.check()?;
            }
        }
        self.bytes += bytes;
        self.batch.push(piece);
        Ok(())
    }
}
