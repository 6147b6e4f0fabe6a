//! The imports of `stallmanite_v1`.

mod abi {
    #[link(wasm_import_module = "stallmanite_v1")]
    unsafe extern "C" {
        pub safe fn random(max: i32) -> i32;
        pub safe fn fuel_left() -> u64;
        pub safe fn bank_left() -> u64;
        pub fn save_int(name: *const u8, name_len: usize, value: i32);
        pub fn recover_int(name: *const u8, name_len: usize) -> i64;
        pub fn save_tab(name: *const u8, name_len: usize, values: *const i32, count: usize);
        pub fn recover_tab(name: *const u8, name_len: usize, out: *mut i32, capacity: usize)
        -> i32;
        pub fn param(name: *const u8, name_len: usize, default: f64) -> f64;
        pub fn log(text: *const u8, text_len: usize);
        pub fn panic(text: *const u8, text_len: usize) -> !;
    }

    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    unsafe extern "C" {
        pub safe fn clock_time_get(clock: u32, precision: u64, out: &mut u64) -> i32;
    }
}

pub use abi::{bank_left, fuel_left, random};

#[inline]
pub fn save_int(name: &str, value: i32) {
    // SAFETY: the host only reads the name.
    unsafe { abi::save_int(name.as_ptr(), name.len(), value) }
}

#[inline]
pub fn recover_int(name: &str) -> Option<i32> {
    // SAFETY: the host only reads the name.
    unsafe { abi::recover_int(name.as_ptr(), name.len()) }.try_into().ok()
}

#[inline]
pub fn save_tab(name: &str, values: &[i32]) {
    // SAFETY: the host only reads the name and the values.
    unsafe { abi::save_tab(name.as_ptr(), name.len(), values.as_ptr(), values.len()) }
}

pub fn recover_tab(name: &str) -> Option<Vec<i32>> {
    // Most arrays fit at once, which saves asking for the length first.
    let mut values = Vec::with_capacity(32);
    loop {
        let (out, capacity) = (values.as_mut_ptr(), values.capacity());
        // SAFETY: the host writes at most `capacity` integers.
        let count = unsafe { abi::recover_tab(name.as_ptr(), name.len(), out, capacity) };
        let count = usize::try_from(count).ok()?;
        if count <= capacity {
            // SAFETY: the host has just written that many.
            unsafe { values.set_len(count) };
            return Some(values);
        }
        values = Vec::with_capacity(count);
    }
}

#[inline]
pub fn log(text: &str) {
    // SAFETY: the host only reads the text.
    unsafe { abi::log(text.as_ptr(), text.len()) }
}

#[inline]
pub fn param(name: &str, default: f64) -> f64 {
    // SAFETY: the host only reads the name.
    unsafe { abi::param(name.as_ptr(), name.len(), default) }
}

#[inline]
pub fn nanoseconds() -> u64 {
    const MONOTONIC: u32 = 1;
    let mut now = 0;
    abi::clock_time_get(MONOTONIC, 1, &mut now);
    now
}

/// Without this hook a panic reaches the host as a bare `unreachable`.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|info| {
        let message = match info.payload_as_str().unwrap_or("no message") {
            "time not implemented on this platform" => {
                "std::time has no clock in a bot: use stallmanite_sdk::Instant"
            }
            message => message,
        };
        let report = match info.location() {
            Some(place) => format!("panicked at {place}: {message}"),
            None => format!("panicked: {message}"),
        };
        // SAFETY: the host only reads the text.
        unsafe { abi::panic(report.as_ptr(), report.len()) }
    }));
}
