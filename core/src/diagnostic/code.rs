//! The registry of diagnostic codes.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! codes {
    ($($variant:ident $name:literal $meaning:literal,)*) => {
        /// The stable name of a kind of finding or failure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that output shows, such as `unknown-field`.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// One sentence on what the code means.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

codes! {
    // Calls
    InvalidArgument "invalid-argument" "An argument or option has the wrong type or value.",
    InvalidPath "invalid-path" "The text is not a field path.",
    UnmatchedPath "unmatched-path" "A path that was given to mask or show a field matches nothing.",
    Unreadable "unreadable" "A file, folder or URL could not be read.",
    Unwritable "unwritable" "The output could not be written.",

    Unsupported "unsupported" "This build of the library cannot do that.",
    Internal "internal" "A fault in kmanifest itself. Please report it.",

    // Loading
    Encoding "encoding" "The bytes are neither UTF-8 nor UTF-16 text.",
    Syntax "syntax" "The text is not YAML or JSON that kubectl reads.",
    UnrenderedTemplate "unrendered-template" "The text is a template that has not been rendered.",
    LimitExceeded "limit-exceeded" "The input is larger or deeper than a limit allows.",
    DuplicateKey "duplicate-key" "A map has one key twice; the last one counts.",
    DocumentSeparator "document-separator" "Documents are separated in a way that kubectl refuses or misreads.",
    NotAManifest "not-a-manifest" "A document is something else than a Kubernetes object.",
    MissingType "missing-type" "An object lacks its `apiVersion` or its `kind`.",
    InvalidList "invalid-list" "The `items` of a List are not a list of objects.",
    NoObjects "no-objects" "The input holds no objects, as when the program that was to print them has failed.",
    SkippedFile "skipped-file" "A file in a folder holds no manifests and was left out.",

    // Repositories
    BuildFailed "build-failed" "Kustomize or Helm cannot build a folder.",
    NotBuilt "not-built" "A kustomization or a chart was not built, as when it needs the network, a plugin or a program that is missing.",
    UnresolvedVariable "unresolved-variable" "A value has a variable such as `${DOMAIN}`, whose value is not known.",
    EncryptedValue "encrypted-value" "A value is encrypted with SOPS.",
    InvalidSettings "invalid-settings" "`kmanifest.toml`, a baseline or a comment that waives a finding is malformed.",
    Waived "waived" "Findings were left out because of a waiver or a baseline.",
    UnusedWaiver "unused-waiver" "A waiver or an entry of a baseline matches no finding.",

    // Queries and templates
    InvalidQuery "invalid-query" "The text is not JSONPath.",
    NotOneMatch "not-one-match" "A query that must have exactly one match has none, or several.",
    InvalidTemplate "invalid-template" "A template has a syntax error, or an operation in it fails.",
    UndefinedVariable "undefined-variable" "A template uses a value that it was not given.",

    // Schemas
    UnknownVersion "unknown-version" "No schemas are bundled for this Kubernetes version.",
    InvalidSchema "invalid-schema" "A document given as a schema cannot be used as one.",

    // Merging
    InvalidPatch "invalid-patch" "A patch is malformed, or does not fit its target.",
    AbsentTarget "absent-target" "A merge directive found nothing to act on.",

    // Editing
    EditRefused "edit-refused" "A change does not fit the file, or would change something else too.",

    // Drift
    InvalidFingerprint "invalid-fingerprint" "The text is not a fingerprint of a known version.",
    UnkeyedSecret "unkeyed-secret" "A fingerprint or a record of a Secret needs a key, since a short value can be guessed from a plain hash.",
    AmbiguousMatch "ambiguous-match" "Manifests and live objects do not pair one to one.",
    VersionMismatch "version-mismatch" "The two objects are in different versions of their API group.",

    // Validation
    UnknownKind "unknown-kind" "No schema has this kind, or the cluster does not serve it.",
    UnknownField "unknown-field" "The kind has no such field.",
    WrongType "wrong-type" "A value has another type than its field takes.",
    OutOfRange "out-of-range" "A number is outside what its field takes.",
    InvalidQuantity "invalid-quantity" "The value is not a quantity such as `500m` or `2Gi`.",
    InvalidBase64 "invalid-base64" "The text is not base64.",
    MaskedValue "masked-value" "A value is the mask or the hash that redaction has put in its place.",
    InvalidTime "invalid-time" "The text is not an RFC 3339 time.",
    NotServed "not-served" "The API version exists, but is switched off.",
    RemovedApi "removed-api" "This version of Kubernetes no longer has the API version.",
    DeprecatedApi "deprecated-api" "A later version of Kubernetes drops the API version, or advises against it.",
    DuplicateObject "duplicate-object" "The input describes one object twice.",
    Required "required" "A field that must be set is absent or empty.",
    Forbidden "forbidden" "A field or value is not allowed here, or not together with another.",
    InvalidValue "invalid-value" "A value does not have the form that its field takes.",
    UnsupportedValue "unsupported-value" "A value is none of the few that its field takes.",
    DuplicateValue "duplicate-value" "A name, key or item that must be unique is there twice.",
    TooLong "too-long" "A text, list or map is larger than its field takes.",
    UnresolvedName "unresolved-name" "A name refers to a volume, port or the like that the object does not have.",
    SelectorMismatch "selector-mismatch" "A workload's selector does not pick the Pods of its own template.",
    FailedRule "failed-rule" "A custom resource breaks a CEL rule of its schema.",
    InvalidExpression "invalid-expression" "The server would not compile this CEL expression.",
    Immutable "immutable" "An update changes a field that cannot be changed.",
    PodSecurity "pod-security" "A Pod, or the Pods of a workload, break the Pod Security level of the namespace.",
    PolicyDenied "policy-denied" "A ValidatingAdmissionPolicy denies the object.",
    NotChecked "not-checked" "A part of the object could not be checked, so the server may still refuse it.",

    // Checks across objects
    UnmatchedSelector "unmatched-selector" "A Service selects none of the Pods that the input describes.",
    MissingPort "missing-port" "A Service, a probe or an Ingress names a port that its target does not have.",
    MissingKey "missing-key" "A Pod asks for a key that the ConfigMap or Secret does not have.",
    MissingObject "missing-object" "An object refers to another that the input should have, and does not.",
    NameTooLong "name-too-long" "A name is too long for the names or labels that its controller makes of it.",

    // Clusters
    Unreachable "unreachable" "The cluster or a function cannot be reached, or the connection broke.",
    InvalidCredentials "invalid-credentials" "There is no usable kubeconfig, or its credentials cannot be obtained.",
    Unauthorized "unauthorized" "The server does not take the credentials.",
    AccessDenied "access-denied" "The user lacks the right, or an admission plugin forbids the request.",
    MissingName "missing-name" "The call needs the name of an object.",
    MissingNamespace "missing-namespace" "The namespace of an object does not exist.",
    NamespaceMismatch "namespace-mismatch" "A manifest names another namespace than the one that the work is confined to.",
    BeingDeleted "being-deleted" "The object is on its way out, so nothing that is applied to it will last.",
    NotFound "not-found" "The object does not exist.",
    AlreadyExists "already-exists" "An object of this name exists.",
    Conflict "conflict" "The object has changed since it was read.",
    FieldConflict "field-conflict" "Another manager has set a field to another value.",
    Rejected "rejected" "The server finds the request or its object invalid.",
    Expired "expired" "The server no longer has that version of its objects.",
    TooManyRequests "too-many-requests" "The server is turning requests away.",
    ServerError "server-error" "The server failed, or its answer makes no sense.",
    ServerWarning "server-warning" "The server sends a warning with its answer, or would send one.",
    Timeout "timeout" "A call or a wait ran out of time.",
    WaitFailed "wait-failed" "An object is in a state from which it will not reach the one that was waited for.",
    InvalidDependency "invalid-dependency" "An annotation names a dependency that is malformed, absent or circular.",
    DependencyFailed "dependency-failed" "An object was not applied, because one that it depends on failed.",
    Recreated "recreated" "An object was deleted and created again.",
    SetConflict "set-conflict" "An object belongs to another ApplySet, or cannot be the parent of this one.",
    NotPruned "not-pruned" "Something was left in place that would otherwise be deleted.",
    InvalidRecord "invalid-record" "A stored record of an object is malformed, or in a later format.",
    Interrupted "interrupted" "The work was stopped before its end.",

    // Rendering
    InvalidComposition "invalid-composition" "The XR, its Composition and the other inputs of a render do not fit together.",
    UnknownFunction "unknown-function" "A step's function is neither built in nor supplied.",
    FunctionFailed "function-failed" "A function could not be called, or its answer makes no sense.",
    FatalResult "fatal-result" "A step of the pipeline returned a fatal result.",
    FunctionWarning "function-warning" "A step of the pipeline returned a warning.",
    UnsettledRequirements "unsettled-requirements" "A function asks for something else each time that it is called.",
    InvalidComposed "invalid-composed" "A function asks for an object that Crossplane would refuse to compose.",
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}
