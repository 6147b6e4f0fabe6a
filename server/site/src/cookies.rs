//! The site's cookies. Their values are tokens and keys of our own making, so none needs quoting.

use std::time::Duration;

use axum::http::header::{COOKIE, FORWARDED, ORIGIN};
use axum::http::{HeaderMap, HeaderValue};
use axum_extra::extract::cookie;

#[derive(Clone, Copy)]
pub enum Cookie {
    Session,
    /// The secret behind the forms of a visitor who is not signed in.
    Guest,
    /// The secret of a sign-on that has begun, and where it leads.
    SignOn,
    /// The nonce of a launch that a learning platform has begun.
    Launch,
    Language,
    Theme,
    /// The key of a message to show once, on the page after a form.
    Notice,
}

impl Cookie {
    fn name(self) -> &'static str {
        match self {
            Self::Session => "stallmanite_session",
            Self::Guest => "stallmanite_guest",
            Self::SignOn => "stallmanite_sign_on",
            Self::Launch => "stallmanite_launch",
            Self::Language => "stallmanite_language",
            Self::Theme => "stallmanite_theme",
            Self::Notice => "stallmanite_notice",
        }
    }

    fn lifetime_seconds(self) -> u32 {
        const DAY: u32 = 24 * 60 * 60;
        match self {
            Self::Session => stallmanite_arena::SESSION_DAYS as u32 * DAY,
            Self::Guest | Self::Language | Self::Theme => 365 * DAY,
            Self::SignOn | Self::Launch => 30 * 60,
            Self::Notice => 60,
        }
    }

    pub fn read(self, headers: &HeaderMap) -> Option<&str> {
        // Not axum-extra's `CookieJar`, which drops the whole header if another program on this host
        // has set a cookie that is not ASCII.
        let pairs =
            headers.get_all(COOKIE).iter().flat_map(|it| it.as_bytes().split(|&b| b == b';'));
        pairs
            .filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
            .find(|&(name, value)| name == self.name() && !value.is_empty())
            .map(|(_, value)| value)
    }

    /// The `Set-Cookie` value; an empty `value` removes the cookie.
    pub fn set(self, value: &str, secure: bool) -> HeaderValue {
        let value: String = value.chars().filter(|&c| c.is_ascii_graphic() && c != ';').collect();
        let lifetime = if value.is_empty() { 0 } else { self.lifetime_seconds() };
        let cookie = cookie::Cookie::build((self.name(), value))
            .path("/")
            .max_age(Duration::from_secs(lifetime.into()).try_into().expect("at most a year"))
            .http_only(true)
            .same_site(cookie::SameSite::Lax)
            .secure(secure);
        cookie.to_string().try_into().expect("printable ASCII is a valid header value")
    }
}

/// Whether the browser reached us over TLS. A client that lies here only locks its own cookies away.
pub fn behind_tls(headers: &HeaderMap) -> bool {
    let text = |name: &str| {
        let value = headers.get(name).and_then(|value| value.to_str().ok());
        value.unwrap_or_default().to_ascii_lowercase().replace('"', "")
    };
    text("x-forwarded-proto").starts_with("https")
        || text(FORWARDED.as_str()).contains("proto=https")
        || text(ORIGIN.as_str()).starts_with("https:")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_programs_cookie_does_not_hide_ours() {
        let header = b"theirs=caf\xe9; stallmanite_theme=; stallmanite_theme=dark; a=\xc3\xa9";
        let headers = HeaderMap::from_iter([(COOKIE, HeaderValue::from_bytes(header).unwrap())]);
        assert_eq!(Cookie::Theme.read(&headers), Some("dark"));
        assert_eq!(Cookie::Session.read(&headers), None);
    }
}
