//! Sprig's functions for paths. The `os` forms are those of Linux.

use super::Function;
use super::call::{boolean, string};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("base osBase", "s", |call| {
        let path = call.str(0);
        let last = path.rsplit('/').find(|part| !part.is_empty());
        string(last.unwrap_or(if path.is_empty() { "." } else { "/" }))
    }),
    Function("dir osDir", "s", |call| string(clean(call.str(0).trim_end_matches(|one| one != '/')))),
    Function("clean osClean", "s", |call| string(clean(&call.str(0)))),
    Function("ext osExt", "s", |call| {
        let path = call.str(0);
        string(
            path.rfind(['.', '/'])
                .and_then(|at| path.get(at..))
                .filter(|end| end.starts_with('.'))
                .unwrap_or(""),
        )
    }),
    Function("isAbs osIsAbs", "s", |call| boolean(call.bytes(0).starts_with(b"/"))),
];

fn clean(path: &str) -> String {
    let (is_absolute, mut parts) = (path.starts_with('/'), Vec::new());
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || (parts.pop_if(|last| *last != "..").is_none() && !is_absolute) {
            parts.push(part);
        }
    }
    match parts.join("/") {
        rest if is_absolute => format!("/{rest}"),
        rest if rest.is_empty() => ".".to_owned(),
        rest => rest,
    }
}
