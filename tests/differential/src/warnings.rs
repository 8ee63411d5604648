//! Pairs the server's warnings with ours. The words differ, so they are paired by the field that they are about.

use kmanifest::{Code, Diagnostic, Severity};

/// A phrase of a warning that starts with no path, and a part of the path that it is about.
const PHRASES: [(&str, &str); 9] = [
    ("annotation ", "metadata.annotations"),
    ("cannot use TZ", "spec.schedule"),
    (".metadata.ownerReferences contains", "metadata.ownerReferences"),
    ("overlapping paths", "volumes.path"),
    ("has no sources provided", "volumes.projected.sources"),
    ("spec.addressType", "addressType"),
    ("tls: ", "tls"),
    ("x509: ", "tls"),
    ("unrecognized format", "format"),
];

/// The server's warnings that we lack, and ours that it did not send.
pub fn unpaired_warnings<'a>(
    sent: &'a [String],
    ours: &'a [Diagnostic],
) -> (Vec<&'a str>, Vec<&'a Diagnostic>) {
    let is_of_server = |it: &&Diagnostic| matches!(it.code, Code::DeprecatedApi | Code::ServerWarning);
    let ours: Vec<_> =
        ours.iter().filter(|it| it.severity == Severity::Warning).filter(is_of_server).collect();
    let missed = sent.iter().filter(|text| !ours.iter().any(|finding| is_about(text, finding)));
    let extra = ours.iter().copied().filter(|finding| !sent.iter().any(|text| is_about(text, finding)));
    (missed.map(String::as_str).collect(), extra.collect())
}

fn is_about(text: &str, finding: &Diagnostic) -> bool {
    let first_word = text.split([' ', ':']).next().unwrap_or_default();
    let is_path = first_word.starts_with("spec.") || text[first_word.len()..].starts_with(':');
    let place = match PHRASES.iter().find(|(phrase, _)| text.contains(phrase)) {
        Some((_, place)) => place,
        None if is_path => first_word,
        None => "apiVersion",
    };
    // The server names a field that was filled in from the author's.
    let steps = |path: &str| -> Vec<String> {
        let path = path.replace("clusterIPs[0]", "clusterIP").replace("podCIDRs[0]", "podCIDR");
        let path = path.replace("generateName", "name").to_lowercase();
        path.split(['.', '[', ']', '"']).filter(|step| !step.is_empty()).map(str::to_owned).collect()
    };
    // It also leaves some steps out.
    let mut ours = steps(&finding.path.as_ref().map(ToString::to_string).unwrap_or_default()).into_iter();
    let mut wanted = steps(place);
    // And it counts only the volumes that it keeps.
    if let Some(list) = wanted.iter().position(|step| step == "volumes")
        && wanted.get(list + 1).is_some_and(|index| index.parse::<usize>().is_ok())
    {
        wanted.remove(list + 1);
    }
    wanted.iter().all(|wanted| ours.any(|step| step == *wanted))
}
