//! Just enough of C++'s lexical rules to tell code from comments and literals.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Spaces or a comment.
    Blank,
    /// A string or character literal.
    Literal,
    /// The `"file"` or `<file>` after `#include`.
    Header,
    /// A macro after `#include`.
    ComputedHeader,
    /// A name, a number, `::` or one character.
    Code,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
}

/// Splits a file into tokens that, joined, are the file again.
pub(super) fn split(mut rest: &[u8]) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut before: [&[u8]; 2] = [b"", b""];
    while !rest.is_empty() {
        let included = before == [&b"#"[..], b"include"];
        let is_raw = matches!(before[1], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
        let (kind, length) = match rest {
            [b'/', b'/', ..] => (Kind::Blank, on_this_line(rest, None)),
            [b'/', b'*', ..] => (Kind::Blank, through(rest, 2, b"*/")),
            [b'\\', b'\r' | b'\n', ..] | [b' ' | b'\t'..=b'\r', ..] => (Kind::Blank, 1),
            [b'<', ..] if included => (Kind::Header, on_this_line(rest, Some(b'>'))),
            [b'"', ..] if included => (Kind::Header, on_this_line(rest, Some(b'"'))),
            _ if included => (Kind::ComputedHeader, word(rest).max(1)),
            [b'"', ..] if is_raw => (Kind::Literal, raw_string(rest)),
            &[quote @ (b'"' | b'\''), ..] => (Kind::Literal, on_this_line(rest, Some(quote))),
            [b':', b':', ..] => (Kind::Code, 2),
            _ => (Kind::Code, word(rest).max(1)),
        };
        let text;
        (text, rest) = rest.split_at(length);
        if kind != Kind::Blank {
            before = [before[1], text];
        }
        tokens.push(Token { kind, text });
    }
    tokens
}

fn word(text: &[u8]) -> usize {
    let is_number = text[0].is_ascii_digit();
    let belongs = |&&byte: &&u8| {
        byte.is_ascii_alphanumeric() || byte == b'_' || byte > 127 || (is_number && byte == b'\'')
    };
    text.iter().take_while(belongs).count()
}

/// The length up to an unescaped `closer`, or else to the end of the line.
fn on_this_line(text: &[u8], closer: Option<u8>) -> usize {
    let mut at = 1;
    loop {
        at += match text[at..] {
            [] | [b'\r' | b'\n', ..] => return at,
            [byte, ..] if Some(byte) == closer => return at + 1,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}

fn through(text: &[u8], from: usize, closer: &[u8]) -> usize {
    let found = text[from..].windows(closer.len()).position(|window| window == closer);
    found.map_or(text.len(), |at| from + at + closer.len())
}

fn raw_string(text: &[u8]) -> usize {
    match text.iter().position(|&byte| byte == b'(') {
        Some(open) => through(text, open, &[b")", &text[1..open], b"\""].concat()),
        None => text.len(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn tokens_join_to_the_file(text in r#"(#include|R|[/*"'\\\r\n<>():é1 ]){0,40}"#) {
            let tokens = split(text.as_bytes());
            let joined: Vec<u8> = tokens.iter().flat_map(|token| token.text).copied().collect();
            prop_assert_eq!(joined, text.as_bytes());
        }
    }
}
