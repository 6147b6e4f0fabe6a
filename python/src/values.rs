//! Python's values for the bridge: the functions of `languages/shared/bridge.h`.
//!
//! The bridge calls them only from `sdk.rs`, with the interpreter attached.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::slice;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, ffi};

/// An object's address. One that is made is owned, and one that is read is borrowed.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Value(u64);

type Object = Bound<'static, PyAny>;

/// By the bridge's numbers: what makes a member from its number, a record from its fields, or an object.
static MAKERS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();

thread_local! {
    /// What the bridge has been lent, until its call returns.
    pub static LOANS: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
    /// The first error that Python raised in that call.
    pub static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

unsafe extern "C" {
    fn bridge_drop(object: *mut c_void);
}

/// What an object of one of the SDK's classes holds, as its attribute `_held`.
#[pyclass(frozen, module = "stallmanite._native")]
pub struct Native(usize);

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: the bridge made it, and this is its only owner.
        unsafe { bridge_drop(self.0 as _) }
    }
}

#[pyfunction]
pub fn set_types(py: Python, makers: Vec<Py<PyAny>>) {
    MAKERS.get_or_init(py, || makers);
}

fn python() -> Python<'static> {
    // SAFETY: see this module's comment.
    unsafe { Python::assume_attached() }
}

impl Value {
    pub fn lent(object: &Bound<PyAny>) -> Value {
        Value(object.as_ptr() as u64)
    }

    fn borrowed(self) -> Object {
        // SAFETY: the bridge gives back only the addresses of objects that are alive.
        unsafe { Bound::from_borrowed_ptr(python(), self.0 as *mut ffi::PyObject) }
    }

    pub fn owned(self) -> Object {
        // SAFETY: likewise, and it gives each owned one back once.
        unsafe { Bound::from_owned_ptr(python(), self.0 as *mut ffi::PyObject) }
    }
}

/// Keeps an error for the end of the call.
fn unless_raised<T>(result: PyResult<T>) -> Option<T> {
    result
        .map_err(|error| RAISED.with_borrow_mut(|first| *first = first.take().or(Some(error))))
        .ok()
}

fn give(made: PyResult<impl IntoPyObject<'static>>) -> Value {
    let object = unless_raised(made.and_then(|it| it.into_py_any(python())));
    Value(object.unwrap_or_else(|| python().None()).into_ptr() as u64)
}

fn lend(object: Object) -> Value {
    let value = Value::lent(&object);
    LOANS.with_borrow_mut(|loans| loans.push(Box::new(object)));
    value
}

fn lend_all(objects: Vec<Object>, first: &mut *const Value) -> usize {
    let values = Vec::from_iter(objects.into_iter().map(lend));
    let count = values.len();
    *first = values.as_ptr();
    LOANS.with_borrow_mut(|loans| loans.push(Box::new(values)));
    count
}

/// # Safety
///
/// There are so many, and all are owned.
unsafe fn take_all(values: *const Value, count: usize) -> Vec<Object> {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(values, count) }.iter().map(|value| value.owned()).collect()
}

fn make(of: u32, from: impl IntoPyObject<'static>) -> Value {
    let makers = MAKERS.get(python()).expect("the types are set before any call");
    give(makers[of as usize].call1(python(), (from,)))
}

/// One of numpy's scalars or arrays does for the number or the list that it holds.
fn plain(value: Value) -> Object {
    let object = value.borrowed();
    if object.is_instance_of::<PyInt>() || object.is_instance_of::<PyTuple>() {
        return object;
    }
    object.call_method0("tolist").unwrap_or(object)
}

#[unsafe(no_mangle)]
extern "C" fn make_nothing() -> Value {
    give(Ok(python().None()))
}

#[unsafe(no_mangle)]
extern "C" fn make_bool(truth: bool) -> Value {
    give(Ok(truth))
}

#[unsafe(no_mangle)]
extern "C" fn make_int(number: i64) -> Value {
    give(Ok(number))
}

#[unsafe(no_mangle)]
extern "C" fn make_real(number: f64) -> Value {
    give(Ok(number))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn make_text(text: *const u8, length: usize) -> Value {
    // SAFETY: the bridge gives a whole `str`.
    give(Ok(unsafe { str::from_utf8_unchecked(slice::from_raw_parts(text, length)) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn make_list(items: *const Value, count: usize) -> Value {
    // SAFETY: the bridge hands them over.
    give(Ok(unsafe { take_all(items, count) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn make_map(pairs: *const Value, count: usize) -> Value {
    // SAFETY: likewise.
    let (pairs, map) = (unsafe { take_all(pairs, 2 * count) }, PyDict::new(python()));
    give(pairs.chunks(2).try_for_each(|pair| map.set_item(&pair[0], &pair[1])).map(|()| map))
}

#[unsafe(no_mangle)]
extern "C" fn make_member(of: u32, number: i32) -> Value {
    make(of, number)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn make_record(of: u32, fields: *const Value, count: usize) -> Value {
    // SAFETY: likewise.
    make(of, unsafe { take_all(fields, count) })
}

#[unsafe(no_mangle)]
extern "C" fn make_object(of: u32, object: *mut c_void) -> Value {
    make(of, Native(object as usize))
}

#[unsafe(no_mangle)]
extern "C" fn is_nothing(value: Value) -> bool {
    value.borrowed().is_none()
}

#[unsafe(no_mangle)]
extern "C" fn read_int(value: Value, number: &mut i64) -> bool {
    let whole = plain(value).cast_into::<PyInt>().ok();
    whole.and_then(|it| it.extract().ok()).map(|it| *number = it).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn read_real(value: Value, number: &mut f64) -> bool {
    plain(value).cast::<PyFloat>().map(|it| *number = it.value()).is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn read_truth(value: Value) -> bool {
    unless_raised(value.borrowed().is_truthy()) == Some(true)
}

#[unsafe(no_mangle)]
extern "C" fn read_text(value: Value, text: &mut *const u8, length: &mut usize) -> bool {
    let Ok(string) = value.borrowed().cast_into::<PyString>() else { return false };
    // Python keeps the UTF-8 for as long as the string.
    unless_raised(string.to_str()).map(|it| (*text, *length) = (it.as_ptr(), it.len())).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn read_list(value: Value, items: &mut *const Value, count: &mut usize) -> bool {
    let object = Some(value.borrowed()).filter(|it| !it.is_instance_of::<PyString>());
    let all = object.and_then(|it| unless_raised(it.try_iter().ok()?.collect()));
    all.map(|all| *count = lend_all(all, items)).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn read_map(value: Value, pairs: &mut *const Value, count: &mut usize) -> bool {
    let Ok(map) = value.borrowed().cast_into::<PyDict>() else { return false };
    *count = lend_all(map.iter().flat_map(<[Object; 2]>::from).collect(), pairs) / 2;
    true
}

#[unsafe(no_mangle)]
unsafe extern "C" fn read_record(value: Value, _: u32, fields: *mut Value, count: usize) -> bool {
    let object = plain(value);
    let is_sequence = object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>();
    let items = is_sequence.then(|| object.extract::<Vec<Object>>().ok()).flatten();
    let Some(items) = items.filter(|items| items.len() == count) else { return false };
    for (at, item) in items.into_iter().enumerate() {
        // SAFETY: the bridge has room for so many.
        unsafe { fields.add(at).write(lend(item)) }
    }
    true
}

#[unsafe(no_mangle)]
extern "C" fn read_object(value: Value) -> usize {
    let Ok(held) = value.borrowed().getattr("_held") else { return 0 };
    lend(held.clone());
    held.cast::<Native>().map_or(0, |it| it.get().0)
}

#[unsafe(no_mangle)]
extern "C" fn show_value(value: Value) -> Value {
    lend(
        value
            .borrowed()
            .repr()
            .map_or_else(|_| python().None().into_bound(python()), Bound::into_any),
    )
}

#[unsafe(no_mangle)]
unsafe extern "C" fn call_value(
    function: Value,
    with: *const Value,
    count: usize,
    result: &mut Value,
) -> bool {
    // SAFETY: the bridge hands them over.
    let arguments = PyTuple::new(python(), unsafe { take_all(with, count) });
    let returned = unless_raised(arguments.and_then(|it| function.borrowed().call1(it)));
    returned.map(|it| *result = lend(it)).is_some()
}
