//! Every function and operator of the server: its overloads, how it is priced, and the release that brought it.
//! As `baseOpts` in `pkg/cel/environment`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use super::cost::Price::{self, *};
use super::types::Type;
use crate::gostd::scan::split_while;
use Since::{Always, AtOnce, Staged};

/// The 34 of 1.34.
#[derive(Clone, Copy)]
pub(super) enum Since {
    Always,
    /// Stored expressions get it in this release and new ones in the next, so that a server can be rolled back.
    Staged(u32),
    /// It came with a newer cel-go, for all expressions.
    AtOnce(u32),
}

pub(super) const KEYWORDS_AS_FIELDS: Since = Staged(31);
pub(super) const TWO_VARIABLE_LOOPS: Since = Staged(32);
pub(super) const CAMEL_CASE_EXISTS_ONE: Since = AtOnce(33);
pub(super) const LIST_EXTENSIONS: Since = Staged(34);
pub(super) const NETWORK: Since = Staged(30);
pub(super) const SHARED_DEVICES: Since = AtOnce(36);
/// The estimate follows sizes through the lists and maps that an expression builds, and takes each size at once.
pub(super) const SIZES_OF_ENTRIES: Since = AtOnce(33);
pub(super) const CHEAP_LIBRARY_EQUALITY: Since = AtOnce(32);
pub(super) const BOUNDED_INT_OR_STRING: Since = AtOnce(34);

/// What one release offers to an expression.
#[derive(Clone, Copy)]
pub(crate) struct Library {
    minor: u32,
    is_stored: bool,
}

impl Library {
    /// For new expressions.
    pub(crate) fn of_release(minor: u32) -> Self {
        Self { minor, is_stored: false }
    }

    /// For an expression that the old object has too.
    pub(crate) fn for_stored(self) -> Self {
        Self { is_stored: true, ..self }
    }

    pub(super) fn has(self, since: Since) -> bool {
        match since {
            Staged(minor) if self.is_stored => self.minor >= minor,
            _ => self.minor >= since.first_for_new(),
        }
    }
}

impl Since {
    pub(super) fn first_for_new(self) -> u32 {
        match self {
            Always => 0,
            Staged(minor) => minor + 1,
            AtOnce(minor) => minor,
        }
    }
}

/// Names, and the overloads that each of them has. A receiver stands before a dot. `A` and `B` are any types, and
/// `ORDERED`, `SUMMABLE`, `NUMBER` and `WHOLE` make one overload for each type of their [`FAMILIES`].
#[rustfmt::skip]
const TABLE: &[(Since, Price, &str, &str)] = &[
    // The language itself.
    (Always, Unit, "!", "(bool) bool"),
    (Always, Equality, "== !=", "(A, A) bool"),
    (Always, Order, "< <= > >=", "(ORDERED, ORDERED) bool; (int, NUMBER) bool; (uint, NUMBER) bool; (double, NUMBER) bool"),
    (Always, Addition, "+", "(bytes, bytes) bytes; (SUMMABLE, SUMMABLE) SUMMABLE; (duration, timestamp) timestamp; \
        (timestamp, duration) timestamp; (list(A), list(A)) list(A); (string, string) string"),
    (Always, Unit, "-", "(int) int; (double) double; (SUMMABLE, SUMMABLE) SUMMABLE; (timestamp, duration) timestamp; \
        (timestamp, timestamp) duration"),
    (Always, Unit, "* /", "(NUMBER, NUMBER) NUMBER"),
    (Always, Unit, "%", "(WHOLE, WHOLE) WHOLE"),
    (Always, Choice, "?:", "(bool, A, A) A"),
    (Always, Membership, "in", "(A, list(A)) bool; (A, map(A, B)) bool"),
    (Always, Index, "[]", "(list(A), int) A; (map(A, B), A) B; (optional(list(A)), int) optional(A); \
        (optional(map(A, B)), A) optional(B)"),
    (Always, Unit, "[?]", "(list(A), int) optional(A); (optional(list(A)), int) optional(A); (map(A, B), A) optional(B); \
        (optional(map(A, B)), A) optional(B)"),
    (Always, Unit, "size", "(bytes) int; bytes.() int; (list(A)) int; list(A).() int; (map(A, B)) int; map(A, B).() int; \
        (string) int; string.() int"),
    (Always, Unit, "type", "(A) type(A)"),
    (Always, Dyn, "dyn", "(A) dyn"),
    (Always, Unit, "bool", "(bool) bool; (string) bool"),
    (Always, ToBytes, "bytes", "(bytes) bytes; (string) bytes"),
    (Always, Unit, "double", "(NUMBER) double; (string) double"),
    (Always, Unit, "duration", "(duration) duration; (int) duration; (string) duration"),
    (Always, Unit, "int", "(NUMBER) int; (duration) int; (string) int; (timestamp) int"),
    (Always, ToText, "string", "(ORDERED) string; (IP) string; (CIDR) string"),
    (Always, Unit, "timestamp", "(timestamp) timestamp; (int) timestamp; (string) timestamp"),
    (Always, Unit, "uint", "(NUMBER) uint; (string) uint"),
    (Always, Contains, "contains", "string.(string) bool"),
    (Always, Affix, "startsWith endsWith", "string.(string) bool"),
    (Always, Matches, "matches", "(string, string) bool; string.(string) bool"),
    (Always, Unit, "getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek", "timestamp.() int; timestamp.(string) int"),
    (Always, Unit, "getHours getMinutes getSeconds getMilliseconds", "timestamp.() int; timestamp.(string) int; duration.() int"),

    // Optional values.
    (Always, Unit, "optional.of optional.ofNonZeroValue", "(A) optional(A)"),
    (Always, Unit, "optional.none", "() optional(A)"),
    (Always, Unit, "value", "optional(A).() A"),
    (Always, Unit, "hasValue", "optional(A).() bool"),
    (Always, Unit, "or", "optional(A).(optional(A)) optional(A)"),
    (Always, Unit, "orValue", "optional(A).(A) A"),
    (AtOnce(33), Unit, "first last", "list(A).() optional(A)"),
    (AtOnce(33), Unit, "optional.unwrap", "(list(optional(A))) list(A)"),
    (AtOnce(33), Unit, "unwrapOpt", "list(optional(A)).() list(A)"),

    // Text.
    (Always, Unit, "charAt", "string.(int) string"),
    (Always, Scan, "indexOf lastIndexOf", "list(A).(A) int; string.(string) int; string.(string, int) int"),
    (Always, Rewrite, "lowerAscii upperAscii trim", "string.() string"),
    (Always, Rewrite, "substring", "string.(int) string; string.(int, int) string"),
    (Always, Replace, "replace", "string.(string, string) string; string.(string, string, int) string"),
    (Always, Split, "split", "string.(string) list(string); string.(string, int) list(string)"),
    (Always, Join, "join", "list(string).() string; list(string).(string) string"),
    (Always, Format, "format", "string.(list(dyn)) string"),
    (Always, Quote, "strings.quote", "(string) string"),
    (Always, Find, "find", "string.(string) string"),
    (Always, Find, "findAll", "string.(string) list(string); string.(string, int) list(string)"),

    // Lists.
    (Always, Scan, "isSorted", "list(ORDERED).() bool"),
    (Always, Scan, "min max", "list(ORDERED).() ORDERED"),
    (Always, Scan, "sum", "list(SUMMABLE).() SUMMABLE"),
    (Always, Sets(1), "sets.contains sets.intersects", "(list(A), list(A)) bool"),
    (Always, Sets(2), "sets.equivalent", "(list(A), list(A)) bool"),
    (LIST_EXTENSIONS, Slice, "slice", "list(A).(int, int) list(A)"),
    (LIST_EXTENSIONS, Flatten, "flatten", "list(list(A)).() list(A); list(dyn).(int) list(dyn)"),
    (LIST_EXTENSIONS, Sort, "sort", "list(ORDERED).() list(ORDERED)"),
    (LIST_EXTENSIONS, Sort, "@sortBy", "list(A).(list(ORDERED)) list(A)"),
    (LIST_EXTENSIONS, Range, "lists.range", "(int) list(int)"),
    (LIST_EXTENSIONS, Reverse, "reverse", "list(A).() list(A)"),
    (LIST_EXTENSIONS, Distinct, "distinct", "list(A).() list(A)"),
    (Staged(37), Scan, "includes", "dyn.(dyn) bool"),

    // URLs and addresses.
    (Always, Rewrite, "url", "(string) URL"),
    (Always, Unit, "isURL", "(string) bool"),
    (Always, Unit, "getScheme getHost getHostname getPort getEscapedPath", "URL.() string"),
    (Always, Unit, "getQuery", "URL.() map(string, list(string))"),
    (NETWORK, Parse(1), "ip", "(string) IP; CIDR.() IP"),
    (NETWORK, Parse(1), "cidr", "(string) CIDR"),
    (NETWORK, Parse(1), "isIP isCIDR", "(string) bool"),
    (NETWORK, Parse(2), "ip.isCanonical", "(string) bool"),
    (NETWORK, Unit, "family", "IP.() int"),
    (NETWORK, Unit, "isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast", "IP.() bool"),
    (NETWORK, ContainsIp, "containsIP", "CIDR.(string) bool; CIDR.(IP) bool"),
    (NETWORK, ContainsCidr, "containsCIDR", "CIDR.(string) bool; CIDR.(CIDR) bool"),
    (NETWORK, Unit, "prefixLength", "CIDR.() int"),
    (NETWORK, Unit, "masked", "CIDR.() CIDR"),

    // Quantities and versions.
    (Always, Parse(1), "quantity", "(string) Quantity"),
    (Always, Parse(1), "isQuantity", "(string) bool"),
    (Always, Unit, "sign", "(Quantity) int"),
    (Always, Unit, "isGreaterThan isLessThan", "Quantity.(Quantity) bool; Semver.(Semver) bool"),
    (Always, Unit, "compareTo", "Quantity.(Quantity) int; Semver.(Semver) int"),
    (Always, Unit, "asApproximateFloat", "Quantity.() double"),
    (Always, Unit, "asInteger", "Quantity.() int"),
    (Always, Unit, "isInteger", "Quantity.() bool"),
    (Always, Unit, "add sub", "Quantity.(Quantity) Quantity; Quantity.(int) Quantity"),
    (Staged(33), Parse(1), "semver", "(string) Semver; (string, bool) Semver"),
    (Staged(33), Parse(1), "isSemver", "(string) bool; (string, bool) bool"),
    (Staged(33), Unit, "major minor patch", "Semver.() int"),

    // Named formats.
    (Staged(31), Unit, "format.named", "(string) optional(Format)"),
    (Staged(31), Unit, "format.byte format.date format.datetime format.dns1035Label format.dns1035LabelPrefix \
        format.dns1123Label format.dns1123LabelPrefix format.dns1123Subdomain format.dns1123SubdomainPrefix \
        format.labelValue format.qualifiedName format.uri format.uuid", "() Format"),
    (Staged(31), Validate, "validate", "Format.(string) optional(list(string))"),

    // Authorization. Only a cluster can run these.
    (Always, Unit, "path", "Authorizer.(string) PathCheck"),
    (Always, Unit, "group", "Authorizer.(string) GroupCheck"),
    (Always, Unit, "serviceAccount", "Authorizer.(string, string) Authorizer"),
    (Always, Unit, "resource", "GroupCheck.(string) ResourceCheck"),
    (Always, Unit, "subresource namespace name", "ResourceCheck.(string) ResourceCheck"),
    (Staged(31), Unit, "fieldSelector labelSelector", "ResourceCheck.(string) ResourceCheck"),
    (Always, Unit, "check", "PathCheck.(string) Decision; ResourceCheck.(string) Decision"),
    (Always, Unit, "allowed errored", "Decision.() bool"),
    (Always, Unit, "reason error", "Decision.() string"),
];

const FAMILIES: [(&str, &str); 4] = [
    ("ORDERED", "int uint double bool duration timestamp string bytes"),
    ("SUMMABLE", "int uint double duration"),
    ("NUMBER", "int uint double"),
    ("WHOLE", "int uint"),
];

const OPAQUE: &str =
    "Authorizer CIDR Decision Format GroupCheck IP PathCheck Quantity ResourceCheck Semver URL";

pub(super) struct Function {
    pub(super) since: Since,
    pub(super) price: Price,
    signatures: &'static str,
    /// Read when first checked, since running needs none.
    overloads: OnceLock<Vec<Overload>>,
}

/// `A` is `Type::Open(0)`, and `B` is `Type::Open(1)`.
pub(super) struct Overload {
    pub(super) is_method: bool,
    /// The receiver is the first.
    pub(super) parameters: Vec<Type<'static>>,
    pub(super) result: Type<'static>,
}

static FUNCTIONS: LazyLock<BTreeMap<&str, Function>> = LazyLock::new(|| {
    let of_row = |&(since, price, names, signatures): &(Since, Price, &'static str, &'static str)| {
        names
            .split(' ')
            .map(move |name| (name, Function { since, price, signatures, overloads: <_>::default() }))
    };
    TABLE.iter().flat_map(of_row).collect()
});

/// In any release.
pub(super) fn named(name: &str) -> Option<&'static Function> {
    FUNCTIONS.get(name)
}

impl Function {
    pub(super) fn overloads(&self) -> &[Overload] {
        self.overloads.get_or_init(|| self.spelled_out().filter_map(|it| Overload::read(&it)).collect())
    }

    fn spelled_out(&self) -> impl Iterator<Item = String> {
        self.signatures.split("; ").flat_map(|signature| {
            match FAMILIES.iter().find(|(family, _)| signature.contains(family)) {
                Some((family, members)) => {
                    members.split(' ').map(|it| signature.replace(family, it)).collect()
                }
                None => vec![signature.to_owned()],
            }
        })
    }
}

impl Overload {
    fn read(signature: &str) -> Option<Self> {
        let (receiver, rest) = match signature.split_once('.') {
            Some((receiver, rest)) => (Some(read_type(receiver)?.0), rest),
            None => (None, signature),
        };
        let (arguments, rest) = read_types(rest)?;
        let (result, _) = read_type(rest.trim_start()).filter(|(_, rest)| rest.is_empty())?;
        Some(Self {
            is_method: receiver.is_some(),
            parameters: receiver.into_iter().chain(arguments).collect(),
            result,
        })
    }
}

/// In brackets.
fn read_types(text: &str) -> Option<(Vec<Type<'static>>, &str)> {
    let (mut types, mut rest) = (Vec::new(), text.strip_prefix('(')?);
    loop {
        if let Some(rest) = rest.strip_prefix(')') {
            return Some((types, rest));
        }
        let (next, after) = read_type(rest.trim_start_matches(", "))?;
        types.push(next);
        rest = after;
    }
}

fn read_type(text: &str) -> Option<(Type<'static>, &str)> {
    let (name, rest) = split_while(text, |c| c.is_ascii_alphabetic());
    let (parameters, rest) = read_types(rest).unwrap_or((Vec::new(), rest));
    let read = match (name, parameters.as_slice()) {
        ("A", []) => Type::Open(0),
        ("B", []) => Type::Open(1),
        ("dyn", []) => Type::Dyn,
        ("bool", []) => Type::Bool,
        ("int", []) => Type::Int,
        ("uint", []) => Type::Uint,
        ("double", []) => Type::Double,
        ("string", []) => Type::Text,
        ("bytes", []) => Type::Bytes,
        ("duration", []) => Type::Duration,
        ("timestamp", []) => Type::Time,
        ("list", [item]) => Type::list(item.clone()),
        ("map", [key, value]) => Type::map(key.clone(), value.clone()),
        ("optional", [value]) => Type::optional(value.clone()),
        ("type", [meant]) => Type::Meta(Arc::new(meant.clone())),
        _ => Type::Opaque(OPAQUE.split(' ').find(|known| *known == name)?),
    };
    Some((read, rest))
}

#[cfg(test)]
mod tests {
    use super::{FUNCTIONS, TABLE};

    #[test]
    fn each_name_has_one_row_and_each_signature_can_be_read() {
        assert_eq!(FUNCTIONS.len(), TABLE.iter().flat_map(|row| row.2.split(' ')).count());
        for (name, function) in &*FUNCTIONS {
            assert_eq!(function.overloads().len(), function.spelled_out().count(), "{name}");
        }
    }
}
