//! Reads templates from sources.

use std::io::{self, Read};

use kmanifest::template::Template;
use kmanifest::{Code, Diagnostic, Error};

use crate::input::unreadable;
use crate::{ReadOptions, Source, walk};

const EXTENSIONS: &[&str] = &["yaml", "yml", "json", "j2", "jinja", "jinja2"];
const MOST_BYTES: u64 = 32 << 20;

/// Reads each source as a template. A folder gives its YAML, JSON and Jinja files, in name order.
pub fn load_templates(sources: &[Source], read: &ReadOptions) -> Result<Vec<Template>, Error> {
    let mut files = Vec::new();
    for source in sources {
        match source {
            Source::Path(folder) if folder.is_dir() => {
                let found = walk::files(folder, read, EXTENSIONS)?;
                files.extend(found.into_iter().filter_map(walk::Found::into_file).map(Source::Path));
            }
            _ => files.push(source.clone()),
        }
    }
    files.iter().map(|file| template(file, read)).collect()
}

fn template(source: &Source, read: &ReadOptions) -> Result<Template, Error> {
    let (name, mut content) = (source.to_string(), Vec::new());
    let outcome: io::Result<_> =
        source.open(read).and_then(|input| input.take(MOST_BYTES + 1).read_to_end(&mut content));
    let fault = match outcome {
        Ok(size) if size as u64 <= MOST_BYTES => return Ok(Template::new(name, content)),
        Ok(_) => Diagnostic::error(
            Code::LimitExceeded,
            format!("a template is larger than the limit of {MOST_BYTES} bytes"),
        ),
        Err(error) => unreadable(&error),
    };
    Err(fault.in_file(name).into())
}
