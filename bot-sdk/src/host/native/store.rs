//! Saved values, within the sandbox's limits.

use std::collections::BTreeMap;

use super::bad_call;

const MAX_NAME_BYTES: usize = 64;
const MAX_SAVED_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Store {
    ints: BTreeMap<Box<str>, i32>,
    tabs: BTreeMap<Box<str>, Vec<i32>>,
    bytes: usize,
}

impl Store {
    #[inline]
    pub fn save_int(&mut self, name: &str, value: i32) {
        if let Some(saved) = self.ints.get_mut(checked(name)) {
            *saved = value;
        } else {
            self.resize(0, name.len() + size_of::<i32>());
            self.ints.insert(name.into(), value);
        }
    }

    #[inline]
    pub fn recover_int(&self, name: &str) -> Option<i32> {
        self.ints.get(checked(name)).copied()
    }

    pub fn save_tab(&mut self, name: &str, values: &[i32]) {
        let bytes = |values: &[i32]| name.len() + size_of_val(values);
        self.resize(self.tabs.get(checked(name)).map_or(0, |old| bytes(old)), bytes(values));
        if let Some(saved) = self.tabs.get_mut(name) {
            values.clone_into(saved);
        } else {
            self.tabs.insert(name.into(), values.to_vec());
        }
    }

    pub fn recover_tab(&self, name: &str) -> Option<Vec<i32>> {
        self.tabs.get(checked(name)).cloned()
    }

    fn resize(&mut self, freed: usize, added: usize) {
        let bytes = self.bytes - freed + added;
        if bytes > MAX_SAVED_BYTES {
            bad_call("more than 1 MiB saved in all");
        }
        self.bytes = bytes;
    }
}

#[inline]
fn checked(name: &str) -> &str {
    if name.len() > MAX_NAME_BYTES {
        bad_call(&format!("the name {name:?} is over {MAX_NAME_BYTES} bytes"));
    }
    name
}
