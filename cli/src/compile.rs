//! Running a compiler in front of the user.

use stallmanite_kit::{BuildError, Profile, Source, folders};
use stallmanite_referee::Package;

use crate::{files, terminal};

/// The source's module. The compiler's warnings and errors go to standard error.
pub fn compile(
    source: &Source,
    profile: Profile,
    package: Option<&Package>,
) -> anyhow::Result<Vec<u8>> {
    files::warn_of_missed(source);
    let spinner = terminal::spinner(format!("Building {}", terminal::safe(source.name())));
    let built = source.build(profile, package, folders::cache().as_deref());
    spinner.finish_and_clear();
    let said = match &built {
        Ok(built) => built.output.trim_end(),
        Err(BuildError::Compile { diagnostics, .. }) => diagnostics.trim_end(),
        Err(_) => "",
    };
    if !said.is_empty() {
        terminal::remark(said);
    }
    if let Err(BuildError::Toolchain(advice)) = &built {
        let other_way = "Or install nothing: the site's editor and `stallmanite submit` have the server build it.";
        return Err(BuildError::Toolchain(format!("{advice}\n\n{other_way}")).into());
    }
    Ok(built?.module)
}
