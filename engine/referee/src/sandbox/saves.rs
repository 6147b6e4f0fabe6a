//! What a bot keeps through lost turns.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use stallmanite_cause::cause;

use super::fault::Fault;

const MOST_NAME_BYTES: usize = 64;
const MOST_BYTES: usize = 1 << 20;

/// Saved integers and arrays, which have separate names.
#[derive(Default)]
pub struct Saves {
    ints: HashMap<Box<[u8]>, i32, RandomState>,
    /// As the bytes that the bot gave.
    tabs: HashMap<Box<[u8]>, Box<[u8]>, RandomState>,
    bytes: usize,
}

impl Saves {
    #[inline]
    pub fn int(&self, name: &[u8]) -> Result<Option<i32>, Fault> {
        Ok(self.ints.get(checked(name)?).copied())
    }

    #[inline]
    pub fn save_int(&mut self, name: &[u8], value: i32) -> Result<(), Fault> {
        if let Some(saved) = self.ints.get_mut(checked(name)?) {
            *saved = value;
            return Ok(());
        }
        self.bytes = within_limit(self.bytes + name.len() + 4)?;
        self.ints.insert(name.into(), value);
        Ok(())
    }

    pub fn tab(&self, name: &[u8]) -> Result<Option<&[u8]>, Fault> {
        Ok(self.tabs.get(checked(name)?).map(|values| &**values))
    }

    pub fn save_tab(&mut self, name: &[u8], values: &[u8]) -> Result<(), Fault> {
        match self.tabs.get_mut(checked(name)?) {
            Some(saved) if saved.len() == values.len() => saved.copy_from_slice(values),
            Some(saved) => {
                self.bytes = within_limit(self.bytes - saved.len() + values.len())?;
                *saved = values.into();
            }
            None => {
                self.bytes = within_limit(self.bytes + name.len() + values.len())?;
                self.tabs.insert(name.into(), values.into());
            }
        }
        Ok(())
    }
}

#[inline]
fn checked(name: &[u8]) -> Result<&[u8], Fault> {
    match name.len() {
        ..=MOST_NAME_BYTES => Ok(name),
        length => Err(Fault::bad_call(cause!(
            "said-saved-name",
            "a saved value's name has {length} bytes, and the limit is {most}",
            length,
            most = MOST_NAME_BYTES
        ))),
    }
}

fn within_limit(bytes: usize) -> Result<usize, Fault> {
    match bytes {
        ..=MOST_BYTES => Ok(bytes),
        _ => Err(Fault::bad_call(cause!(
            "said-saved-size",
            "saved values would take {bytes} bytes, and the limit is 1 MiB",
            bytes
        ))),
    }
}
