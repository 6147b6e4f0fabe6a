//! Drawing lots from the seat's seeded stream.

use stallmanite_sdk::random;

/// One of the items, or `None` if there are none.
pub fn draw<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    (!items.is_empty()).then(|| items.swap_remove(random(items.len() as i32) as usize))
}

/// The items in drawn order.
pub fn shuffled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    for last in (1..items.len()).rev() {
        items.swap(last, random(last as i32 + 1) as usize);
    }
    items
}

/// The two in drawn order.
pub fn toss<T>(a: T, b: T) -> (T, T) {
    if random(2) == 0 { (a, b) } else { (b, a) }
}
