//! Severities, waivers and the baseline, from the flags and the settings.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use kmanifest::schema::Schemas;
use kmanifest::validate::review::{Baseline, Recording, SettingsText, SeverityLevel, waivable_code};
use kmanifest::validate::{ValidateOptions, Validator};
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::Source;

use crate::arguments::Reading;
use crate::console::{Console, printable};
use crate::folders;
use crate::settings::{Settings, local, read_file};

#[derive(clap::Args)]
#[command(next_help_heading = "Findings")]
pub(super) struct ReviewArguments {
    /// Set the severity of the findings with this code to error, warning, note or off
    #[arg(long = "severity", value_name = "CODE=LEVEL", value_delimiter = ',', value_parser = severity)]
    severities: Vec<(Code, SeverityLevel)>,
    /// Fail on warnings too
    #[arg(long)]
    warnings_as_errors: bool,
    /// Leave out the findings that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Replace the content of the baseline with the current errors and warnings
    #[arg(long)]
    write_baseline: bool,
}

fn severity(text: &str) -> Result<(Code, SeverityLevel), String> {
    let (code, level) = text.split_once('=').ok_or("expected CODE=LEVEL, such as deprecated-api=error")?;
    let code = waivable_code(code)
        .map_err(|error| format!("{error}; {}", error.diagnostic().help.as_deref().unwrap_or_default()))?;
    let named = SeverityLevel::NAMED.into_iter().find(|(name, _)| *name == level);
    let advice = || SettingsText::advice(level, &SeverityLevel::NAMED.map(|(name, _)| name));
    Ok((code, named.ok_or_else(advice)?.1))
}

/// A baseline that is being recorded.
pub(crate) struct NewBaseline {
    file: PathBuf,
    recording: Recording,
}

impl ReviewArguments {
    pub(super) fn baseline<'a>(&'a self, settings: &'a Settings) -> Option<&'a Path> {
        self.baseline.as_deref().or(settings.baseline.as_deref())
    }

    /// `reading` has only the flags so far.
    pub(super) fn validator(
        &self,
        settings: &Settings,
        paths: &[OsString],
        reading: &Reading,
        mut options: ValidateOptions,
        schemas: &Schemas,
    ) -> Result<(Validator, Option<NewBaseline>), Error> {
        let file = self.baseline(settings);
        let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
        let known = file.filter(|_| !self.write_baseline).map(read).transpose()?;
        let listed = known.as_ref().map(|known| known.files().map(|name| folder.join(name)).collect());
        options.partial =
            !reading.include.is_empty() || !reading.exclude.is_empty() || !is_whole(paths, settings, listed);
        options.severities = settings.severities.clone().into_iter().chain(self.severities.clone()).collect();
        options.warnings_as_errors = self.warnings_as_errors || settings.warnings_as_errors;
        options.waivers.clone_from(&settings.waivers);
        let mut validator = Validator::new(schemas, &options);
        validator.name_files_for_waivers(names_from(&settings.folder));
        if let Some(known) = known {
            validator.use_baseline(known, names_from(folder));
        }
        if !self.write_baseline {
            return Ok((validator, None));
        }
        let file = writable(file, options.partial && !settings.paths.is_empty())?.to_owned();
        let recording = validator.record_baseline(names_from(folder));
        Ok((validator, Some(NewBaseline { file, recording })))
    }
}

/// Whether `paths` have all that the waivers and the baseline are about. `listed` are the baseline's files.
fn is_whole(paths: &[OsString], settings: &Settings, listed: Option<BTreeSet<PathBuf>>) -> bool {
    let is_checked = |wanted: &Path| paths.iter().any(|path| folders::contains(Path::new(path), wanted));
    match listed {
        _ if !settings.paths.is_empty() => settings.paths.iter().all(|path| is_checked(Path::new(path))),
        _ if !settings.waivers.is_empty() => is_checked(&settings.folder),
        Some(files) => local(paths).all(Path::is_dir) && files.iter().all(|file| is_checked(file)),
        None => true,
    }
}

fn read(file: &Path) -> Result<Baseline, Error> {
    let help =
        |error: Error| if file.exists() { error } else { error.with_help("make it with `--write-baseline`") };
    Baseline::read(&read_file(file, "the baseline").map_err(help)?, &file.to_string_lossy())
}

fn writable(file: Option<&Path>, is_partial: bool) -> Result<&Path, Error> {
    let refusal = |message, help| Err(Error::new(Code::InvalidArgument, message).with_help(help));
    match file {
        None => {
            refusal("the baseline has no name", "pass `--baseline FILE`, or set `baseline` in kmanifest.toml")
        }
        Some(_) if is_partial => refusal(
            "a baseline of only some of the settings' paths would lose the findings of the others",
            "leave out PATH, `--include` and `--exclude`",
        ),
        Some(file) if is_another_file(file) => refusal(
            "the file that would be overwritten is not a baseline",
            "give the baseline another name, or remove that file",
        ),
        Some(file) => Ok(file),
    }
}

/// A baseline with the marks of a merge conflict in it is malformed, and writing it anew is the cure.
fn is_another_file(file: &Path) -> bool {
    let bytes = read_file(file, "the baseline").unwrap_or_default();
    let is_like_one =
        |text: &str| text.trim().is_empty() || (text.contains("\"format\"") && text.contains("\"findings\""));
    !SettingsText::decode(&bytes, "").is_ok_and(|text| is_like_one(text.as_str()))
}

/// Names that are the same from every working folder.
fn names_from(folder: &Path) -> impl Fn(&str) -> String + Send + Sync + use<> {
    let folder = folders::absolute(folder);
    move |name| match Source::parse(name) {
        Source::Path(path) if name != Source::Stdin.to_string() => {
            folders::with_slashes(&folders::relative(&folder, &path))
        }
        _ => name.to_owned(),
    }
}

impl NewBaseline {
    /// The findings of an input that was not read whole would be missing from it.
    pub(crate) fn write(self, console: &mut Console) -> Result<(), Error> {
        let name = printable(&self.file.to_string_lossy());
        let Some(baseline) = self.recording.take().filter(|_| console.is_clean()) else {
            console
                .remark(format_args!("{name} was not written, since no baseline can hold the errors above"));
            return Ok(());
        };
        let file = folders::real(&self.file);
        let replace = || {
            let mut builder = tempfile::Builder::new();
            // As for any new file, and not only for its owner.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut new = builder.tempfile_in(file.parent().unwrap_or(&file))?;
            new.write_all(baseline.write().as_bytes())?;
            new.persist(&file).map(drop).map_err(|failure| failure.error)
        };
        replace().map_err(|error| {
            Diagnostic::error(Code::Unwritable, format!("the baseline cannot be written: {}", error.kind()))
                .in_file(&name)
        })?;
        console.remark(format_args!("wrote {name}"));
        Ok(())
    }
}
