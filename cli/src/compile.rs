//! Running a compiler in front of the user.

use std::time::Duration;

use indicatif::ProgressBar;
use stallmanite_kit::{BuildError, Source, folders};

use crate::terminal;

/// The source's module. The compiler's warnings and errors go to standard error.
pub fn compile(source: &Source) -> anyhow::Result<Vec<u8>> {
    let message = format!("Building {}", terminal::safe(source.name()));
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let built = source.build(folders::cache().as_deref());
    spinner.finish_and_clear();
    let said = match &built {
        Ok(built) => built.warnings.trim_end(),
        Err(BuildError::Compile { diagnostics, .. }) => diagnostics.trim_end(),
        Err(_) => "",
    };
    if !said.is_empty() {
        terminal::remark(said);
    }
    Ok(built?.module)
}
