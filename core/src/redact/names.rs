//! What the name of a key, a variable or a flag says about its value.
//!
//! The last word decides: `dbPassword` is a password, and `passwordFile` is a file.

/// How strongly a name says that its value is secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    /// It is most often a reference, as `tlsSecret` is. Only a value that looks random is masked.
    Faint,
    /// It is often a setting, as `auth: basic` is. Plain words stay.
    Likely,
    /// It may be the name of a Secret, as `adminSecret` may. A value such as `admin-creds` stays.
    UnlessNamed,
    Sure,
}

const PASSWORDS: &str = "masterauth passcode passphrase passwd password passwords pwd";
/// `pass` and `pw` mean a password, except after these.
const OTHER_PASSES: &str = "by com fastcgi first grpc memcached multi proxy scgi second single uwsgi";
/// After these, a `key` is a credential.
const SECRET_KEYS: &str = "access account admin aes api app application auth cipher client cookie crypto deploy \
    encrypt encryption fernet gossip hmac integration jwt licence license master priv private routing sas secret \
    service session shared sign signing ssh storage subscription unseal write";
/// After these, a `key` is none, however its value looks.
const OTHER_KEYS: &str =
    "annotation cache cert config label map partition password pub public sort topology username";
/// After these, a `secret` is the name of a Secret.
const SECRET_NAMES: &str = "account bundle ca cert certificate certificates certs config credentials creds db env \
    from ini jks json keystore kubeconfig passwords pull registry scripts ssl tls truststore user users vars";
/// After these, a `secret` is one itself.
const SECRET_VALUES: &str =
    "api app application client consumer cookie hmac jwt oauth otp session shared signing webhook";
/// After these it names a Secret, except in a variable such as `ACCESS_TOKEN_SECRET`.
const SECRET_NAMES_IN_FIELDS: &str = "auth key password token";
/// These say how a value is written, and not what it is.
const ENCODINGS: &str = "b base content contents data hex json pem plain raw str string text txt value";
/// These make a name one of something about a secret.
const DESCRIPTIONS: &str = "age algorithm annotation annotations arn attribute audience backend class cmd command \
    conf days dir directory driver duration enabled encoder encoding encryption endpoint engine env expiration \
    expiry field file filename files format header host html id interval issuer js key keys kind label labels \
    length lifetime limit location lua manager method mode mount mtime name names namespace param path paths pattern \
    policy port prefix property provider py ref reference regex region required reset role rotation scheme scope \
    seconds secret selector sh size source sql stdin store strategy suffix template time timeout ttl type uri url user \
    username var version xml yaml yml";
/// A flag that starts so takes no value.
const SWITCHES: &str = "allow ask disable enable generate no print prompt show skip use with";

pub(super) fn hint(name: &str) -> Option<Hint> {
    let words = telling_words(name)?;
    let (last, before) = words.split_last()?;
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    // What stands before a noun, in the same word as in `apikey`, or else in the word before.
    let qualifier = |noun| match last.strip_suffix(noun)? {
        "" => Some(before.last().map_or("", String::as_str)),
        glued => Some(glued),
    };
    let is_token = qualifier("token").is_some_and(|qualifier| !is_one_of(qualifier, "max min num"));
    if is_password_word(last, before) || is_one_of(last, "pepper pin salt") || is_token {
        return Some(Hint::Sure);
    }
    if let Some(qualifier) = qualifier("secret") {
        let is_annotation = name.split_once('/').is_some_and(|(domain, _)| domain.contains('.'));
        let names_a_secret = is_one_of(qualifier, SECRET_NAMES)
            || (!is_variable && is_one_of(qualifier, SECRET_NAMES_IN_FIELDS))
            || (is_annotation && qualifier != "client");
        // As in OpenShift's `token-secret.value`.
        let is_its_value = name.to_ascii_lowercase().ends_with("value");
        return Some(match () {
            () if is_its_value => Hint::Sure,
            () if names_a_secret => Hint::Faint,
            () if is_variable || qualifier.is_empty() || is_one_of(qualifier, SECRET_VALUES) => Hint::Sure,
            () => Hint::UnlessNamed,
        });
    }
    if let Some(qualifier) = qualifier("key").or_else(|| qualifier("keys")) {
        // As in `passwordSecretKey`, which names a key in a Secret.
        let is_in_a_secret = matches!(before, [.., of, secret] if secret == "secret" && is_one_of(of, "key password token user"));
        return match qualifier {
            _ if is_in_a_secret && !is_variable => Some(Hint::Faint),
            _ if is_one_of(qualifier, SECRET_KEYS) => Some(Hint::Sure),
            "" => is_variable.then_some(Hint::Faint),
            _ if is_one_of(qualifier, OTHER_KEYS) => None,
            _ => Some(if is_variable { Hint::Likely } else { Hint::Faint }),
        };
    }
    match last.as_str() {
        "cookie" if qualifier("cookie") == Some("erlang") => Some(Hint::Sure),
        "id" if qualifier("id") == Some("secret") => Some(Hint::Faint),
        "authorization" | "cookie" | "credential" | "credentials" | "creds" | "sig" | "tokens" => {
            Some(Hint::Likely)
        }
        "pass" if is_variable => Some(Hint::Likely),
        _ if last.ends_with("auth") => Some(Hint::Likely),
        _ => hint_of_earlier_word(&words, is_variable),
    }
}

/// As in `DB_PASSWORD_PROD`.
fn hint_of_earlier_word(words: &[String], is_variable: bool) -> Option<Hint> {
    let undescribed =
        words.rsplit(|word| is_one_of(word, DESCRIPTIONS) && !is_one_of(word, "key secret")).next()?;
    let has_pair = |first, second| undescribed.windows(2).any(|pair| pair[0] == first && pair[1] == second);
    let has = |nouns| undescribed.iter().any(|word| is_one_of(word, nouns));
    match is_variable {
        true => (has(PASSWORDS) || has("secret token") || has_pair("api", "key")).then_some(Hint::Sure),
        false if has(PASSWORDS) => Some(Hint::Likely),
        false => has("secret token").then_some(Hint::Faint),
    }
}

pub(super) fn is_password(name: &str) -> bool {
    let words = telling_words(name).unwrap_or_default();
    words.split_last().is_some_and(|(last, before)| is_password_word(last, before))
}

fn is_password_word(word: &str, before: &[String]) -> bool {
    let qualifier = word.strip_suffix("pass").or_else(|| word.strip_suffix("pw"));
    let qualifier =
        qualifier.map(|glued| before.last().filter(|_| glued.is_empty()).map_or(glued, String::as_str));
    PASSWORDS.split(' ').any(|noun| word.ends_with(noun))
        || qualifier.is_some_and(|qualifier| !is_one_of(qualifier, OTHER_PASSES))
}

/// For a map whose members are all secrets, whatever their names: `passwords`, `secretEnv`.
pub(super) fn hint_for_members(name: &str) -> Option<Hint> {
    let words = may_tell(name).then(|| words(name))?;
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    match words.as_slice() {
        [.., "existing" | "external" | "pull" | "sealed", _] => None,
        [.., "passwords" | "secrets" | "tokens"] | [.., "api", "keys"] => Some(Hint::Sure),
        [.., "secret", "data" | "env" | "envs" | "values" | "vars"] => Some(Hint::Sure),
        [.., "credentials"] => Some(Hint::Likely),
        _ => None,
    }
}

/// Whether a map of this name describes a Secret, and so may have its `data`.
pub(super) fn is_about_a_secret(name: &str) -> bool {
    let ends_with = |end: &str| {
        name.get(name.len().saturating_sub(end.len())..).is_some_and(|it| it.eq_ignore_ascii_case(end))
    };
    (ends_with("secret") && !ends_with("externalSecret")) || name == "secretGenerator"
}

/// Whether a member of such a map says something about the others, as `name` and `mountPath` do.
pub(super) fn is_description(name: &str) -> bool {
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let ends = "class driver file key kind mode name namespace path policy provider ref source type version";
    !is_variable && words(name).last().is_some_and(|last| is_one_of(last, ends))
}

/// For the field `key` in a map of this name, as in `license: {key: abc}`.
pub(super) fn hint_for_key_in(outer: &str) -> Option<Hint> {
    (!is_about_a_secret(outer) && !outer.ends_with("Ref")).then(|| hint(&format!("{outer}Key")))?
}

/// The fields that name the value of an env var, a header, a parameter or an operation of a JSON Patch.
pub(super) const LABELS: [&str; 3] = ["name", "key", "path"];

pub(super) fn is_label(name: &str) -> bool {
    LABELS.contains(&name)
}

/// The field that has the value beside such a label, even if it is misspelt.
pub(super) fn is_value(name: &str) -> bool {
    let letters = || "value".chars().filter(|letter| name.contains([*letter, letter.to_ascii_uppercase()]));
    let is_slip = name.len() <= "values".len() && letters().count() >= 4;
    name == "default" || is_slip || ["val", "valueFrom"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// The words of a name up to the one that decides, unless it cannot be that of a secret.
fn telling_words(name: &str) -> Option<Vec<String>> {
    let mut words = may_tell(name).then(|| words(name))?;
    while words.len() > 1 && words.last().is_some_and(|last| is_one_of(last, ENCODINGS)) {
        words.pop();
    }
    let has = |list| words.iter().any(|word| is_one_of(word, list));
    let is_switch = name.starts_with('-') && words.first().is_some_and(|first| is_one_of(first, SWITCHES));
    let is_reference = has("existing") && has("secret");
    (!is_switch && !is_reference && !has("checksum nopasswd")).then_some(words)
}

/// Nearly every name fails this quick test, and is never split into words.
fn may_tell(name: &str) -> bool {
    const LONGEST_NAME: usize = 320;
    let starts_a_stem = |at: usize| {
        let has = |stem: &str| {
            name.as_bytes()
                .get(at..at + stem.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(stem.as_bytes()))
        };
        match name.as_bytes()[at].to_ascii_lowercase() {
            b'a' => has("auth"),
            b'c' => has("cook") || has("cred"),
            b'k' => has("key"),
            b'p' => has("pass") || has("pepp") || has("pin") || has("pw"),
            b's' => has("salt") || has("secr") || has("sig"),
            b't' => has("token"),
            _ => false,
        }
    };
    name.len() <= LONGEST_NAME && (0..name.len()).any(starts_a_stem)
}

/// In lower case: `clientAPIKey2` is `client`, `api`, `key`.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for run in name.split(|c: char| !c.is_ascii_alphabetic()).map(str::as_bytes) {
        for (at, letter) in run.iter().enumerate() {
            let is_lower = |at: usize| run.get(at).is_some_and(u8::is_ascii_lowercase);
            if at == 0 || (letter.is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1))) {
                words.push(String::new());
            }
            words.last_mut().into_iter().for_each(|word| word.push(letter.to_ascii_lowercase().into()));
        }
    }
    words
}

pub(super) fn is_one_of(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}
