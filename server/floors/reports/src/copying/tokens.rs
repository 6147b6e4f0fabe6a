//! Code in any of the bots' languages as tokens, without its layout and comments.

/// Words that a copier cannot rename, in C, C++, Rust, Python or JavaScript.
const KEYWORDS: &str = "and as break case catch class continue def default do elif else enum \
    except fn for function if impl in lambda loop match new not or return struct switch try while \
    with yield";
/// Words that come and go without changing the code.
const NOISE: &str = "const constexpr inline mut pub static";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Token<'a> {
    Name(&'a str),
    Keyword(&'a str),
    /// A number or a string.
    Literal,
    Sign(char),
}

/// The comments of a file's language.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Slashes,
    /// Where `'` may also start a lifetime.
    Rust,
    Python,
}

impl Syntax {
    /// `None` for what is not code.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" | "js" | "mjs" | "ts"
            | "go" | "zig" => Some(Self::Slashes),
            "rs" => Some(Self::Rust),
            "py" | "pyi" => Some(Self::Python),
            _ => None,
        }
    }
}

/// Each token with its line, from 1. Braces and semicolons are layout.
pub(super) fn split(mut text: &str, syntax: Syntax) -> Vec<(Token<'_>, u32)> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    while let Some(first) = text.chars().next() {
        let (token, length) = next(text, first, syntax);
        tokens.extend(token.map(|token| (token, line)));
        // Unlike a docstring, a long string that is used may be code for `exec`.
        if syntax == Syntax::Python
            && let ('"' | '\'', None, Some((Token::Sign('(' | '='), _))) =
                (first, token, tokens.last())
        {
            let inner = text[3..length].trim_end_matches(first);
            tokens
                .extend(split(inner, syntax).into_iter().map(|(token, at)| (token, line + at - 1)));
        }
        line += text[..length].matches('\n').count() as u32;
        text = &text[length..];
    }
    tokens
}

fn next(text: &str, first: char, syntax: Syntax) -> (Option<Token<'_>>, usize) {
    let through = |skip: usize, end: &str| {
        text[skip..].find(end).map_or(text.len(), |at| skip + at + end.len())
    };
    let python = syntax == Syntax::Python;
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let lifetime = || syntax == Syntax::Rust && !text.chars().skip(2).take(2).any(|c| c == '\'');
    match first {
        '#' if python || text.starts_with("#include") => (None, through(1, "\n")),
        '/' if !python && text.starts_with("//") => (None, through(2, "\n")),
        '/' if !python && text.starts_with("/*") => (None, through(2, "*/")),
        '"' | '\'' if python && (text.starts_with("\"\"\"") || text.starts_with("'''")) => {
            (None, through(3, &text[..3]))
        }
        '\'' if lifetime() => (None, 1),
        '"' | '\'' | '`' => {
            let mut escaped = false;
            let closes = |&(_, c): &(usize, char)| {
                let closes = !escaped && (c == first || c == '\n');
                escaped = !escaped && c == '\\';
                closes
            };
            let end = text.char_indices().skip(1).find(closes);
            (Some(Token::Literal), end.map_or(text.len(), |(at, _)| at + 1))
        }
        _ if in_word(first) => {
            let word = &text[..text.find(|c| !in_word(c)).unwrap_or(text.len())];
            let among = |words: &str| words.split(' ').any(|each| each == word);
            let token = match () {
                () if first.is_ascii_digit() => Some(Token::Literal),
                () if among(NOISE) => None,
                () if among(KEYWORDS) => Some(Token::Keyword(word)),
                () => Some(Token::Name(word)),
            };
            (token, word.len())
        }
        _ if first.is_whitespace() || "{};".contains(first) => (None, first.len_utf8()),
        _ => (Some(Token::Sign(first)), first.len_utf8()),
    }
}
