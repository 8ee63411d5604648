//! Reads `bundle.txt`, as little of it as a job needs.
//!
//! After a first line that lists the Kubernetes versions, the file is a series of blocks, each headed by
//! `# NAME`. A line has columns between tabs; the first lists the versions it holds for, or is `*` for all.
//!
//! - The block `kinds` has: kind, apiVersion, struct, plural, then attributes. It is sorted by kind.
//! - The other blocks are structs, sorted by name. They have: field, type, then attributes, sorted by field.
//!   A type is a scalar, a struct, `[]TYPE` for a list or `{}TYPE` for a map.

use std::borrow::Cow;
use std::str::Split;
use std::sync::{LazyLock, OnceLock};

use super::kind::Resource;
use super::node::{Alternative, Fields, ListType, Node, Shape};

static BUNDLE: &str = include_str!("bundle.txt");
static NEWEST: LazyLock<Release> = LazyLock::new(|| Release::new(versions().last().unwrap_or_default()));
static OLDER: LazyLock<Vec<Release>> =
    LazyLock::new(|| versions().filter(|version| *version != NEWEST.version).map(Release::new).collect());

/// Stored fingerprints were made with no later version. A later one knows more fields and kinds, and so would
/// spell their zeros and match their lists in other ways.
const LAST_IN_FINGERPRINTS: &str = "1.34";
const OBJECT_META: &str = "meta.v1.ObjectMeta";

type Columns = Split<'static, char>;

pub(super) fn versions() -> impl Iterator<Item = &'static str> {
    let header = BUNDLE.lines().next().unwrap_or_default();
    header.rsplit(' ').next().unwrap_or_default().split(',')
}

/// The name and text of each block. `#` occurs nowhere else, and a search for one character is fast.
fn blocks() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUNDLE
        .split('#')
        .skip(1)
        .filter_map(|block| block.split_once('\n'))
        .map(|(name, text)| (name.trim(), text))
}

/// The part of the bundle that holds for one Kubernetes version.
pub(super) struct Release {
    pub(super) version: &'static str,
    kinds: OnceLock<Vec<BuiltinKind>>,
    structs: OnceLock<Vec<BuiltinStruct>>,
    standard: OnceLock<[(Cow<'static, str>, Node); 3]>,
}

impl Release {
    pub(super) fn newest() -> &'static Self {
        &NEWEST
    }

    pub(super) fn find(version: &str) -> Option<&'static Self> {
        std::iter::once(Self::newest()).chain(OLDER.iter()).find(|release| release.version == version)
    }

    /// This version, or [`LAST_IN_FINGERPRINTS`] if that is earlier.
    pub(super) fn for_fingerprints(&'static self) -> &'static Self {
        let first = versions().find(|version| [self.version, LAST_IN_FINGERPRINTS].contains(version));
        first.and_then(Self::find).unwrap_or(self)
    }

    fn new(version: &'static str) -> Self {
        Self { version, kinds: OnceLock::new(), structs: OnceLock::new(), standard: OnceLock::new() }
    }

    pub(super) fn kinds(&self) -> &[BuiltinKind] {
        self.kinds.get_or_init(|| {
            let (_, text) = blocks().next().unwrap_or_default();
            self.rows(text).filter_map(BuiltinKind::read).collect()
        })
    }

    pub(super) fn kinds_named(&self, name: &str) -> impl Iterator<Item = &BuiltinKind> {
        let kinds = self.kinds();
        let first = kinds.partition_point(|known| known.kind < name);
        kinds.iter().skip(first).take_while(move |known| known.kind == name)
    }

    pub(super) fn object_meta(&'static self) -> &'static Node {
        &self.standard_fields()[2].1
    }

    /// What every whole object has.
    pub(super) fn standard_fields(&'static self) -> &'static [(Cow<'static, str>, Node); 3] {
        self.standard.get_or_init(|| {
            let string = || Node { shape: Shape::String, ..Node::default() };
            let metadata = Node { drops_zero: true, ..self.read_type(OBJECT_META) };
            [("apiVersion".into(), string()), ("kind".into(), string()), ("metadata".into(), metadata)]
        })
    }

    fn rows(&self, block: &'static str) -> impl Iterator<Item = Columns> {
        block.lines().filter_map(|line| {
            let mut columns = line.split('\t');
            let versions = columns.next()?;
            (versions == "*" || versions.split(',').any(|version| version == self.version)).then_some(columns)
        })
    }

    fn find_struct(&'static self, name: &str) -> Option<&'static BuiltinStruct> {
        let structs = self.structs.get_or_init(|| {
            let undecoded =
                |(name, text)| BuiltinStruct { name, text, release: self, fields: OnceLock::new() };
            blocks().skip(1).map(undecoded).collect()
        });
        structs.get(structs.binary_search_by_key(&name, |known| known.name).ok()?)
    }

    fn read_type(&'static self, name: &str) -> Node {
        let element = |prefix| Some(Box::new(self.read_type(name.strip_prefix(prefix)?)));
        let node = match (element("[]"), element("{}"), scalar(name)) {
            (items @ Some(_), ..) => Node { shape: Shape::List, items, ..Node::default() },
            (_, values @ Some(_), _) => Node { shape: Shape::Map, values, ..Node::default() },
            (.., Some(shape)) => Node { shape, has_microseconds: name == "microTime", ..Node::default() },
            _ => Node { shape: Shape::Struct, builtin: self.find_struct(name), ..Node::default() },
        };
        Node { is_builtin: true, ..node }
    }

    fn read_field(&'static self, mut columns: Columns) -> Option<(Cow<'static, str>, Node)> {
        let name = columns.next()?;
        let mut field = Node { drops_zero: true, ..self.read_type(columns.next()?) };
        for column in columns {
            match attribute(column) {
                ("zero", _) => field.drops_zero = false,
                ("default", json) => field.default = serde_json::from_str(json).ok(),
                #[cfg(feature = "validate")]
                ("enum", json) => innermost(&mut field)
                    .checks
                    .keywords
                    .extend(serde_json::from_str(json).map(super::Keyword::Allowed)),
                ("list", name) => field.list_type = ListType::parse(name),
                ("keys", keys) => field.list_keys = words(keys),
                ("map", name) => field.is_atomic_map = name == "atomic",
                ("patch", strategy) => field.patch_strategy = strategy,
                ("mergeKey", key) => field.patch_merge_key = Some(key),
                ("or", "Bool") => innermost(&mut field).alternative = Some(Alternative::Boolean),
                ("or", "Array") => innermost(&mut field).alternative = Some(Alternative::Schemas),
                ("or", "StringArray") => innermost(&mut field).alternative = Some(Alternative::Strings),
                _ => {}
            }
        }
        Some((Cow::Borrowed(name), field))
    }
}

pub(super) struct BuiltinKind {
    kind: &'static str,
    pub(super) api_version: &'static str,
    type_name: &'static str,
    rest: Columns,
    resource: OnceLock<Box<Resource>>,
    root: OnceLock<Box<Node>>,
}

impl BuiltinKind {
    fn read(mut columns: Columns) -> Option<Self> {
        let (kind, api_version, type_name) = (columns.next()?, columns.next()?, columns.next()?);
        Some(Self {
            kind,
            api_version,
            type_name,
            rest: columns,
            resource: OnceLock::new(),
            root: OnceLock::new(),
        })
    }

    pub(super) fn root(&self, release: &'static Release) -> &Node {
        self.root.get_or_init(|| Box::new(release.read_type(self.type_name)))
    }

    pub(super) fn resource(&self) -> &Resource {
        self.resource.get_or_init(|| {
            let mut columns = self.rest.clone();
            let mut resource = Resource {
                api_version: self.api_version.to_owned(),
                kind: self.kind.to_owned(),
                plural: columns.next().unwrap_or_default().to_owned(),
                namespaced: true,
                served: true,
                ..Resource::default()
            };
            for column in columns {
                match attribute(column) {
                    ("cluster", _) => resource.namespaced = false,
                    ("off", _) => resource.served = false,
                    ("verbs", list) => resource.verbs = words(list),
                    ("sub", list) => resource.subresources = words(list),
                    ("short", list) => resource.short_names = words(list),
                    _ => {}
                }
            }
            Box::new(resource)
        })
    }
}

pub(super) struct BuiltinStruct {
    /// Such as `core.v1.Container`.
    pub(super) name: &'static str,
    text: &'static str,
    pub(super) release: &'static Release,
    fields: OnceLock<Fields>,
}

impl BuiltinStruct {
    pub(super) fn fields(&self) -> &Fields {
        let release = self.release;
        self.fields
            .get_or_init(|| release.rows(self.text).filter_map(|row| release.read_field(row)).collect())
    }
}

fn scalar(name: &str) -> Option<Shape> {
    Some(match name {
        "string" => Shape::String,
        "bytes" => Shape::Bytes,
        "time" | "microTime" => Shape::Time,
        "int32" => Shape::Int32,
        "int64" => Shape::Int64,
        "number" => Shape::Number,
        "boolean" => Shape::Boolean,
        "quantity" => Shape::Quantity,
        "intOrString" => Shape::IntOrString,
        "any" => Shape::Any,
        _ => return None,
    })
}

/// The items of a list or the values of a map; otherwise the field itself.
fn innermost(field: &mut Node) -> &mut Node {
    match field {
        Node { items: Some(element), .. } | Node { values: Some(element), .. } => innermost(element),
        _ => field,
    }
}

fn attribute(column: &str) -> (&str, &str) {
    column.split_once('=').unwrap_or((column, ""))
}

fn words(list: &str) -> Vec<String> {
    list.split(',').map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(version: &str, api_version: &str, kind: &str, path: &str) -> Option<&'static Node> {
        let release = Release::find(version).unwrap();
        let root = release.kinds_named(kind).find(|known| known.api_version == api_version)?.root(release);
        path.split('.').try_fold(root, |node, step| if step == "0" { node.item() } else { node.field(step) })
    }

    fn pod(path: &str) -> &'static Node {
        node("1.34", "v1", "Pod", path).unwrap()
    }

    #[test]
    fn every_line_decodes_and_every_table_is_sorted() {
        assert_eq!(BUNDLE.matches('#').count(), BUNDLE.matches("\n# ").count());
        assert!(blocks().skip(1).is_sorted_by_key(|(name, _)| name));
        for release in versions().map(|version| Release::find(version).unwrap()) {
            assert!(release.kinds().is_sorted_by_key(|known| known.kind));
            assert!(release.kinds().iter().all(|kind| kind.root(release).field("apiVersion").is_some()));
            for (name, text) in blocks().skip(1) {
                let fields = release.find_struct(name).unwrap().fields();
                assert!(fields.is_sorted_by(|a, b| a.0 < b.0), "{name}");
                for row in release.rows(text) {
                    let line = row.clone().collect::<Vec<_>>().join(" ");
                    let (_, mut field) = release.read_field(row).unwrap();
                    assert_eq!(field.default.is_some(), line.contains(" default="), "{line}");
                    let inner = innermost(&mut field);
                    assert_eq!(inner.shape == Shape::Struct, inner.type_name().is_some(), "{line}");
                    assert_eq!(inner.checks.keywords.is_empty(), !line.contains(" enum="), "{line}");
                }
            }
        }
    }

    #[test]
    fn lists_know_their_keys_and_strategies() {
        let ports = pod("spec.containers.0.ports");
        assert_eq!(ports.list_type, ListType::Map);
        assert_eq!(ports.list_keys.as_slice(), ["containerPort", "protocol"]);
        assert_eq!(ports.patch_merge_key, Some("containerPort"));
        assert_eq!(pod("spec.containers.0.ports.0.protocol").default.as_ref().unwrap(), "TCP");
        assert!(
            pod("spec.volumes").has_patch_strategy("merge")
                && pod("spec.volumes").has_patch_strategy("retainKeys")
        );
        assert!(!pod("spec.tolerations").has_patch_strategy("merge"));
        assert!(pod("spec.nodeSelector").is_atomic_map);
        assert_eq!(pod("metadata.finalizers").list_type, ListType::Set);
        assert_eq!(pod("spec.containers.0").type_name(), Some("Container"));
        assert_eq!(pod("spec.containers.0.resources.limits.cpu").shape, Shape::Quantity);
    }

    #[test]
    fn fields_belong_to_their_versions() {
        assert!(node("1.30", "v1", "Pod", "spec.resources").is_none());
        assert!(node("1.32", "v1", "Pod", "spec.resources").is_some());
    }

    #[test]
    fn zero_values_are_kept_where_the_server_keeps_them() {
        for kept in ["spec.automountServiceAccountToken", "spec.volumes.0.emptyDir", "metadata.labels.a"] {
            assert!(!pod(kept).drops_zero, "{kept}");
        }
        for dropped in
            ["spec.hostNetwork", "spec.containers.0.imagePullPolicy", "spec.containers.0.resources"]
        {
            assert!(pod(dropped).drops_zero, "{dropped}");
        }
        assert!(!node("1.34", "apps/v1", "Deployment", "spec.replicas").unwrap().drops_zero);
        assert!(node("1.34", "v1", "Service", "spec.ports.0.targetPort").unwrap().drops_zero);
    }
}
