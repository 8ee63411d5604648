//! Bounds the memory of replies that may never end.

use futures_util::lock::Mutex;
use futures_util::{StreamExt, stream};

use crate::cluster::transport::{Body, TransportError};
use crate::diagnostic::{Code, Error};

/// A reply or a list is large from this fraction of the limit on.
const LARGE_FRACTION: usize = 32;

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
        let (mut bytes, mut turn) = (Vec::new(), None);
        while let Some(piece) = body.next().await.transpose()? {
            if turn.is_none() && is_large(bytes.len(), limit) {
                turn = Some(self.reply.lock().await);
            }
            if !append_within(&mut bytes, &piece, limit) {
                return Ok(None);
            }
        }
        Ok(Some(bytes))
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

/// False if the piece does not fit. A vector's own doubling could take twice the limit.
pub(crate) fn append_within(bytes: &mut Vec<u8>, piece: &[u8], limit: usize) -> bool {
    let size = bytes.len() + piece.len();
    if size > limit {
        return false;
    }
    if size > bytes.capacity() {
        bytes.reserve_exact(size.max(2 * bytes.len()).min(limit) - bytes.len());
    }
    bytes.extend_from_slice(piece);
    true
}
