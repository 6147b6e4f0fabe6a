//! Limits on open event streams, for pages and the API alike.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

/// A count of open streams by address. Clones share it.
#[derive(Clone)]
pub struct Streams {
    most: usize,
    most_per_address: usize,
    open: Arc<Mutex<HashMap<IpAddr, usize>>>,
}

/// One stream's place in the count, given back when dropped.
pub struct OpenStream(Streams, IpAddr);

impl Streams {
    /// It allows so many in all, and so many from one address.
    pub fn new(most: usize, most_per_address: usize) -> Self {
        Self { most, most_per_address, open: Arc::default() }
    }

    /// `None` past either limit.
    pub fn admit(&self, peer: IpAddr) -> Option<OpenStream> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let from_peer = open.get(&peer).copied().unwrap_or(0);
        (from_peer < self.most_per_address && open.values().sum::<usize>() < self.most).then(|| {
            open.insert(peer, from_peer + 1);
            OpenStream(self.clone(), peer)
        })
    }
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        let mut open = self.0.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(count @ 2..) = open.remove(&self.1) {
            open.insert(self.1, count - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_full_address_leaves_room_for_others_and_frees_its_places() {
        let streams = crate::events::limiter();
        let fill = |host: u8| {
            std::iter::from_fn(|| streams.admit([192, 0, 2, host].into())).collect::<Vec<_>>()
        };
        let mut places = [1, 2, 3, 4, 5].map(fill);
        assert_eq!(places.each_ref().map(Vec::len), [1000, 1000, 1000, 1000, 0]);
        places[0].truncate(990);
        assert_eq!(fill(5).len(), 10);
        drop(places);
        assert!(streams.open.lock().unwrap().is_empty());
    }
}
