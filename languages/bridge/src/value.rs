//! A script's values, through the functions that its language defines.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::fmt::Display;
use std::ptr::null;

use crate::types::Type;

/// One that is made here is owned, until it is given to the script. One that is read is borrowed
/// until the call returns.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value(u64);

/// What an object of a class holds.
pub type Object = Box<dyn Any>;

unsafe extern "C" {
    safe fn make_nothing() -> Value;
    safe fn make_bool(truth: bool) -> Value;
    safe fn make_int(number: i64) -> Value;
    safe fn make_real(number: f64) -> Value;
    fn make_text(text: *const u8, length: usize) -> Value;
    fn make_list(items: *const Value, count: usize) -> Value;
    fn make_map(pairs: *const [Value; 2], count: usize) -> Value;
    safe fn make_member(of: Type, number: i32) -> Value;
    fn make_record(of: Type, fields: *const Value, count: usize) -> Value;
    fn make_object(of: Type, object: *mut c_void) -> Value;

    safe fn is_nothing(value: Value) -> bool;
    safe fn read_int(value: Value, number: &mut i64) -> bool;
    safe fn read_real(value: Value, number: &mut f64) -> bool;
    safe fn read_truth(value: Value) -> bool;
    safe fn read_text(value: Value, text: &mut *const u8, length: &mut usize) -> bool;
    safe fn read_list(value: Value, items: &mut *const Value, count: &mut usize) -> bool;
    safe fn read_map(value: Value, pairs: &mut *const [Value; 2], count: &mut usize) -> bool;
    fn read_record(value: Value, of: Type, fields: *mut Value, count: usize) -> bool;
    safe fn read_object(value: Value) -> *const c_void;
    safe fn show_value(value: Value) -> Value;
    fn call_value(function: Value, with: *const Value, count: usize, result: &mut Value) -> bool;
}

/// Why a call gave no value.
pub enum Error {
    /// An argument is of the wrong kind. It holds what was wanted.
    Wanted(&'static str),
    Type(String),
    Value(String),
    /// The script's own function raised, and its error stands.
    Raised,
}

impl Error {
    pub fn value(cause: impl Display) -> Error {
        Error::Value(cause.to_string())
    }
}

/// What a call can return.
pub trait Give {
    fn give(self) -> Value;
}

/// What a call can take.
pub trait Take: Sized {
    fn take(value: Value) -> Result<Self, Error>;
}

/// A slice that C lent for the length of the call.
fn lent<T>(read: impl FnOnce(&mut *const T, &mut usize) -> bool) -> Option<&'static [T]> {
    let (mut first, mut count) = (null(), 0);
    read(&mut first, &mut count).then(|| match count {
        0 => &[][..],
        // SAFETY: the language keeps that many alive until the call returns.
        _ => unsafe { std::slice::from_raw_parts(first, count) },
    })
}

impl Value {
    #[inline]
    pub fn argument<T: Take>(self, name: &str) -> Result<T, Error> {
        T::take(self).map_err(|error| self.blame(name, error))
    }

    #[cold]
    fn blame(self, name: &str, error: Error) -> Error {
        let Error::Wanted(wanted) = error else { return error };
        let shown: String = show_value(self).text().unwrap_or("that").chars().take(60).collect();
        Error::Type(format!("{name} must be {wanted}, not {shown}"))
    }

    pub fn int(self) -> Option<i64> {
        let mut number = 0;
        read_int(self, &mut number).then_some(number)
    }

    pub fn truth(self) -> bool {
        read_truth(self)
    }

    pub fn text(self) -> Option<&'static str> {
        str::from_utf8(lent(|text, length| read_text(self, text, length))?).ok()
    }

    /// The items of anything that can be iterated, but a text.
    pub fn items(self) -> Option<&'static [Value]> {
        lent(|items, count| read_list(self, items, count))
    }

    pub fn pairs(self) -> Option<&'static [[Value; 2]]> {
        lent(|pairs, count| read_map(self, pairs, count))
    }

    pub fn fields<const N: usize>(self, of: Type) -> Option<[Value; N]> {
        let mut fields = [Value(0); N];
        // SAFETY: there is room for `N`.
        unsafe { read_record(self, of, fields.as_mut_ptr(), N) }.then_some(fields)
    }

    pub fn object<T: 'static>(self) -> Option<&'static RefCell<T>> {
        // SAFETY: it is null, or came from `Value::of_class` and lives as long as the value.
        unsafe { read_object(self).cast::<Object>().as_ref() }?.downcast_ref()
    }

    /// Calls the script's function, which takes over the arguments.
    pub fn call(self, with: &[Value]) -> Result<Value, Error> {
        let mut result = Value(0);
        // SAFETY: the slice is whole.
        let returned = unsafe { call_value(self, with.as_ptr(), with.len(), &mut result) };
        if returned { Ok(result) } else { Err(Error::Raised) }
    }

    pub fn list<T: Give>(items: impl IntoIterator<Item = T>) -> Value {
        let items: Vec<_> = items.into_iter().map(T::give).collect();
        // SAFETY: the slice is whole.
        unsafe { make_list(items.as_ptr(), items.len()) }
    }

    pub fn map<K: Give, V: Give>(pairs: impl IntoIterator<Item = (K, V)>) -> Value {
        let pairs: Vec<_> = pairs.into_iter().map(|(key, to)| [key.give(), to.give()]).collect();
        // SAFETY: the slice is whole.
        unsafe { make_map(pairs.as_ptr(), pairs.len()) }
    }

    pub fn member(of: Type, number: i32) -> Value {
        make_member(of, number)
    }

    pub fn record(of: Type, fields: &[Value]) -> Value {
        // SAFETY: the slice is whole.
        unsafe { make_record(of, fields.as_ptr(), fields.len()) }
    }

    pub fn of_class<T: 'static>(of: Type, held: T) -> Value {
        let object: Object = Box::new(RefCell::new(held));
        // SAFETY: the language hands the pointer back to `bridge_drop`, once.
        unsafe { make_object(of, Box::into_raw(Box::new(object)).cast()) }
    }
}

impl Give for Value {
    fn give(self) -> Value {
        self
    }
}

impl Give for () {
    fn give(self) -> Value {
        make_nothing()
    }
}

impl Give for bool {
    fn give(self) -> Value {
        make_bool(self)
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Give for $number {
            fn give(self) -> Value {
                make_int(self as i64)
            }
        }
    )*};
}
numbers!(u16, i32, u32, u64, usize);

impl Give for f32 {
    fn give(self) -> Value {
        make_real(self.into())
    }
}

/// A number of either kind. One that was whole stays so if it can, for Python's `range`.
pub struct Number {
    pub value: f64,
    pub was_whole: bool,
}

impl Give for Number {
    fn give(self) -> Value {
        let whole = self.value as i64;
        if self.was_whole && whole as f64 == self.value {
            make_int(whole)
        } else {
            make_real(self.value)
        }
    }
}

impl Take for Number {
    fn take(given: Value) -> Result<Number, Error> {
        let mut value = 0.0;
        match given.int() {
            Some(whole) => Ok(Number { value: whole as f64, was_whole: true }),
            None if read_real(given, &mut value) => Ok(Number { value, was_whole: false }),
            None => Err(Error::Wanted("a number")),
        }
    }
}

impl Give for &str {
    fn give(self) -> Value {
        // SAFETY: the text is whole.
        unsafe { make_text(self.as_ptr(), self.len()) }
    }
}

impl Give for String {
    fn give(self) -> Value {
        self.as_str().give()
    }
}

impl<T: Give> Give for Option<T> {
    fn give(self) -> Value {
        self.map_or_else(|| make_nothing(), T::give)
    }
}

impl<T: Give> Give for Vec<T> {
    fn give(self) -> Value {
        Value::list(self)
    }
}

impl Take for Value {
    fn take(value: Value) -> Result<Value, Error> {
        Ok(value)
    }
}

impl Take for i32 {
    fn take(value: Value) -> Result<i32, Error> {
        let number = value.int().and_then(|number| number.try_into().ok());
        number.ok_or(Error::Wanted("a whole number from -2147483648 to 2147483647"))
    }
}

impl Take for &str {
    fn take(value: Value) -> Result<Self, Error> {
        value.text().ok_or(Error::Wanted("a string"))
    }
}

impl<T: Take> Take for Option<T> {
    fn take(value: Value) -> Result<Self, Error> {
        if is_nothing(value) { Ok(None) } else { T::take(value).map(Some) }
    }
}

impl<T: Take> Take for Vec<T> {
    fn take(value: Value) -> Result<Self, Error> {
        let items = value.items().ok_or(Error::Wanted("a list"))?;
        items.iter().map(|item| item.argument("each item")).collect()
    }
}
