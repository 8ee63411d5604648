//! Cuts inputs into documents on this thread, and has the other cores work on them.

use std::sync::{Mutex, MutexGuard};

use kmanifest::manifest::{Entry, LoadOptions, Parsing, RawDocument};
use kmanifest::{Diagnostic, Error};

use crate::batches::{Batches, Piece};
use crate::input::Input;
use crate::memory::{self, Forecast, MARGIN_BYTES};
use crate::other_files::{Mark, OtherFiles};
use crate::{Variables, parallel};

/// No shorter document can need much memory.
const FEWEST_BYTES_TO_WEIGH: usize = 64 << 10;

enum Step<T> {
    Item(Mark, T),
    End,
}

/// What is done with each document, and then with each of its entries, on any thread.
///
/// A run fails only if memory runs short. What is wrong with an input becomes an entry.
pub(crate) struct Work<'a, T> {
    pub(crate) options: &'a LoadOptions,
    pub(crate) parsing: Parsing,
    pub(crate) finish: &'a (dyn Fn(Entry) -> T + Sync),
}

type Filter<'a> = &'a (dyn Fn(&RawDocument) -> bool + Sync);

impl<T: Send> Work<'_, T> {
    /// Gives `take` what becomes of every entry, in input order.
    pub(crate) fn run(&self, inputs: &[Input], take: impl FnMut(T)) -> Result<(), Error> {
        self.run_within(&Forecast::default(), inputs, take)
    }

    /// The same, for a `take` that adds to the forecast.
    pub(crate) fn run_within(
        &self,
        forecast: &Forecast,
        inputs: &[Input],
        mut take: impl FnMut(T),
    ) -> Result<(), Error> {
        let mut other_files = OtherFiles::new(inputs);
        self.spread(forecast, inputs, &|_| true, &mut |step| match step {
            Step::Item(mark, item) => other_files.add(mark, item, &mut take),
            Step::End => other_files.end(self.finish, &mut take),
        })
    }

    /// Parses only the documents that matter, whichever tool their files are for.
    pub(crate) fn search(
        &self,
        forecast: &Forecast,
        inputs: &[Input],
        matters: Filter,
        mut take: impl FnMut(T),
    ) -> Result<(), Error> {
        self.spread(forecast, inputs, matters, &mut |step| {
            if let Step::Item(_, item) = step {
                take(item);
            }
        })
    }

    fn spread(
        &self,
        forecast: &Forecast,
        inputs: &[Input],
        matters: Filter,
        deliver: &mut dyn FnMut(Step<T>),
    ) -> Result<(), Error> {
        let (mut outcome, large_document) = (Ok(()), Mutex::new(()));
        parallel::in_order(
            |submit| {
                let mut batches = Batches::new(self.options, self.parsing, forecast, submit);
                outcome = inputs.iter().try_for_each(|input| batches.add(input));
                batches.last()
            },
            |batch| self.steps(batch, matters, &large_document),
            |steps| steps.into_iter().for_each(&mut *deliver),
        );
        outcome.map_err(|refusal| Error::from(*refusal))?;
        forecast.check_if_large()
    }

    fn steps(&self, batch: Vec<Piece>, matters: Filter, large_document: &Mutex<()>) -> Vec<Step<T>> {
        let mut steps = Vec::with_capacity(batch.len());
        let item = |entry: Entry| Step::Item(Mark::of(&entry), (self.finish)(entry));
        let add =
            |steps: &mut Vec<_>, document: RawDocument, variables, obstacle: Option<Box<Diagnostic>>| {
                if !matters(&document) {
                    return;
                }
                let _alone = match make_room(&document, large_document) {
                    Ok(guard) => guard,
                    Err(refusal) => return steps.push(item(Entry::broken(explained(*refusal, obstacle)))),
                };
                let entries = document.parse(self.parsing, self.options).into_iter();
                steps.extend(entries.map(|entry| item(filled(entry, variables))));
            };
        for piece in batch {
            match piece {
                Piece::Document { document, variables, obstacle } => {
                    add(&mut steps, document, variables, obstacle)
                }
                Piece::Items { list, part, variables } => {
                    list.items(part).for_each(|document| add(&mut steps, document, variables, None))
                }
                Piece::Trial { list, part, faults } => {
                    // An item that is too large will be refused by itself.
                    let fault = list.items(part).find_map(|item| {
                        let _alone = make_room(&item, large_document).ok()?;
                        list.obstacle_in(item)
                    });
                    // The reader takes the List back as soon as `faults` is dropped.
                    drop(list);
                    fault.into_iter().for_each(|fault| drop(faults.send(fault)));
                }
                Piece::Built(entry) => steps.push(item(entry.clone())),
                Piece::Unreadable(diagnostic) => steps.push(item(Entry::broken(*diagnostic))),
                Piece::End => steps.push(Step::End),
            }
        }
        steps
    }
}

/// Refuses a document that will not fit. A large one gets the lock, or two would count on the same free memory.
fn make_room<'a>(
    document: &RawDocument,
    lock: &'a Mutex<()>,
) -> Result<Option<MutexGuard<'a, ()>>, Box<Diagnostic>> {
    let need = if document.weight() < FEWEST_BYTES_TO_WEIGH { 0 } else { document.memory_to_parse() };
    if need < MARGIN_BYTES {
        return Ok(None);
    }
    let guard = lock.lock().ok();
    memory::check("this document", need).map(|()| guard).map_err(|refusal| document.place(*refusal).into())
}

fn explained(refusal: Diagnostic, obstacle: Option<Box<Diagnostic>>) -> Diagnostic {
    refusal.with_help(match obstacle {
        Some(fault) => format!(
            "a List is read one item at a time, but the item at line {} cannot be read alone: {}",
            fault.line.unwrap_or(1),
            fault.message
        ),
        None => "split it into several documents, or allow the process more memory".to_owned(),
    })
}

fn filled(entry: Entry, variables: Option<&Variables>) -> Entry {
    variables.iter().fold(entry, |entry, variables| variables.fill_entry(entry))
}
