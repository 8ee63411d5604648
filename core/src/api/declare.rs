//! How requests and answers are declared.

/// Declares requests: they refuse unknown fields, and have no `Debug` because they hold secrets.
macro_rules! requests {
    ($($(#[$meta:meta])* struct $name:ident $fields:tt)*) => {$(
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "camelCase")]
        $(#[$meta])*
        pub(in crate::api) struct $name $fields
    )*};
}

/// Declares answers.
macro_rules! answers {
    ($($(#[$meta:meta])* struct $name:ident $fields:tt)*) => {$(
        #[derive(serde::Serialize)]
        #[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub(in crate::api) struct $name $fields
    )*};
}
