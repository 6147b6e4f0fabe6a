//! Finds NaN and infinity in a value, which `serde_json` would silently write as `null`.

use serde::ser::{self, Error as _, Serialize};
use serde_json::Error;

pub fn check(value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
    value.serialize(Finite)
}

struct Finite;

/// Methods whose arguments hold no float.
macro_rules! pass {
    ($result:expr, $kind:ty: $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self $(, _: $argument)*) -> Result<$kind, Error> {
            Ok($result)
        }
    )*};
}

/// Methods whose last argument may.
macro_rules! look_into {
    ($receiver:ty: $($method:ident($($argument:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(
            self: $receiver, $(_: $argument,)* value: &T
        ) -> Result<(), Error> {
            check(value)
        }
    )*};
}

/// The traits through which the parts of a list, a map or a struct come.
macro_rules! parts {
    ($($kind:ident { $($methods:tt)* })*) => {$(
        impl ser::$kind for Finite {
            type Ok = ();
            type Error = Error;

            look_into!(&mut Self: $($methods)*);
            pass!((), (): end());
        }
    )*};
}

type Name = &'static str;

impl ser::Serializer for Finite {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Finite;
    type SerializeTuple = Finite;
    type SerializeTupleStruct = Finite;
    type SerializeTupleVariant = Finite;
    type SerializeMap = Finite;
    type SerializeStruct = Finite;
    type SerializeStructVariant = Finite;

    fn serialize_f32(self, number: f32) -> Result<(), Error> {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<(), Error> {
        let name = if number.is_nan() { "it holds NaN" } else { "it holds an infinity" };
        if number.is_finite() { Ok(()) } else { Err(Error::custom(name)) }
    }

    pass!((), ():
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_none() serialize_unit() serialize_unit_struct(Name)
        serialize_unit_variant(Name, u32, Name)
    );
    pass!(Finite, Finite:
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_map(Option<usize>)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct(Name, usize) serialize_struct_variant(Name, u32, Name, usize)
    );
    look_into!(Self:
        serialize_some() serialize_newtype_struct(Name) serialize_newtype_variant(Name, u32, Name)
    );
}

parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[derive(serde::Serialize)]
    enum Action {
        Move { to: Vec<(Option<u8>, Option<f32>)> },
        Bids(BTreeMap<u8, f64>),
    }

    #[test]
    fn a_number_that_json_lacks_is_found_at_any_depth() {
        for (number, is_json) in [(0.5, true), (f32::NAN, false), (f32::NEG_INFINITY, false)] {
            let to = vec![(None, None), (Some(1), Some(number))];
            for action in [Action::Move { to }, Action::Bids([(1, number.into())].into())] {
                assert_eq!(super::check(&action).is_ok(), is_json);
            }
        }
    }
}
