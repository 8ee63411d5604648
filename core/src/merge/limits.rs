//! Bounds that keep the recursive walks of this module within the stack.

use serde_json::Value;

use super::error::{MergeError, Outcome};

const MAX_DEPTH: usize = 256;

/// Roughly what one value takes in memory, besides its text.
const BYTES_PER_VALUE: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) depth: usize,
    pub(super) bytes: usize,
}

pub(super) fn measure(root: &Value) -> Size {
    let mut size = Size::default();
    let mut waiting = vec![(root, 0, 0)];
    while let Some((value, depth, key_length)) = waiting.pop() {
        let text_length = value.as_str().map_or(0, str::len);
        size.depth = size.depth.max(depth);
        size.bytes = size.bytes.saturating_add(BYTES_PER_VALUE + key_length + text_length);
        match value {
            Value::Array(items) => waiting.extend(items.iter().map(|item| (item, depth + 1, 0))),
            Value::Object(map) => {
                waiting.extend(map.iter().map(|(key, child)| (child, depth + 1, key.len())))
            }
            _ => {}
        }
    }
    size
}

pub(super) fn check_depth(values: &[&Value]) -> Outcome<()> {
    values.iter().try_for_each(|value| allow_depth(measure(value).depth))
}

pub(super) fn allow_depth(depth: usize) -> Outcome<()> {
    if depth > MAX_DEPTH {
        return Err(MergeError::limit(format!(
            "values are nested deeper than the limit of {MAX_DEPTH} levels"
        )));
    }
    Ok(())
}
