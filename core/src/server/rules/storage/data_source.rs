//! What a claim's volume is filled from: `dataSource` and its successor `dataSourceRef`.
//! As `validateDataSource`, `validateDataSourceRef` and `NormalizeDataSources`.

use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN};
use crate::server::field::Field;

pub(super) fn of_template(spec: Field) {
    pair([spec.at("dataSource"), spec.at("dataSourceRef")]);
}

pub(super) fn of_claim(spec: Field) {
    pair(supported(spec));
}

/// The server copies the source into both fields, so a manifest may move it from one to the other.
pub(super) fn update<'a>(spec: Field<'a>, old: Field<'a>) {
    let old = supported(old).into_iter().find(|source| source.is_set());
    let new = if old.is_some() { [spec.at("dataSource"), spec.at("dataSourceRef")] } else { supported(spec) };
    let is_kept = |new| old.is_some_and(|old| is_same(new, old)) && !new.at("namespace").is_set();
    new.into_iter().filter(|new| new.is_set() && !is_kept(*new)).for_each(Field::refuse_change);
}

/// The two fields, less what the server drops from a claim without a word.
fn supported(spec: Field) -> [Field; 2] {
    let (source, reference) = (spec.at("dataSource"), spec.at("dataSourceRef"));
    let reference = if reference.at("namespace").is_zero() { reference } else { reference.absent() };
    let is_claim_or_snapshot = matches!(
        (source.at("apiGroup").text(), source.at("kind").text()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    [if reference.is_set() || is_claim_or_snapshot { source } else { source.absent() }, reference]
}

fn pair([source, reference]: [Field; 2]) {
    [source, reference].into_iter().filter(|source| source.is_set()).for_each(single);
    if !reference.at("namespace").is_zero() {
        reference.at("namespace").format(DNS_LABEL);
        source.forbidden("when `dataSourceRef` has a `namespace`");
    } else if source.is_set() && reference.is_set() && !is_same(source, reference) {
        source
            .fail_key(Code::InvalidValue, "this must be the same as `dataSourceRef`")
            .help("set only one of the two");
    }
}

fn single(source: Field) {
    source.at("name").required();
    let (group, kind) = (source.at("apiGroup"), source.at("kind").required());
    if !group.is_zero() {
        group.format(DNS_SUBDOMAIN);
    } else if kind.is_set() && kind.text() != "PersistentVolumeClaim" {
        group.missing().help("only the kind `PersistentVolumeClaim` needs no `apiGroup`");
    }
}

fn is_same(one: Field, other: Field) -> bool {
    ["apiGroup", "kind", "name"].iter().all(|name| one.at(name).given_text() == other.at(name).given_text())
}
