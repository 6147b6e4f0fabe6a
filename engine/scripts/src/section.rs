//! The custom sections in which modules carry files.

use crate::{File, fields};

/// How every module starts.
pub(crate) const HEADER: &[u8] = b"\0asm\x01\0\0\0";
const FILES: &str = "stallmanite.files";
/// A section's size is always written at its longest, so its name is always in the same place.
const SIZE_BYTES: usize = 5;

/// A custom section. Its name is shorter than 128 bytes.
pub(crate) fn write(name: &str, content: &[u8]) -> Vec<u8> {
    let bytes = 1 + name.len() + content.len();
    let size: [u8; SIZE_BYTES] = std::array::from_fn(|i| {
        (bytes >> (7 * i)) as u8 & 0x7f | u8::from(i + 1 < SIZE_BYTES) << 7
    });
    [&[0], &size[..], &[name.len() as u8], name.as_bytes(), content].concat()
}

/// What follows the name, if the bytes open as [`write`] opens a section of that name.
pub(crate) fn after_name<'a>(bytes: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let named = bytes.strip_prefix(&[0])?.get(SIZE_BYTES..)?;
    named.strip_prefix(&[name.len() as u8])?.strip_prefix(name.as_bytes())
}

/// How many bytes the first section takes, with its number and size.
pub(crate) fn length(sections: &[u8]) -> Option<usize> {
    let digits = sections.get(1..)?;
    let last = digits.iter().take(SIZE_BYTES).position(|byte| byte & 0x80 == 0)?;
    let size =
        digits[..=last].iter().rev().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7f));
    usize::try_from(size + last as u64 + 2).ok()
}

/// Paths and contents in turn, as [`fields`].
pub(crate) fn join_files<'a>(files: impl IntoIterator<Item = &'a File>) -> Vec<u8> {
    fields::join(files.into_iter().flat_map(|(path, content)| [path.as_bytes(), content]))
}

/// Reads those back, if they are in order of path.
pub(crate) fn read_files(fields: &[&[u8]]) -> Option<Vec<File>> {
    let (pairs, []) = fields.as_chunks() else { return None };
    let files = pairs.iter().map(|[path, content]| Some((text(path)?, content.to_vec())));
    files.collect::<Option<Vec<File>>>().filter(|files| files.is_sorted_by(|a, b| a.0 < b.0))
}

/// A name, which a runtime may hold as a C string.
pub(crate) fn text(field: &[u8]) -> Option<String> {
    str::from_utf8(field).ok().filter(|text| !text.contains('\0')).map(str::to_owned)
}

/// A compiled module that carries these files in place of any that it had. Even with none, the
/// sandbox gives it a folder to write in.
pub fn with_files(module: &[u8], files: impl IntoIterator<Item = File>) -> Vec<u8> {
    let files = Vec::from_iter(std::collections::BTreeMap::from_iter(files));
    [split_files(module).0, &write(FILES, &join_files(&files))].concat()
}

/// A compiled module's code, and the files that [`with_files`] gave it.
pub fn split_files(module: &[u8]) -> (&[u8], Option<Vec<File>>) {
    let find = || {
        let mut last = module.strip_prefix(HEADER)?;
        while let Some(rest @ [_, ..]) = last.get(length(last)?..) {
            last = rest;
        }
        let list = after_name(last, FILES).filter(|_| length(last) == Some(last.len()))?;
        Some((&module[..module.len() - last.len()], read_files(&fields::split(list)?)?))
    };
    find().map_or((module, None), |(code, files)| (code, Some(files)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// It has one memory.
    const CODE: &[u8] = b"\0asm\x01\0\0\0\x05\x03\x01\0\x01";

    fn files() -> Vec<File> {
        vec![("a/b.bin".into(), vec![0, 255]), ("w.json".into(), b"[1]".into())]
    }

    #[test]
    fn files_replace_those_before_and_leave_the_code_as_it_was() {
        assert_eq!(split_files(CODE), (CODE, None));
        let empty = with_files(CODE, []);
        assert_eq!(split_files(&empty), (CODE, Some(Vec::new())));
        let full = with_files(&empty, files().into_iter().rev());
        assert_eq!(split_files(&full), (CODE, Some(files())));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Config::default() })]

        #[test]
        fn whatever_is_split_is_joined_back_the_same(at: usize, byte: u8, cut in 0..3usize) {
            let mut module = with_files(CODE, files());
            module.truncate(module.len() - cut);
            let at = at % module.len();
            module[at] = byte;
            match split_files(&module) {
                (code, Some(files)) => prop_assert_eq!(&with_files(code, files), &module),
                (code, None) => prop_assert_eq!(code, &module),
            }
        }
    }
}
