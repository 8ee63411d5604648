//! The fields of the mode `Resources`. Crossplane drops any other, where the functions would refuse it.

use serde_json::{Map, Value};

use super::defaults;
use crate::diagnostic::suggest::{did_you_mean, nearest};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::object::Read;
use crate::path::Path;

/// A map, or each map of a list. A value of the wrong type is left for the function to refuse.
struct Part {
    plain: &'static [&'static str],
    parts: &'static [(&'static str, Part)],
    complete: fn(&mut Map<String, Value>),
}

const fn plain(plain: &'static [&'static str]) -> Part {
    Part { plain, parts: &[], complete: |_| {} }
}

const SPEC: Part = Part {
    parts: &[
        ("environment", ENVIRONMENT),
        ("patchSets", Part { parts: &[("patches", PATCH)], ..plain(&["name"]) }),
        ("resources", RESOURCE),
    ],
    complete: defaults::resource_names,
    plain: &[],
};
const ENVIRONMENT: Part = Part {
    parts: &[
        (
            "environmentConfigs",
            Part { parts: &[("ref", plain(&["name"])), ("selector", SELECTOR)], ..plain(&["type"]) },
        ),
        ("patches", PATCH),
        ("policy", plain(&["resolution", "resolve"])),
    ],
    ..plain(&["defaultData"])
};
const SELECTOR: Part = Part {
    parts: &[("matchLabels", plain(&["type", "key", "value", "valueFromFieldPath", "fromFieldPathPolicy"]))],
    ..plain(&["mode", "minMatch", "maxMatch", "sortByFieldPath"])
};
const RESOURCE: Part = Part {
    parts: &[
        ("patches", PATCH),
        ("connectionDetails", CONNECTION_DETAIL),
        ("readinessChecks", READINESS_CHECK),
    ],
    plain: &["name", "base"],
    complete: defaults::resource,
};
const CONNECTION_DETAIL: Part = Part {
    complete: defaults::connection_detail,
    ..plain(&["name", "type", "value", "fromConnectionSecretKey", "fromFieldPath"])
};
const READINESS_CHECK: Part = Part {
    parts: &[("matchCondition", Part { complete: defaults::condition, ..plain(&["type", "status"]) })],
    ..plain(&["type", "fieldPath", "matchString", "matchInteger"])
};
const PATCH: Part = Part {
    parts: &[("combine", COMBINE), ("policy", POLICY), ("transforms", TRANSFORM)],
    ..plain(&["type", "patchSetName", "fromFieldPath", "toFieldPath"])
};
const COMBINE: Part = Part {
    parts: &[("string", plain(&["fmt"])), ("variables", plain(&["fromFieldPath"]))],
    ..plain(&["strategy"])
};
const POLICY: Part = Part {
    plain: &["fromFieldPath"],
    parts: &[("mergeOptions", plain(&["appendSlice", "keepMapValues"]))],
    complete: defaults::policy,
};
const TRANSFORM: Part = Part {
    plain: &["type", "map"],
    parts: &[
        ("convert", plain(&["toType", "format"])),
        ("match", Part { parts: &[("patterns", PATTERN)], ..plain(&["fallbackValue", "fallbackTo"]) }),
        ("math", Part { complete: defaults::math, ..plain(&["type", "multiply", "clampMin", "clampMax"]) }),
        ("string", STRING),
    ],
    complete: defaults::transform,
};
const PATTERN: Part = Part { complete: defaults::pattern, ..plain(&["type", "literal", "regexp", "result"]) };
const STRING: Part = Part {
    plain: &["type", "fmt", "convert", "trim"],
    parts: &[("regexp", plain(&["match", "group"])), ("join", plain(&["separator"]))],
    complete: defaults::string,
};

/// Makes the fields of a Composition's `spec` fit the functions. Every list keeps its positions.
pub(super) fn convert(spec: &mut Value, warnings: &mut Vec<Diagnostic>) {
    SPEC.convert(spec, &Path::of_keys(&["spec"]), warnings);
}

impl Part {
    fn convert(&self, value: &mut Value, at: &Path, warnings: &mut Vec<Diagnostic>) {
        match value {
            Value::Object(map) => self.convert_map(map, at, warnings),
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if let Some(map) = item.as_object_mut() {
                        self.convert_map(map, &at.index(index), warnings);
                    }
                }
            }
            _ => {}
        }
    }

    fn convert_map(&self, map: &mut Map<String, Value>, at: &Path, warnings: &mut Vec<Diagnostic>) {
        map.retain(|field, value| {
            if let Some((_, part)) = self.parts.iter().find(|(name, _)| name == field) {
                part.convert(value, &at.key(field), warnings);
            } else if !self.plain.contains(&field.as_str()) {
                warnings.push(self.unknown(field).with_path(at.key(field)));
                return false;
            }
            true
        });
        warnings.extend(integer_format(map, at));
        (self.complete)(map);
    }

    fn unknown(&self, field: &str) -> Diagnostic {
        let known = self.plain.iter().copied().chain(self.parts.iter().map(|(name, _)| *name));
        let help = nearest(field, known).map(did_you_mean);
        let message = format!("unknown field {}, which Crossplane drops", quote(field));
        Diagnostic { help, ..Diagnostic::warning(Code::InvalidComposition, message) }
    }
}

/// Crossplane's own engine reads whole numbers as integers, and the function reads doubles.
fn integer_format(patch: &Map<String, Value>, at: &Path) -> Option<Diagnostic> {
    let (user, at) = match patch.get("combine") {
        Some(combine) => (combine, at.key("combine")),
        None => (patch.get("transforms")?.get(0)?, at.key("transforms").index(0)),
    };
    let is_flag = |letter: char| letter.is_ascii_digit() || "+-# []".contains(letter);
    let format = user["string"]["fmt"].text().replace("%%", "");
    format.split('%').skip(1).any(|verb| verb.trim_start_matches(is_flag).starts_with('d')).then(|| {
        let message =
            "`%d` prints `%!d(float64=…)` in a pipeline, though not in Crossplane's own mode `Resources`";
        Diagnostic::warning(Code::InvalidComposition, message)
            .with_path(at.key("string").key("fmt"))
            .with_help("put a `convert` to `int64` before it")
    })
}
