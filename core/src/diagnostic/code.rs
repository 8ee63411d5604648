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
    InvalidPath "invalid-path" "The text is not a valid field path.",
    UnmatchedPath "unmatched-path" "A path that was given to mask or show a field matches nothing.",
    Unreadable "unreadable" "A file, folder or URL could not be read.",
    Unwritable "unwritable" "The output could not be written.",

    Unsupported "unsupported" "This build of the library does not include the feature.",
    Internal "internal" "This is a bug in kmanifest. Please report it.",

    // Loading
    Encoding "encoding" "The bytes are neither UTF-8 nor UTF-16 text.",
    Syntax "syntax" "The text is not YAML or JSON that kubectl reads.",
    UnrenderedTemplate "unrendered-template" "The text is a template that has not been rendered.",
    LimitExceeded "limit-exceeded" "The input is larger or deeper than a limit allows.",
    DuplicateKey "duplicate-key" "A map has the same key twice, and the last value is used.",
    DocumentSeparator "document-separator" "Documents are separated in a way that kubectl refuses or misreads.",
    NotAManifest "not-a-manifest" "A document is not a Kubernetes object.",
    MissingType "missing-type" "An object has no `apiVersion` or no `kind`.",
    InvalidList "invalid-list" "The `items` of a List are not a list of objects.",
    NoObjects "no-objects" "The input holds no objects, for example because the command before it in a pipe failed.",
    SkippedFile "skipped-file" "A file in a folder holds no manifests and was skipped.",

    // Repositories
    BuildFailed "build-failed" "Kustomize or Helm cannot build a folder.",
    NotBuilt "not-built" "A kustomization or a chart was not built, for example because it needs the network or a plugin.",
    UnresolvedVariable "unresolved-variable" "A value has a variable such as `${DOMAIN}`, whose value is not known.",
    EncryptedValue "encrypted-value" "A value is encrypted with SOPS.",
    InvalidSettings "invalid-settings" "`kmanifest.toml`, a baseline or a comment that waives a finding is malformed.",
    Waived "waived" "Findings were left out because of a waiver or a baseline.",
    UnusedWaiver "unused-waiver" "A waiver or an entry of a baseline matches no finding.",

    // Queries and templates
    InvalidQuery "invalid-query" "The query is not valid JSONPath.",
    NotOneMatch "not-one-match" "A query that must have exactly one match has none, or several.",
    InvalidTemplate "invalid-template" "A template has a syntax error, or an operation in it fails.",
    UndefinedVariable "undefined-variable" "A template uses a value that it was not given.",

    // Schemas
    UnknownVersion "unknown-version" "No schemas are bundled for this Kubernetes version.",
    InvalidSchema "invalid-schema" "A document given as a schema cannot be used as one.",

    // Merging
    InvalidPatch "invalid-patch" "A patch is malformed, or cannot be applied to its target.",
    AbsentTarget "absent-target" "A patch directive or a deletion matches nothing.",

    // Editing
    EditRefused "edit-refused" "An edit cannot be applied to the file, or would also change something else.",

    // Drift
    InvalidFingerprint "invalid-fingerprint" "The text is not a fingerprint of a known version.",
    UnkeyedSecret "unkeyed-secret" "A fingerprint or a record of a Secret needs a key, since a short value can be guessed from a plain hash.",
    AmbiguousMatch "ambiguous-match" "Manifests and live objects cannot be matched one to one.",
    VersionMismatch "version-mismatch" "The two objects are in different versions of their API group.",

    // Validation
    UnknownKind "unknown-kind" "There is no schema for this kind, or the cluster does not serve it.",
    UnknownField "unknown-field" "The field is not in the schema of the object's kind.",
    WrongType "wrong-type" "A value has the wrong type for its field.",
    OutOfRange "out-of-range" "A number is outside the range that its field allows.",
    InvalidQuantity "invalid-quantity" "The value is not a quantity such as `500m` or `2Gi`.",
    InvalidBase64 "invalid-base64" "The value is not valid base64.",
    MaskedValue "masked-value" "A value is a mask or a hash from redaction, and not the real value.",
    InvalidTime "invalid-time" "The value is not an RFC 3339 timestamp.",
    NotServed "not-served" "The API version exists, but the server does not serve it by default.",
    RemovedApi "removed-api" "The API version was removed in this or an earlier Kubernetes release.",
    DeprecatedApi "deprecated-api" "The API version is deprecated, and a later release may remove it.",
    DuplicateObject "duplicate-object" "The input has two manifests for the same object.",
    Required "required" "A required field is missing or empty.",
    Forbidden "forbidden" "A field or value is not allowed here, or conflicts with another field.",
    InvalidValue "invalid-value" "A value is not valid for its field.",
    UnsupportedValue "unsupported-value" "A value is not one of the values that its field allows.",
    DuplicateValue "duplicate-value" "A name, key or item that must be unique appears twice.",
    TooLong "too-long" "A string, list or map is longer than its field allows.",
    UnresolvedName "unresolved-name" "A name refers to a volume, a port or another part that the object does not define.",
    SelectorMismatch "selector-mismatch" "A workload's selector does not match the labels of its Pod template.",
    FailedRule "failed-rule" "A custom resource violates a CEL validation rule of its schema.",
    InvalidExpression "invalid-expression" "The server would not compile this CEL expression.",
    Immutable "immutable" "An update changes an immutable field.",
    PodSecurity "pod-security" "A Pod or a Pod template violates the Pod Security level of its namespace.",
    PolicyDenied "policy-denied" "A ValidatingAdmissionPolicy denies the object.",
    NotChecked "not-checked" "A part of the object could not be checked, so the server may still refuse it.",

    // Checks across objects
    UnmatchedSelector "unmatched-selector" "A Service selects none of the Pods that the input describes.",
    MissingPort "missing-port" "A Service, a probe or an Ingress names a port that its target does not have.",
    MissingKey "missing-key" "A Pod refers to a key that the ConfigMap or Secret does not have.",
    MissingObject "missing-object" "An object refers to another object that is missing from the input.",
    NameTooLong "name-too-long" "A name is too long for the names or labels that its controller derives from it.",

    // Clusters
    Unreachable "unreachable" "The cluster or a function cannot be reached, or the connection broke.",
    InvalidCredentials "invalid-credentials" "There is no usable kubeconfig, or its credentials cannot be obtained.",
    Unauthorized "unauthorized" "The server does not accept the credentials.",
    AccessDenied "access-denied" "The user lacks permission, or an admission plugin forbids the request.",
    MissingName "missing-name" "The call needs the name of an object.",
    MissingNamespace "missing-namespace" "The namespace of an object does not exist.",
    NamespaceMismatch "namespace-mismatch" "A manifest's namespace differs from the namespace that the call is restricted to.",
    BeingDeleted "being-deleted" "The object is being deleted, so changes to it would be lost.",
    NotFound "not-found" "The object does not exist.",
    AlreadyExists "already-exists" "An object with this name already exists.",
    Conflict "conflict" "The object has changed since it was read.",
    FieldConflict "field-conflict" "Another field manager owns a field, and has set it to a different value.",
    Rejected "rejected" "The server rejected the request or its object as invalid.",
    Expired "expired" "The requested resource version is too old, and the server no longer has it.",
    TooManyRequests "too-many-requests" "The server is throttling requests.",
    ServerError "server-error" "The server failed, or sent a response that cannot be understood.",
    ServerWarning "server-warning" "The server sent a warning with its response, or would send one.",
    Timeout "timeout" "A request or a wait timed out.",
    WaitFailed "wait-failed" "An object can no longer reach the state that was waited for.",
    InvalidDependency "invalid-dependency" "An annotation names a dependency that is malformed, absent or circular.",
    DependencyFailed "dependency-failed" "An object was not applied, because one that it depends on failed.",
    Recreated "recreated" "An object was deleted and created again.",
    SetConflict "set-conflict" "An object belongs to another ApplySet, or cannot be the parent of this ApplySet.",
    NotPruned "not-pruned" "An object that would otherwise be deleted was kept.",
    InvalidRecord "invalid-record" "A stored state record is malformed, or is in a newer format.",
    Interrupted "interrupted" "The operation was interrupted before it finished.",

    // Rendering
    InvalidComposition "invalid-composition" "The composite resource, its Composition and the other inputs of a render do not match.",
    UnknownFunction "unknown-function" "A step's function is neither built in nor supplied.",
    FunctionFailed "function-failed" "A function could not be called, or sent a response that cannot be understood.",
    FatalResult "fatal-result" "A step of the pipeline returned a fatal result.",
    FunctionWarning "function-warning" "A step of the pipeline returned a warning.",
    UnsettledRequirements "unsettled-requirements" "A function requires different resources each time that it is called.",
    InvalidComposed "invalid-composed" "A function returned a desired resource that Crossplane would refuse to compose.",
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}
