//! Organisers' own games: reading a package, building its bots, checking it, and starting a new one.

mod belonging;
mod bots;
mod reading;
mod template;

use std::sync::LazyLock;

use rust_embed::Embed;
use stallmanite_referee::Package;

pub use bots::{BuiltBot, check, house_bots};
pub(crate) use bots::{Sample, starter_in};
pub use reading::{Reading, read_folder, read_zip};
pub use template::{LANGUAGES, write_new};

#[derive(Embed)]
#[folder = "../games"]
#[exclude = "*/source/*"]
#[exclude = "*cache*"]
struct Examples;

/// The games that come with Stallmanite as packages, by name.
pub fn examples() -> &'static [Package] {
    static ALL: LazyLock<Vec<Package>> = LazyLock::new(|| {
        let read = |manifest: std::borrow::Cow<str>| {
            let folder = manifest.strip_suffix("game.toml")?;
            let files = crate::starter::embedded::<Examples>(folder, "");
            Some(Package::new(files).expect("a test checks the examples"))
        };
        Examples::iter().filter_map(read).collect()
    });
    &ALL
}

#[derive(Embed)]
#[folder = "earlier-examples"]
#[include = "*.zip"]
struct EarlierExamples;

/// The examples as earlier releases had them, which those releases' replays need.
pub fn earlier_examples() -> &'static [Package] {
    static ALL: LazyLock<Vec<Package>> = LazyLock::new(|| {
        let zips = EarlierExamples::iter().filter_map(|path| EarlierExamples::get(&path));
        zips.map(|zip| read_zip(&zip.data).expect("a test reads them")).collect()
    });
    &ALL
}

/// The example of this name, in any case.
pub fn example(name: &str) -> Option<&'static Package> {
    examples().iter().find(|package| package.manifest().name.eq_ignore_ascii_case(name))
}
