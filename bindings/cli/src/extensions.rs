//! What a program that ships the command can add to it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use kmanifest::Error;
use kmanifest::render::Function;

pub(crate) type PythonicFactory = dyn Fn(&PythonicOptions) -> Result<Arc<dyn Function>, Error> + Send + Sync;

pub(crate) type Perform = dyn Fn(&str) -> Result<String, Error> + Send + Sync;

/// What a program that ships the command can add to it.
#[derive(Clone, Default)]
pub struct Extensions {
    pub(crate) pythonic: Option<Arc<PythonicFactory>>,
    pub(crate) interpreter: Option<Arc<Perform>>,
}

impl Extensions {
    /// Lets `render --allow-python` run function-pythonic in this process.
    ///
    /// `factory` is called when the first step needs it. It and its function may block: they run on a thread
    /// of their own, which is left behind when the time is up.
    #[must_use]
    pub fn with_pythonic(
        mut self,
        factory: impl Fn(&PythonicOptions) -> Result<Arc<dyn Function>, Error> + Send + Sync + 'static,
    ) -> Self {
        self.pythonic = Some(Arc::new(factory));
        self
    }

    /// Lets `render --allow-kcl` and `--allow-python` run scripts.
    ///
    /// `perform` does the tasks of an [`Interpreter`](kmanifest::render::Interpreter), and may block likewise.
    #[must_use]
    pub fn with_interpreter(
        mut self,
        perform: impl Fn(&str) -> Result<String, Error> + Send + Sync + 'static,
    ) -> Self {
        self.interpreter = Some(Arc::new(perform));
        self
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Extensions")
            .field("pythonic", &self.pythonic.is_some())
            .field("interpreter", &self.interpreter.is_some())
            .finish()
    }
}

/// The flags that are meant for function-pythonic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PythonicOptions {
    /// Folders to import modules from.
    pub python_path: Vec<PathBuf>,
    /// Whether resources with unknown values are rendered.
    pub render_unknowns: bool,
    /// Whether it behaves as under Crossplane 1.
    pub crossplane_v1: bool,
}
