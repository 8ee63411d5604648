//! The fields of patch-and-transform's input.

use crate::render::builtin::input::Fields;
use crate::render::builtin::input::Shape::{self, Any, List, Map, Text, Whole};

pub(super) const INPUT: Fields = &[
    ("resources", List(&Shape::Fields(RESOURCE))),
    ("patchSets", List(&Shape::Fields(&[("name", Text), ("patches", PATCHES)]))),
    ("environment", Shape::Fields(&[("patches", PATCHES)])),
    (
        "writeConnectionSecretToRef",
        Shape::Fields(&[("name", Text), ("namespace", Text), ("patches", PATCHES)]),
    ),
];
const RESOURCE: Fields = &[
    ("name", Text),
    ("base", Map(&Any)),
    ("patches", PATCHES),
    ("readinessChecks", List(&Shape::Fields(READINESS_CHECK))),
    ("connectionDetails", List(&Shape::Fields(CONNECTION_DETAIL))),
];
const READINESS_CHECK: Fields = &[
    ("type", Text),
    ("fieldPath", Text),
    ("matchString", Text),
    ("matchInteger", Whole),
    ("matchCondition", Shape::Fields(&[("type", Text), ("status", Text)])),
];
const CONNECTION_DETAIL: Fields = &[
    ("name", Text),
    ("type", Text),
    ("value", Text),
    ("fromConnectionSecretKey", Text),
    ("fromFieldPath", Text),
];

const PATCHES: Shape = List(&Shape::Fields(&[
    ("type", Text),
    ("patchSetName", Text),
    ("fromFieldPath", Text),
    ("toFieldPath", Text),
    ("combine", Shape::Fields(COMBINE)),
    ("transforms", List(&Shape::Fields(TRANSFORM))),
    (
        "policy",
        Shape::Fields(&[("fromFieldPath", Text), ("toFieldPath", Text), ("mergeOptions", Shape::Absent)]),
    ),
]));
const COMBINE: Fields = &[
    ("strategy", Text),
    ("string", Shape::Fields(&[("fmt", Text)])),
    ("variables", List(&Shape::Fields(&[("fromFieldPath", Text)]))),
];

const TRANSFORM: Fields = &[
    ("type", Text),
    ("map", Map(&Any)),
    ("match", Shape::Fields(MATCH)),
    ("math", Shape::Fields(&[("type", Text), ("multiply", Whole), ("clampMin", Whole), ("clampMax", Whole)])),
    ("string", Shape::Fields(STRING)),
    ("convert", Shape::Fields(&[("toType", Text), ("format", Text)])),
];
const MATCH: Fields = &[
    (
        "patterns",
        List(&Shape::Fields(&[("type", Text), ("literal", Text), ("regexp", Text), ("result", Any)])),
    ),
    ("fallbackValue", Any),
    ("fallbackTo", Text),
];
const STRING: Fields = &[
    ("type", Text),
    ("fmt", Text),
    ("convert", Text),
    ("trim", Text),
    ("regexp", Shape::Fields(&[("match", Text), ("group", Whole)])),
    ("join", Shape::Fields(&[("separator", Text)])),
    ("replace", Shape::Fields(&[("search", Text), ("replace", Text)])),
];
