//! The imports of `stallmanite_json_v1` and `stallmanite_rules_v1`.

use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(target_arch = "wasm32")]
pub mod abi {
    #[link(wasm_import_module = "stallmanite_json_v1")]
    unsafe extern "C" {
        pub fn view(buffer: *mut u8, capacity: usize) -> usize;
        pub fn act(text: *const u8, length: usize);
    }

    #[link(wasm_import_module = "stallmanite_rules_v1")]
    unsafe extern "C" {
        pub fn request(buffer: *mut u8, capacity: usize) -> usize;
        pub fn reply(text: *const u8, length: usize);
    }
}

/// Elsewhere a test calls the bot or the rules itself, so there is no host.
#[cfg(not(target_arch = "wasm32"))]
pub mod abi {
    pub use self::{act as reply, view as request};

    pub unsafe extern "C" fn view(_: *mut u8, _: usize) -> usize {
        crate::host::outside_a_turn()
    }

    pub unsafe extern "C" fn act(_: *const u8, _: usize) {
        crate::host::outside_a_turn()
    }
}

pub fn receive(call: unsafe extern "C" fn(*mut u8, usize) -> usize) -> Vec<u8> {
    // SAFETY: the host writes nothing unless it all fits, and returns the length.
    unsafe {
        let mut text = Vec::with_capacity(call(std::ptr::null_mut(), 0));
        let length = call(text.as_mut_ptr(), text.capacity());
        text.set_len(length);
        text
    }
}

pub fn send(call: unsafe extern "C" fn(*const u8, usize), value: &impl Serialize) {
    let text = serde_json::to_string(value).and_then(|text| match text.contains("null") {
        true => super::finite::check(value).map(|()| text),
        false => Ok(text),
    });
    let text = text.unwrap_or_else(|error| panic!("this is not JSON: {error}"));
    // SAFETY: the host only reads the text.
    unsafe { call(text.as_ptr(), text.len()) }
}

/// A bot's turns.
pub fn turns<View: DeserializeOwned, Action: Serialize>(
    mut play: impl FnMut(View) -> Action,
) -> impl FnMut() {
    move || match serde_json::from_slice(&receive(abi::view)) {
        Ok(view) => send(abi::act, &play(view)),
        Err(error) => panic!("the view does not fit the type that the bot takes: {error}"),
    }
}
