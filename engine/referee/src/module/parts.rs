//! What a module is made of, and whether each part is within its limit.

use std::cmp::Reverse;

use stallmanite_cause::cause;
use stallmanite_scripts::{File, Script, ScriptLanguage, split_files};
use wasmparser::{Parser, Payload};

use super::file_kind::{not_a_module, size};
use super::runtimes::script_in;
use crate::error::quoted;
use crate::{Limits, Refusal};

/// The most files in a module.
const MOST_FILES: usize = 10_000;

pub enum Parts<'a> {
    Script(Script),
    /// With no list of files, it has no folder either.
    Compiled {
        code: &'a [u8],
        files: Option<Vec<File>>,
    },
}

impl Parts<'_> {
    pub fn of(module: &[u8]) -> Result<Parts<'_>, Refusal> {
        if let Some(problem) = not_a_module(module) {
            return Err(Refusal(problem));
        }
        Ok(script_in(module)?.map(Parts::Script).unwrap_or_else(|| {
            let (code, files) = split_files(module);
            Parts::Compiled { code, files }
        }))
    }

    /// `whole` is the size of the module that they came from.
    pub fn check_size(&self, whole: usize, limits: &Limits) -> Result<(), Refusal> {
        let (files, language, built_in) = match self {
            Parts::Script(script) => (script.files(), Some(script.language()), 0),
            Parts::Compiled { code, files } => {
                (files.as_deref().unwrap_or_default(), None, data_segments(code))
            }
        };
        if files.len() > MOST_FILES {
            return Err(Refusal(cause!(
                "module-files",
                "the module has {found} files, and the limit is {limit}",
                found = files.len(),
                limit = MOST_FILES
            )));
        }
        let is_data =
            |(path, _): &&File| language.is_none() || ScriptLanguage::of_file(path) != language;
        let mut data_files = Vec::from_iter(files.iter().filter(is_data));
        let in_files: usize = data_files.iter().map(|(_, bytes)| bytes.len()).sum();
        // Every program has some constants, which count as code while there is room for them.
        let rest = whole - in_files;
        let embedded = rest.saturating_sub(limits.module).min(built_in);
        if rest - embedded > limits.module || embedded > 0 && limits.data == 0 {
            return Err(Refusal(cause!(
                "module-size",
                "the module is too large: {found}, and the limit is {limit}. Build it optimised and \
                 without debug information, as `stallmanite build` does",
                found = size(rest as u64),
                limit = size(limits.module as u64),
            )));
        }
        if in_files + embedded <= limits.data {
            return Ok(());
        }
        let (found, limit) = (size((in_files + built_in) as u64), size(limits.data as u64));
        data_files.sort_by_key(|(_, bytes)| Reverse(bytes.len()));
        let largest = data_files.iter().take(3).map(|(path, _)| quoted(path, 80));
        Err(Refusal(match in_files > built_in {
            true => cause!(
                "module-data-files",
                "the bot has {found} of data, and the limit is {limit} (the setting data_mib). Its \
                 largest files are {largest}",
                found,
                limit,
                largest = Vec::from_iter(largest).join(", ")
            ),
            false => cause!(
                "module-data",
                "the bot has {found} of data, and the limit is {limit} (the setting data_mib). Most \
                 of it is compiled into the module, in arrays or included files",
                found,
                limit
            ),
        }))
    }
}

/// The bytes of a module's data section.
fn data_segments(code: &[u8]) -> usize {
    let size = |payload| match payload {
        Payload::DataSection(section) => Some(section.range().len()),
        _ => None,
    };
    Parser::new(0).parse_all(code).map_while(Result::ok).find_map(size).unwrap_or(0).min(code.len())
}
