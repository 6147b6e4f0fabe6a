use serde::{Deserialize, Serialize};
use stallmanite_cause::cause;
use utoipa::IntoParams;

use crate::{Error, Result};

/// Which part of a list to read.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    /// Where to go on from, as given in the previous page's `next`.
    pub after: Option<String>,
    /// Items on a page: 100 unless given.
    #[param(minimum = 1, maximum = 1000)]
    pub limit: Option<u32>,
}

/// A part of a list.
#[derive(Debug, Clone, PartialEq)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The next page's [`Paging::after`], if there is more. It needs no escaping in a URL.
    pub next: Option<String>,
}

impl Paging {
    /// The first `limit` items.
    pub fn first(limit: u32) -> Self {
        Self { after: None, limit: Some(limit) }
    }

    pub fn size(&self) -> Result<usize> {
        match self.limit.unwrap_or(100) {
            limit @ 1..=1000 => Ok(limit as usize),
            _ => Err(Error::outside("limit", 1, 1000)),
        }
    }

    /// The rows to fetch: one more than fit shows whether a next page exists.
    pub fn rows(&self) -> Result<i64> {
        Ok(self.size()? as i64 + 1)
    }

    pub fn cursor<T: std::str::FromStr>(&self) -> Result<Option<T>> {
        let parse = |text: &str| text.parse().ok().filter(|_| !text.contains('\0'));
        let refuse =
            || Error::invalid("after", cause!("no-such-place", "is not a place in this list"));
        self.after.as_deref().map(|text| parse(text).ok_or_else(refuse)).transpose()
    }

    pub fn page<T, C: ToString>(
        &self,
        mut items: Vec<T>,
        cursor: impl FnOnce(&T) -> C,
    ) -> Result<Page<T>> {
        let size = self.size()?;
        let next = (items.len() > size).then(|| cursor(&items[size - 1]).to_string());
        items.truncate(size);
        Ok(Page { items, next })
    }
}

impl<T> Page<T> {
    pub fn try_map<U>(self, convert: impl FnMut(T) -> Result<U>) -> Result<Page<U>> {
        let items = self.items.into_iter().map(convert).collect::<Result<_>>()?;
        Ok(Page { items, next: self.next })
    }
}
