//! Notices a name that the server takes, but of which a controller makes a name or label that it refuses.

use serde_json::Value;

use super::names::known;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Read;
use crate::path::Path;

const LONGEST_LABEL: usize = 63;
const LONGEST_NAME: usize = 253;
/// A `-` and a 32-bit hash in decimal. One hash in four is shorter, so a name just too long fails only after some edit.
const REVISION_SUFFIX: usize = 11;
/// A `-` and the minutes since 1970.
const SCHEDULE_SUFFIX: usize = 9;

pub(super) fn check(object: &Value) -> Option<Diagnostic> {
    let (longest, made) = match object.group_kind() {
        // As `ControllerRevisionName`.
        ("apps", "StatefulSet") => {
            (LONGEST_LABEL - REVISION_SUFFIX, "the label `controller-revision-hash` of its Pods")
        }
        // As `snapshot` in the DaemonSet controller.
        ("apps", "DaemonSet") => (LONGEST_NAME - REVISION_SUFFIX, "the names of its ControllerRevisions"),
        // As `getJobName`. The server refuses an indexed Job whose Pods would have too long a host name.
        ("batch", "CronJob") => {
            let job =
                Some(object.at("spec.jobTemplate.spec")).filter(|it| it["completionMode"] == "Indexed")?;
            let last_index = job.key("completions").as_u64()?.checked_sub(1)?;
            (LONGEST_LABEL - SCHEDULE_SUFFIX - format!("-{last_index}").len(), "the host names of its Pods")
        }
        _ => return None,
    };
    let length = known(object.at("metadata.name"))?.len();
    (length > longest).then(|| {
        Diagnostic::warning(
            Code::NameTooLong,
            format!("a name of {length} characters is too long for {made}"),
        )
        .with_help(format!("use at most {longest} characters, or its Pods may never be created"))
        .with_path(Path::of_keys(&["metadata", "name"]))
    })
}
