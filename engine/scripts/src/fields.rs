//! Lists of byte strings, as a script's module and its runtime have them: each is a little-endian
//! 32-bit length, then that many bytes.

/// Writes a list.
pub fn join<'a>(fields: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut list = Vec::new();
    for field in fields {
        list.extend((field.len() as u32).to_le_bytes());
        list.extend(field);
    }
    list
}

/// Reads a list, unless it is cut off.
pub fn split(mut list: &[u8]) -> Option<Vec<&[u8]>> {
    let mut fields = Vec::new();
    while !list.is_empty() {
        let (length, rest) = list.split_first_chunk()?;
        let field;
        (field, list) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        fields.push(field);
    }
    Some(fields)
}
