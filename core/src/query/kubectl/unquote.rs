//! The escapes in a template's strings, which are Go's.

/// The text that `body` stands for between two of `mark`, as `jsonpath.UnquoteExtend`.
pub(super) fn unquote(body: &str, mark: char) -> Option<String> {
    let (mut bytes, mut rest) = (Vec::new(), body);
    while let Some((plain, after)) = rest.split_once(['\\', mark]) {
        if rest[plain.len()..].starts_with(mark) {
            return None;
        }
        bytes.extend(plain.bytes());
        rest = escape(after, mark, &mut bytes)?;
    }
    bytes.extend(rest.bytes());
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Adds what follows a backslash to `bytes`, and gives the rest, as `strconv.UnquoteChar`.
fn escape<'a>(text: &'a str, mark: char, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let mut chars = text.chars();
    let (letter, after) = (chars.next()?, chars.as_str());
    let (code, rest) = match letter {
        'a' => (0x07, after),
        'b' => (0x08, after),
        't' => (0x09, after),
        'n' => (0x0a, after),
        'v' => (0x0b, after),
        'f' => (0x0c, after),
        'r' => (0x0d, after),
        '0'..='7' => digits(text, 3, 8)?,
        'x' => digits(after, 2, 16)?,
        'u' => digits(after, 4, 16)?,
        'U' => digits(after, 8, 16)?,
        _ if letter == '\\' || letter == mark => (letter.into(), after),
        _ => return None,
    };
    match letter {
        'u' | 'U' => bytes.extend(char::from_u32(code)?.to_string().bytes()),
        _ => bytes.push(code.try_into().ok()?),
    }
    Some(rest)
}

fn digits(text: &str, count: usize, radix: u32) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at_checked(count)?;
    let code = digits.chars().try_fold(0, |code, digit| Some(code * radix + digit.to_digit(radix)?))?;
    Some((code, rest))
}
