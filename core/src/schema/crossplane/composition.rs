//! The schema of a Composition, in both modes.

use serde_json::Value;

use super::notation::{any, embedded, flag, immutable, list, map, object, one_of, open, text, texts, whole};

pub(super) fn schema() -> Value {
    let spec = object(&[
        ("compositeTypeRef!", immutable(texts("apiVersion! kind!"))),
        ("mode", one_of("Pipeline Resources")),
        ("pipeline", list(step())),
        ("resources", list(resource())),
        ("patchSets", list(object(&[("name!", text()), ("patches!", list(patch()))]))),
        ("environment", open()),
        ("writeConnectionSecretsToNamespace", text()),
        ("publishConnectionDetailsWithStoreConfigRef", texts("name!")),
    ]);
    object(&[("spec", spec)])
}

fn step() -> Value {
    let credential = object(&[
        ("name!", text()),
        ("source!", one_of("None Secret")),
        ("secretRef", texts("name! namespace!")),
    ]);
    let required = object(&[
        ("requirementName! apiVersion! kind! name namespace", text()),
        ("matchLabels", map(text())),
    ]);
    let requirements = object(&[
        ("requiredResources", list(required)),
        ("requiredSchemas", list(texts("requirementName! apiVersion! kind!"))),
    ]);
    object(&[
        ("step!", text()),
        ("functionRef!", texts("name!")),
        ("input", embedded()),
        ("credentials", list(credential)),
        ("requirements", requirements),
    ])
}

fn resource() -> Value {
    let detail = object(&[
        ("name value fromConnectionSecretKey fromFieldPath", text()),
        ("type", one_of("FromConnectionSecretKey FromFieldPath FromValue")),
    ]);
    let check = object(&[
        ("type!", one_of("MatchString MatchInteger NonEmpty MatchCondition MatchTrue MatchFalse None")),
        ("fieldPath matchString", text()),
        ("matchInteger", whole()),
        ("matchCondition", texts("type status")),
    ]);
    object(&[
        ("name", text()),
        ("base!", embedded()),
        ("patches", list(patch())),
        ("connectionDetails", list(detail)),
        ("readinessChecks", list(check)),
    ])
}

fn patch() -> Value {
    let types = "FromCompositeFieldPath ToCompositeFieldPath CombineFromComposite CombineToComposite PatchSet \
        FromEnvironmentFieldPath ToEnvironmentFieldPath CombineFromEnvironment CombineToEnvironment";
    let combine = object(&[
        ("strategy!", one_of("string")),
        ("string", texts("fmt!")),
        ("variables!", list(texts("fromFieldPath!"))),
    ]);
    let policy = object(&[
        ("fromFieldPath", one_of("Optional Required")),
        ("mergeOptions", object(&[("appendSlice keepMapValues", flag())])),
    ]);
    object(&[
        ("type", one_of(types)),
        ("fromFieldPath toFieldPath patchSetName", text()),
        ("combine", combine),
        ("policy", policy),
        ("transforms", list(transform())),
    ])
}

fn transform() -> Value {
    let convert = object(&[
        ("toType!", one_of("string int int64 bool float64 object array")),
        ("format", one_of("none quantity json")),
    ]);
    let pattern =
        object(&[("type", one_of("literal regexp")), ("literal regexp", text()), ("result!", any())]);
    let matching = object(&[
        ("patterns", list(pattern)),
        ("fallbackValue", any()),
        ("fallbackTo", one_of("Value Input")),
    ]);
    let math =
        object(&[("type", one_of("Multiply ClampMin ClampMax")), ("multiply clampMin clampMax", whole())]);
    let string = object(&[
        ("type", one_of("Format Convert TrimPrefix TrimSuffix Regexp Join")),
        ("fmt trim", text()),
        ("convert", one_of("ToUpper ToLower ToBase64 FromBase64 ToJson ToSha1 ToSha256 ToSha512 ToAdler32")),
        ("regexp", object(&[("match!", text()), ("group", whole())])),
        ("join", texts("separator!")),
    ]);
    object(&[
        ("type!", one_of("map match math string convert")),
        ("convert", convert),
        ("map", map(any())),
        ("match", matching),
        ("math", math),
        ("string", string),
    ])
}
