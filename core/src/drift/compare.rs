//! The one comparison behind both diffs and fingerprints.
//!
//! The manifest alone decides which checks are made. Each check spells both sides canonically: a diff
//! lists the checks whose spellings differ, and a fingerprint hashes the live spelling of every check.

use serde_json::{Map, Value};

use super::canonical::{ABSENT, Role, Slot, framed};
use super::cursor::Cursor;
use super::ignore::Ignored;
use super::prepare::{Prepared, is_deletion};
use super::report::ChangeKind;
use crate::object::Read;
use crate::path::{Path, PathRule};
use crate::schema::{Schemas, Shape};
use crate::stored::{decided, is_directive};

/// What to record besides the differences.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Differences,
    Additions,
    Fingerprint,
}

/// A difference, with the place that it has, or would have, in each object.
pub(super) struct Finding {
    pub(super) kind: ChangeKind,
    pub(super) shown: Path,
    pub(super) in_desired: Path,
    pub(super) in_live: Path,
}

impl Finding {
    pub(super) fn at(cursor: Cursor<'_>, kind: ChangeKind) -> Self {
        Self { kind, shown: cursor.shown(), in_desired: cursor.in_desired(), in_live: cursor.in_live() }
    }

    pub(super) fn desired_path(&self) -> Option<&Path> {
        (self.kind != ChangeKind::Extra).then_some(&self.in_desired)
    }

    pub(super) fn live_path(&self) -> Option<&Path> {
        (self.kind != ChangeKind::Missing).then_some(&self.in_live)
    }

    /// The same difference, seen from the other object.
    pub(super) fn reversed(self) -> Self {
        let kind = if self.kind == ChangeKind::Missing { ChangeKind::Extra } else { self.kind };
        Self { kind, shown: self.shown, in_desired: self.in_live, in_live: self.in_desired }
    }
}

#[derive(Default)]
pub(super) struct Comparison {
    pub(super) purpose: Purpose,
    pub(super) findings: Vec<Finding>,
    /// For additions: what only the live object has.
    pub(super) extras: Vec<Finding>,
    /// For additions: the live values that are as the manifest has them.
    pub(super) agreed: Vec<Path>,
    /// For fingerprints: the place and live spelling of each check.
    pub(super) records: Vec<String>,
}

/// The two values at one place.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) desired: &'a Value,
    pub(super) live: Option<&'a Value>,
    pub(super) slot: Slot<'a>,
    pub(super) ignored: &'a Ignored,
    /// The built-in struct that this is a field of, and the field's name.
    pub(super) field: (&'a str, &'a str),
    /// Whether a difference further out already covers this place.
    pub(super) reported: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    Value,
    Presence,
    Length,
    Order,
}

impl Comparison {
    pub(super) fn of(objects: &Prepared, schemas: &Schemas, ignore: &[PathRule], purpose: Purpose) -> Self {
        let Prepared { desired, live } = objects;
        let mut comparison = Self { purpose, ..Self::default() };
        let root = Pair {
            cursor: Cursor::Root,
            desired,
            live: Some(live),
            slot: Slot::root(schemas.root(desired.api_version(), desired.kind())),
            ignored: &Ignored::of(desired, ignore),
            field: ("", ""),
            reported: false,
        };
        match desired {
            Value::Object(fields) if !root.ignored.is_whole() => {
                let metadata = Slot { node: Some(schemas.object_meta()), role: Role::Field };
                let slot_of = |name: &str| if name == "metadata" { metadata } else { root.slot.field(name) };
                comparison.fields(root, fields, &slot_of);
            }
            _ => comparison.value(root),
        }
        comparison
    }

    pub(super) fn value(&mut self, pair: Pair<'_>) {
        if pair.ignored.is_whole() || is_deletion(pair.desired) {
            return;
        }
        match pair.desired {
            Value::Object(fields) => self.object(pair, fields),
            Value::Array(items) if pair.slot.builtin_shape() != Some(Shape::Bytes) => self.list(pair, items),
            _ => {
                let wanted = pair.slot.text(Some(pair.desired));
                let agrees = self.check(pair, Check::Value, &wanted, &pair.slot.text(pair.live));
                if agrees && self.purpose == Purpose::Additions && wanted != ABSENT {
                    self.agreed.push(pair.cursor.in_live());
                }
            }
        }
    }

    fn object(&mut self, mut pair: Pair<'_>, fields: &Map<String, Value>) {
        // An object that holds an ignored field may have gone with it.
        if !pair.slot.drops_zero() && !pair.ignored.is_partial() {
            pair.reported |= !self.check_presence(pair, Value::is_object);
        }
        self.fields(pair, fields, &|name| pair.slot.field(name));
    }

    fn fields<'a>(
        &mut self,
        pair: Pair<'a>,
        fields: &Map<String, Value>,
        slot_of: &dyn Fn(&str) -> Slot<'a>,
    ) {
        let type_name = pair.slot.type_name();
        let live = pair.live.and_then(Value::as_object);
        for (name, desired) in fields {
            if !desired.is_null() && !is_directive(name) && !decided::decides(type_name, name, fields) {
                self.value(Pair {
                    cursor: Cursor::Key(&pair.cursor, name),
                    desired,
                    live: live.and_then(|live| live.get(name)),
                    slot: slot_of(name),
                    ignored: pair.ignored.key(name),
                    field: (type_name, name),
                    reported: pair.reported,
                });
            }
        }
        if self.purpose == Purpose::Additions && !pair.reported {
            for (name, value) in live.into_iter().flatten() {
                if fields.get(name).is_none_or(Value::is_null) {
                    self.extra(Cursor::Key(&pair.cursor, name), value, slot_of(name));
                }
            }
        }
    }

    /// Splits what only the live object has into the pieces that a manager can own.
    fn extra(&mut self, cursor: Cursor<'_>, value: &Value, slot: Slot<'_>) {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                for (name, value) in fields {
                    self.extra(Cursor::Key(&cursor, name), value, slot.field(name));
                }
            }
            Value::Array(items) if slot.has_keyed_items() => self.extra_items(cursor, items, slot),
            _ if slot.text(Some(value)) == ABSENT => {}
            _ => self.push_extra(cursor),
        }
    }

    pub(super) fn push_extra(&mut self, cursor: Cursor<'_>) {
        self.extras.push(Finding::at(cursor, ChangeKind::Extra));
    }

    pub(super) fn check_presence(&mut self, pair: Pair<'_>, has_type: fn(&Value) -> bool) -> bool {
        let found = if pair.live.is_some_and(has_type) { "+".to_owned() } else { pair.slot.text(pair.live) };
        self.check(pair, Check::Presence, "+", &found)
    }

    /// Records one check, and says whether the two sides agree.
    pub(super) fn check(&mut self, pair: Pair<'_>, check: Check, wanted: &str, found: &str) -> bool {
        let agrees = wanted == found;
        if self.purpose == Purpose::Fingerprint {
            let tag = match check {
                Check::Value => "=",
                Check::Presence => "?",
                Check::Length => "#",
                Check::Order => "<",
            };
            self.records.push(framed(pair.cursor.identity() + tag, found));
        } else if !agrees && !pair.reported {
            let kind = match check {
                Check::Order => ChangeKind::Reordered,
                _ if pair.live.is_none_or(Value::is_null) => ChangeKind::Missing,
                _ => ChangeKind::Changed,
            };
            self.findings.push(Finding::at(pair.cursor, kind));
        }
        agrees
    }
}
