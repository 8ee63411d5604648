//! The arguments that say what is masked, and the key for hashing secrets.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use clap::Args;
use kmanifest::path::PathRule;
use kmanifest::redact::Redactor;
use kmanifest::{Code, Diagnostic, Error};

use crate::console::Console;

const MOST_KEY_BYTES: usize = 1 << 20;

#[derive(Args)]
#[command(next_help_heading = "Secrets")]
pub(crate) struct Masking {
    /// Mask this field as well as credentials and Secret values, such as ConfigMap:data.licence
    #[arg(long, value_name = "PATH")]
    pub(crate) sensitive: Vec<PathRule>,
    /// Do not mask this field, such as Secret:data.username
    #[arg(long, value_name = "PATH")]
    pub(crate) visible: Vec<PathRule>,
    /// Show sensitive values. Quoted source lines stay masked
    #[arg(long)]
    pub(crate) show_secrets: bool,
}

impl Masking {
    pub(crate) fn apply_to(&self, console: &mut Console) {
        console.redactor = Redactor::new(&self.sensitive).showing(&self.visible);
    }
}

/// A key is the file's bytes without the line end that editors and `echo` add.
pub(crate) fn read_key(file: &Path) -> Result<Vec<u8>, Error> {
    let fault = |code, message: String| Diagnostic::error(code, message).in_file(file.display().to_string());
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|file| file.take(MOST_KEY_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(Code::Unreadable, format!("the key cannot be read: {error}")))?;
    if bytes.len() > MOST_KEY_BYTES {
        let message = format!("the key is larger than the limit of {MOST_KEY_BYTES} bytes");
        return Err(fault(Code::LimitExceeded, message).into());
    }
    match bytes.strip_suffix(b"\r\n").or(bytes.strip_suffix(b"\n")).unwrap_or(&bytes) {
        [] => Err(fault(Code::InvalidArgument, "the key file is empty".into()).into()),
        key => Ok(key.to_vec()),
    }
}
