//! Which operations, jobs, records and enums Kotlin, Swift and Ruby get, and under which names.

use std::collections::BTreeSet;

use crate::generate::model::{Model, Operation};

/// The jobs after it serve resource handles and edits, which these languages do not have.
const LAST_JOB: &str = "import";

/// These two operations serve only resource handles.
pub(crate) const FOR_HANDLES: &str = "manifestOf";
const FOR_CLEAN_UPS: &str = "planCleanUp";

/// What the handwritten code takes and gives.
const ROOTS: [&str; 6] =
    ["SchemasRequest", "ClientOptions", "Credentials", "MemorySettings", "Diagnostic", "LogLevel"];

pub(super) fn operations(model: &Model) -> impl Iterator<Item = &Operation> {
    model.operations.iter().filter(|operation| ![FOR_HANDLES, FOR_CLEAN_UPS].contains(&&*operation.name))
}

pub(super) fn jobs(model: &Model) -> &[Operation] {
    model.jobs.split_inclusive(|job| job.name == LAST_JOB).next().unwrap_or_default()
}

/// The names of the records and enums that a caller meets.
pub(super) fn types(model: &Model) -> BTreeSet<&str> {
    let calls = || operations(model).chain(jobs(model));
    let mut reached = model.types_used_by(&ROOTS, calls());
    // The fields of a whole request are the parameters of its function, and `Found` is an optional object.
    for name in calls().map(|call| call.request.as_str()).chain(["SchemasRequest", "Found"]) {
        reached.remove(name);
    }
    reached
}

/// Avoids the names that the target languages have a use for.
pub(super) fn public_name(name: &str) -> &str {
    match name {
        // `import kmanifest.*` would hide Kotlin's annotation.
        "Target" => "ObjectRef",
        // A keyword of Java and Swift.
        "import" => "importObject",
        _ => name,
    }
}
