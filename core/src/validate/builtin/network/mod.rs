use super::Rules;

pub(super) const KINDS: &[Rules] = &[];
