//! The rules for the names and text that users send. Nothing else lets text reach the database.

use stallmanite_cause::{Cause, cause};
use stallmanite_types::{Error, Result};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// A login stands for a bot on the command line, so the command names are not free. `import`
/// is a route beside the users' own.
const RESERVED_LOGINS: &str = "admin house adjudicate ask backup build check compare completions \
    export games help import login logout new play restore serve submit tournament verify view worker";

/// A login as it is stored, if it has the form of one.
pub fn login_key(typed: &str) -> Option<String> {
    let login = typed.trim().to_ascii_lowercase();
    let allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let is_student_number = login.len() >= 5
        && login.bytes().take(2).all(|byte| byte.is_ascii_digit())
        && login.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let fits = (2..=32).contains(&login.len())
        && (is_student_number || login.starts_with(|c: char| c.is_ascii_alphabetic()))
        && login.chars().all(allowed);
    fits.then_some(login)
}

/// A login from a class list, which may be a student number.
pub fn listed_login(typed: &str) -> Result<String, Cause> {
    login_key(typed).filter(|login| is_number(login)).map_or_else(|| new_login(typed), Ok)
}

fn is_number(login: &str) -> bool {
    login.starts_with(|c: char| c.is_ascii_digit())
}

/// A login for a new account, or what is wrong with it.
pub fn new_login(typed: &str) -> Result<String, Cause> {
    let login = login_key(typed).filter(|login| !is_number(login)).ok_or_else(|| {
        cause!(
            "login-form",
            "must be 2 to 32 characters: a letter from a to z, then letters, digits, `.`, `_` \
             or `-`"
        )
    })?;
    if RESERVED_LOGINS.split(' ').any(|reserved| reserved == login) {
        return Err(cause!("login-reserved", "is reserved: choose another"));
    }
    Ok(login)
}

/// A login made from a name or an address, with a number after it if it is taken.
pub fn free_login(wish: &str, taken: impl Fn(&str) -> bool) -> String {
    let wish = searchable(wish.split('@').next().unwrap_or_default());
    let allowed = |c: &char| c.is_ascii_alphanumeric() || "._-".contains(*c);
    let mut stem: String = wish.chars().filter(allowed).collect();
    if login_key(&stem[..stem.len().min(2)]).is_none() {
        stem.insert_str(0, "user-");
    }
    let numbered = |number: usize| {
        let suffix = if number == 1 { String::new() } else { number.to_string() };
        format!("{}{suffix}", &stem[..stem.len().min(32 - suffix.len())])
    };
    (1..).map(numbered).find(|login| new_login(login).is_ok() && !taken(login)).unwrap_or_default()
}

/// An e-mail address as it is stored. Only ASCII is folded, so that no other address becomes it.
pub fn email(typed: &str) -> Result<String, Cause> {
    let address = typed.trim().to_ascii_lowercase();
    let plain = |c: char| !c.is_whitespace() && !c.is_control() && !"@,;|<>\"".contains(c);
    let part = |part: &str| !part.is_empty() && part.chars().all(plain);
    match address.split_once('@') {
        Some((user, host)) if part(user) && part(host) && address.len() <= 254 => Ok(address),
        _ => Err(cause!("email-form", "is not an e-mail address")),
    }
}

/// The start of a user's text, in quotes, for a message.
pub fn quoted(typed: &str) -> String {
    format!("{:?}", typed.chars().take(60).collect::<String>())
}

pub const LONGEST_TEAM_NAME: usize = 60;

pub fn is_slug(slug: &str) -> bool {
    let allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
    slug.len() <= 64
        && slug.starts_with(|c: char| c.is_ascii_alphanumeric())
        && slug.chars().all(allowed)
}

/// A bot's name as it is shown, and the form in which two names are the same.
pub struct BotName {
    pub shown: String,
    pub key: String,
}

impl BotName {
    pub fn parse(typed: &str) -> Result<Self> {
        let shown: String = typed.trim().nfc().take(41).collect();
        stallmanite_kit::check_bot_name(&shown).map_err(|cause| Error::invalid("name", cause))?;
        let key = fold(&shown);
        Ok(Self { shown, key })
    }
}

/// Text after NFKC and case folding.
pub fn fold(text: &str) -> String {
    caseless::default_case_fold_str(&text.nfkc().collect::<String>()).nfkc().collect()
}

/// Text without its letter case and accents.
pub fn searchable(text: &str) -> String {
    fold(text).nfd().filter(|c| c.general_category_group() != GeneralCategoryGroup::Mark).collect()
}

/// A field's one line of free text, trimmed; `None` if it is blank.
pub fn line(field: &str, typed: Option<&str>, longest: usize) -> Result<Option<String>> {
    one_line(typed.unwrap_or_default(), longest).map_err(|cause| Error::invalid(field, cause))
}

/// A field's free text that may have several lines.
pub fn paragraphs(field: &str, typed: &str, longest: usize) -> Result<String> {
    free_text(typed, longest).map_err(|cause| Error::invalid(field, cause))
}

pub fn one_line(typed: &str, longest: usize) -> Result<Option<String>, Cause> {
    if typed.trim().contains('\n') {
        return Err(cause!("one-line", "must be one line"));
    }
    free_text(typed, longest).map(|text| Some(text).filter(|text| !text.is_empty()))
}

fn free_text(typed: &str, longest: usize) -> Result<String, Cause> {
    let text = typed.trim().replace("\r\n", "\n");
    if text.chars().count() > longest {
        return Err(cause!("too-long", "must be at most {longest} characters", longest));
    }
    match text.chars().find(|&c| c.is_control() && c != '\n' && c != '\t') {
        Some(c) => Err(cause!("control", "holds the control character {c}", c = format!("{c:?}"))),
        None => Ok(text),
    }
}

/// The last part of a path, made safe as a file's name on any system.
pub fn file_name(typed: &str) -> String {
    let last = typed.rsplit(['/', '\\']).next().unwrap_or_default();
    let safe = |c: char| if c.is_alphanumeric() || " +-_.".contains(c) { c } else { '_' };
    // The end is kept, since it tells the file's type.
    let name: String =
        last.chars().skip(last.chars().count().saturating_sub(60)).map(safe).collect();
    match name.trim_matches([' ', '.']) {
        "" => "source".into(),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_share_a_key() {
        let key = |name| BotName::parse(name).unwrap().key;
        assert_eq!(key("Straße"), key("STRASSE"));
        assert_eq!(key("Ｂｏｔ １"), key(" bot 1 "));
        assert_eq!(key("e\u{301}cole"), key("ÉCOLE"));
        assert_ne!(key("ecole"), key("école"));
        assert_eq!(BotName::parse("हिन्दी-2.0").unwrap().shown, "हिन्दी-2.0");
    }

    #[test]
    fn bad_names_are_refused() {
        for name in ["", " ", "-x", "a\0", "a/b", "<b>", "a\u{202e}b", "\u{301}a", &"x".repeat(41)]
        {
            assert!(BotName::parse(name).is_err(), "{name:?}");
        }
    }

    #[test]
    fn logins_fold_case_and_keep_off_reserved_words() {
        assert_eq!(new_login("J.Doe"), Ok("j.doe".into()));
        for login in ["a", "1a", "Admin", "house", "play", "é1", "a b", "a\0", &"a".repeat(33)] {
            assert!(new_login(login).is_err() && listed_login(login).is_err(), "{login:?}");
        }
        for number in ["21904567", "2024cs10"] {
            assert_eq!((new_login(number).ok(), listed_login(number)), (None, Ok(number.into())));
        }
    }

    #[test]
    fn any_address_gives_a_free_login() {
        let login = |address| free_login(address, |login| login == "jdoe");
        assert_eq!(login("Élise.O'Brun@example.edu"), "elise.obrun");
        assert_eq!(login("jdoe@example.edu"), "jdoe2");
        assert_eq!(login("admin@example.edu"), "admin2");
        assert_eq!(login("20240001@example.edu"), "user-20240001");
        assert_eq!(login(&"a".repeat(50)), "a".repeat(32));
    }

    #[test]
    fn file_names_lose_their_folders() {
        assert_eq!(file_name("../../etc/x.cpp"), "x.cpp");
        assert_eq!(file_name("C:\\bots\\a\"b\0.rs"), "a_b_.rs");
        assert_eq!(file_name(".."), "source");
    }
}
