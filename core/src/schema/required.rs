//! Which fields a schema lists as required. Those of built-in kinds are apart from the bundle, which every build has.
//!
//! After its first line, `required.txt` has a struct, its required fields, and the versions that this holds for
//! or `*`, with tabs between them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Keyword, Node};

/// The fields and the versions in each line of a struct.
static LINES: LazyLock<HashMap<&str, Vec<(&str, &str)>>> = LazyLock::new(|| {
    let mut lines = HashMap::<_, Vec<_>>::new();
    for (name, rest) in include_str!("required.txt").lines().filter_map(|line| line.split_once('\t')) {
        lines.entry(name).or_default().extend(rest.split_once('\t'));
    }
    lines
});

impl Node {
    /// The server's own rules may ask for more fields of a built-in kind.
    pub(crate) fn requires(&self, field: &str) -> bool {
        let Some(builtin) = self.builtin else {
            let lists =
                |it: &Keyword| matches!(it, Keyword::Required(all) if all.iter().any(|it| it == field));
            // The server fills in defaults before it looks for what is required.
            return self.checks.keywords.iter().any(lists) && self.member_or_any(field).default.is_none();
        };
        let has = |list: &str, word| list.split(',').any(|it| it == word);
        let mut lines = LINES.get(builtin.name).into_iter().flatten();
        lines.any(|(fields, versions)| {
            has(fields, field) && (*versions == "*" || has(versions, builtin.release.version))
        })
    }
}
