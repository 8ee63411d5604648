//! Cuts inputs into documents on this thread, and has the other cores work on them.

use std::io::{self, Read};

use kmanifest::Diagnostic;
use kmanifest::manifest::{Entry, LoadOptions, RawDocument, Reader};

use crate::input::{Input, unreadable};
use crate::other_files::{Mark, OtherFiles};
use crate::{Variables, parallel};

const BLOCK_BYTES: usize = 64 << 10;

enum Piece<'a> {
    Document(RawDocument, Option<&'a Variables>),
    Built(&'a Entry),
    Unreadable(Box<Diagnostic>),
    /// The current input has no more documents.
    End,
}

enum Step<T> {
    Item(Mark, T),
    End,
}

/// What is done with each document, and then with each of its entries, on any thread.
pub(crate) struct Work<'a, T> {
    pub(crate) options: &'a LoadOptions,
    pub(crate) parse: fn(RawDocument, &LoadOptions) -> Vec<Entry>,
    pub(crate) finish: &'a (dyn Fn(Entry) -> T + Sync),
}

impl<T: Send> Work<'_, T> {
    /// Gives `take` what becomes of every entry, in input order.
    pub(crate) fn run(&self, inputs: &[Input], mut take: impl FnMut(T)) {
        let mut other_files = OtherFiles::new(inputs);
        let mut deliver = |step| match step {
            Step::Item(mark, item) => other_files.add(mark, item, &mut take),
            Step::End => other_files.end(self.finish, &mut take),
        };
        parallel::in_order(
            |submit| self.cut(inputs, submit),
            |batch| self.steps(batch),
            |steps| steps.into_iter().for_each(&mut deliver),
        );
    }

    /// Hands over the documents of about one block at a time, and gives the rest.
    fn cut<'i>(&self, inputs: &'i [Input], submit: &mut dyn FnMut(Vec<Piece<'i>>)) -> Vec<Piece<'i>> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for input in inputs {
            let outcome = each_document(input, self.options, |document| {
                if bytes >= BLOCK_BYTES {
                    submit(std::mem::take(&mut batch));
                    bytes = 0;
                }
                bytes += document.weight();
                batch.push(Piece::Document(document, input.variables()));
            });
            batch.extend(
                outcome.err().map(|error| Piece::Unreadable(Box::new(input.named(unreadable(&error))))),
            );
            batch.extend(input.built().iter().map(Piece::Built));
            batch.push(Piece::End);
        }
        batch
    }

    fn steps(&self, batch: Vec<Piece>) -> Vec<Step<T>> {
        let mut steps = Vec::with_capacity(batch.len());
        let item = |entry: Entry| Step::Item(Mark::of(&entry), (self.finish)(entry));
        for piece in batch {
            match piece {
                Piece::Document(document, variables) => {
                    let entries = (self.parse)(document, self.options).into_iter();
                    steps.extend(entries.map(|entry| item(filled(entry, variables))))
                }
                Piece::Built(entry) => steps.push(item(entry.clone())),
                Piece::Unreadable(diagnostic) => steps.push(item(Entry::broken(*diagnostic))),
                Piece::End => steps.push(Step::End),
            }
        }
        steps
    }
}

/// After a failed read the unfinished document is dropped, since a part of one can look like a whole.
pub(crate) fn each_document(
    input: &Input,
    options: &LoadOptions,
    mut take: impl FnMut(RawDocument),
) -> io::Result<()> {
    let (mut bytes, mut reader) = (input.open()?, Reader::new(input.name(), options));
    let mut block = vec![0; BLOCK_BYTES];
    while reader.wants_more() {
        match bytes.read(&mut block) {
            Ok(0) => break,
            Ok(count) => reader.push(&block[..count]).into_iter().for_each(&mut take),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    reader.finish().into_iter().for_each(take);
    Ok(())
}

/// Parses only the documents that matter.
pub(crate) fn each_entry(
    inputs: &[Input],
    options: &LoadOptions,
    matters: impl Fn(&RawDocument) -> bool,
    mut take: impl FnMut(&Entry),
) {
    for input in inputs {
        let _ = each_document(input, options, |document| {
            if matters(&document) {
                document.load(options).into_iter().for_each(|entry| take(&filled(entry, input.variables())));
            }
        });
        input.built().iter().for_each(&mut take);
    }
}

fn filled(entry: Entry, variables: Option<&Variables>) -> Entry {
    variables.iter().fold(entry, |entry, variables| variables.fill_entry(entry))
}
