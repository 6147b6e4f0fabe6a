use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

/// A server, as people type it or paste it from their browser.
#[derive(Clone, Debug)]
pub struct Address {
    root: Url,
    /// The contest, if the address was one of its pages.
    pub contest: Option<String>,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(typed: &str) -> Result<Address, String> {
        let typed = typed.trim();
        let has_scheme = typed.contains("://");
        let whole = if has_scheme { typed.to_owned() } else { format!("http://{typed}") };
        let mut root = Url::parse(&whole).map_err(|cause| format!("not a web address: {cause}"))?;
        if !matches!(root.scheme(), "http" | "https") {
            return Err("a server's address starts with http:// or https://".to_owned());
        }
        let is_public_name = root.domain().is_some_and(|name| name.contains('.'));
        if !has_scheme && is_public_name && root.port().is_none() {
            root.set_scheme("https").expect("https may replace http");
        }
        let path = root.path().to_owned();
        let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
        let page = parts.iter().position(|part| matches!(*part, "api" | "contests"));
        let contest = parts.iter().skip_while(|&&part| part != "contests").nth(1);
        root.set_path(&parts[..page.unwrap_or(parts.len())].join("/"));
        root.set_query(None);
        root.set_fragment(None);
        Ok(Address { root, contest: contest.map(|&slug| slug.to_owned()) })
    }
}

impl Address {
    /// The address of a page or route. Each part is escaped, so a name cannot change the route.
    pub fn page<'a>(&self, parts: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = self.root.clone();
        url.path_segments_mut().expect("it is a web address").pop_if_empty().extend(parts);
        url
    }

    pub fn is_encrypted(&self) -> bool {
        self.root.scheme() == "https"
    }

    pub fn is_this_machine(&self) -> bool {
        match self.root.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.root.as_str().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for (typed, server, contest) in [
            ("localhost:8080", "http://localhost:8080", None),
            ("Bots.example.org", "https://bots.example.org", None),
            (" http://example.org/api/v1/ ", "http://example.org", None),
            (
                "https://example.org/club/contests/spring/?a#b",
                "https://example.org/club",
                Some("spring"),
            ),
        ] {
            let address: Address = typed.parse().unwrap();
            assert_eq!((&*address.to_string(), address.contest.as_deref()), (server, contest));
        }
        assert!("ftp://example.org".parse::<Address>().is_err());
    }

    #[test]
    fn a_name_stays_one_part_of_a_path() {
        let address: Address = "example.org".parse().unwrap();
        assert_eq!(address.page(["bots", "é/?"]).path(), "/bots/%C3%A9%2F%3F");
    }
}
