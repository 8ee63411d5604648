//! Renders Crossplane Compositions, with no container.

mod builtin;
mod fault;
mod function;
mod go;
pub mod protocol;

#[doc(hidden)]
pub use fault::Fault;
pub use function::Function;

/// One call of a built-in function, for the tests of recorded calls. `None` if there is none of that name.
#[doc(hidden)]
pub fn call_builtin(
    name: &str,
    request: &protocol::FunctionRequest,
    files: &std::collections::BTreeMap<String, String>,
) -> Option<protocol::FunctionResponse> {
    let around = builtin::Surroundings {
        now: std::time::Duration::from_secs(1_704_067_200),
        seed: 0,
        files,
        version: None,
    };
    Some(builtin::BUILTINS.iter().find(|known| known.name == name)?.call(request, around))
}
