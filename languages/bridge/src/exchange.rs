//! The calls through which a package's bots and rules exchange JSON with the host. A runtime makes
//! them itself, and shows them to no script.

use crate::call::Part;

mod abi {
    #[cfg_attr(target_arch = "wasm32", link(wasm_import_module = "stallmanite_json_v1"))]
    unsafe extern "C" {
        pub fn view(buffer: *mut u8, capacity: usize) -> usize;
        pub fn act(text: *const u8, length: usize);
    }

    #[cfg_attr(target_arch = "wasm32", link(wasm_import_module = "stallmanite_rules_v1"))]
    unsafe extern "C" {
        pub fn request(buffer: *mut u8, capacity: usize) -> usize;
        pub fn reply(text: *const u8, length: usize);
    }

    #[cfg_attr(target_arch = "wasm32", link(wasm_import_module = "stallmanite_v1"))]
    unsafe extern "C" {
        pub fn bad_call(text: *const u8, length: usize);
    }
}

pub const PART: Part = Part {
    calls: calls! {
        "exchange" {
            view() => receive(abi::view);
            act(text: &str) => send(abi::act, text);
            request() => receive(abi::request);
            reply(text: &str) => send(abi::reply, text);
            bad_call(text: &str) => send(abi::bad_call, text);
        }
    },
    constants: Vec::new,
};

fn receive(call: unsafe extern "C" fn(*mut u8, usize) -> usize) -> String {
    // SAFETY: the host writes nothing unless it all fits, and then it writes UTF-8.
    unsafe {
        let mut text = Vec::with_capacity(call(std::ptr::null_mut(), 0));
        let length = call(text.as_mut_ptr(), text.capacity());
        text.set_len(length);
        String::from_utf8_unchecked(text)
    }
}

fn send(call: unsafe extern "C" fn(*const u8, usize), text: &str) {
    // SAFETY: the host only reads the text.
    unsafe { call(text.as_ptr(), text.len()) }
}
