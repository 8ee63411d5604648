//! `edit` and `validate --fix`.
