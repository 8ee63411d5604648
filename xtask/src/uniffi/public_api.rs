//! Lists the generated interface. Swift's source stands for all three languages, since it shows every type.

/// What the generator adds for its own use, or repeats of a class.
const PLUMBING: [&str; 7] = ["Ffi", "uniffi", "Uniffi", "NoHandle", "unsafeFromHandle", "Impl:", "Protocol:"];

/// One line for each function, type and member. Members keep their order, since callers may go by position.
pub(super) fn list(swift: &str) -> Vec<String> {
    let mut groups: Vec<Vec<String>> = Vec::new();
    let mut owner = None;
    for (depth, statement) in statements(&without_comments(swift)) {
        let words: Vec<_> = statement.split([' ', ':', '(']).collect();
        let is_own = !PLUMBING.iter().any(|word| statement.contains(word));
        let is_public = matches!(words[0], "public" | "open");
        if depth == 0 {
            owner = words.get(2).filter(|_| is_own && is_public).map(|name| (*name).to_owned());
            groups.extend(owner.as_ref().map(|name| vec![format!("{name}  {}", plain(&statement))]));
        } else if let (Some(owner), Some(group)) = (&owner, groups.last_mut())
            && is_own
            && (is_public || matches!(words[0], "case" | "func"))
        {
            group.push(format!("{owner}  {}", plain(&statement)));
        }
    }
    groups.sort();
    groups.concat()
}

fn plain(statement: &str) -> &str {
    statement.trim_start_matches("public ").trim_start_matches("open ")
}

fn without_comments(swift: &str) -> String {
    let mut parts = swift.split("/**");
    let start = parts.next();
    let code: String = start.into_iter().chain(parts.filter_map(|it| Some(it.split_once("*/")?.1))).collect();
    code.lines().flat_map(|line| [line.split("//").next().unwrap_or_default(), "\n"]).collect()
}

/// The statements at the top and one level down, each on one line, with that depth.
fn statements(code: &str) -> Vec<(usize, String)> {
    let (mut found, mut text, mut braces, mut parentheses) = (Vec::new(), String::new(), 0, 0);
    for letter in code.chars() {
        parentheses += i32::from(letter == '(') - i32::from(letter == ')');
        let goes_on = parentheses > 0 || text.trim() == "public";
        if !matches!(letter, '{' | '}') && (letter != '\n' || goes_on) {
            text.push(letter);
            continue;
        }
        let line = std::mem::take(&mut text).replace(")throws", ") throws");
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        if braces < 2 && !line.is_empty() && !line.starts_with('#') {
            found.push((braces, line.replace("( ", "(").replace(" )", ")")));
        }
        braces = braces + usize::from(letter == '{') - usize::from(letter == '}');
    }
    found
}
