//! Bounds the memory of replies that may never end.

use futures_util::lock::Mutex;
use futures_util::{StreamExt, stream};

use crate::cluster::transport::{Body, TransportError};
use crate::diagnostic::{Code, Error};

/// A reply or a list is large from this fraction of the limit on.
const LARGE_FRACTION: usize = 32;
const BLOCK_BYTES: usize = 1 << 20;

/// Large replies take turns, and so do large lists. Otherwise each call under way could fill the limit.
#[derive(Default)]
pub(super) struct Turns {
    reply: Mutex<()>,
    pub(super) list: Mutex<()>,
}

pub(super) fn is_large(bytes: usize, limit: usize) -> bool {
    bytes > limit / LARGE_FRACTION
}

impl Turns {
    /// The whole body, or `None` as soon as it is larger than `limit`.
    pub(super) async fn collect(
        &self,
        body: &mut Body,
        limit: usize,
    ) -> Result<Option<Vec<u8>>, TransportError> {
        let (mut bytes, mut turn) = (Pile::default(), None);
        while let Some(piece) = body.next().await.transpose()? {
            if turn.is_none() && is_large(bytes.size, limit) {
                turn = Some(self.reply.lock().await);
            }
            if !bytes.add(&piece, limit) {
                return Ok(None);
            }
        }
        Ok(Some(bytes.take()))
    }
}

/// The outcomes in order. The first reply over a limit ends all the work, since each other may be endless too.
pub(super) async fn until_limit<T>(
    at_once: usize,
    work: Vec<impl Future<Output = Result<T, Error>>>,
) -> Result<Vec<Result<T, Error>>, Error> {
    let mut outcomes: Vec<_> = work.iter().map(|_| None).collect();
    let work: Vec<_> = work.into_iter().enumerate().map(|(at, one)| async move { (at, one.await) }).collect();
    let mut running = stream::iter(work).buffer_unordered(at_once);
    while let Some((at, outcome)) = running.next().await {
        match outcome {
            Err(error) if error.code() == Code::LimitExceeded => return Err(error),
            outcome => outcomes[at] = Some(outcome),
        }
    }
    Ok(outcomes.into_iter().flatten().collect())
}

/// Bytes that are still arriving. One growing vector would leave as much again behind it in wasm's memory.
#[derive(Default)]
pub(crate) struct Pile {
    full: Vec<Vec<u8>>,
    last: Vec<u8>,
    size: usize,
}

impl Pile {
    /// False if the piece does not fit.
    pub(crate) fn add(&mut self, piece: &[u8], limit: usize) -> bool {
        if self.size + piece.len() > limit {
            return false;
        }
        if !self.last.is_empty() && self.last.len() + piece.len() > BLOCK_BYTES {
            let next = Vec::with_capacity(BLOCK_BYTES.max(piece.len()));
            self.last.shrink_to_fit();
            self.full.push(std::mem::replace(&mut self.last, next));
        }
        self.last.extend_from_slice(piece);
        self.size += piece.len();
        true
    }

    pub(crate) fn take(&mut self) -> Vec<u8> {
        let Self { mut full, last, .. } = std::mem::take(self);
        if full.is_empty() {
            return last;
        }
        full.push(last);
        full.concat()
    }
}

#[cfg(test)]
mod tests {
    use super::{BLOCK_BYTES, Pile};

    #[test]
    fn a_pile_keeps_its_pieces_in_order_up_to_the_limit() {
        let pieces = [vec![1; 10], vec![2; BLOCK_BYTES + 1], vec![], vec![3; 10], vec![4; 10]];
        let (whole, mut pile) = (pieces.concat(), Pile::default());
        assert!(pieces.iter().all(|piece| pile.add(piece, whole.len())));
        assert!(!pile.add(&[5], whole.len()));
        assert!(pile.take() == whole && pile.take().is_empty());
    }
}
