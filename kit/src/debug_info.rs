//! Removes DWARF from a module.
//!
//! The C++ library alone brings a megabyte of it, a quarter of the upload limit. Older linkers can
//! strip it only together with the function names, which backtraces need.

/// The module without its `.debug_*` sections. What is not a well-formed module stays as it is.
pub(crate) fn strip(module: Vec<u8>) -> Vec<u8> {
    stripped(&module).unwrap_or(module)
}

fn stripped(module: &[u8]) -> Option<Vec<u8>> {
    let (header, mut rest) = module.split_at_checked(8)?;
    let mut out = header.to_vec();
    while let Some((&id, sized)) = rest.split_first() {
        let (content, next) = split_sized(sized)?;
        if id != 0 || !split_sized(content)?.0.starts_with(b".debug_") {
            out.extend(&rest[..rest.len() - next.len()]);
        }
        rest = next;
    }
    Some(out)
}

/// Splits off the bytes that a leading LEB128 length counts.
fn split_sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let width = bytes.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1;
    let size = bytes[..width].iter().rev().fold(0, |size, byte| size << 7 | (byte & 0x7f) as usize);
    bytes[width..].split_at_checked(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_names_and_drops_dwarf() {
        let kept = b"\0asm\x01\0\0\0\x01\x01\0\0\x85\x80\x00\x04name";
        let with_dwarf = [&kept[..11], b"\0\x0c\x0a.debug_str!", &kept[11..]].concat();
        assert_eq!(strip(with_dwarf.clone()), kept);
        assert_eq!(strip(with_dwarf[..15].to_vec()), with_dwarf[..15]);
    }
}
