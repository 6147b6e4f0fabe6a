//! Reads a request's fields into our types. A value that does not fit is refused in a user's words,
//! where serde's own would speak of `u32` and sequences.

use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer, StringDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;
use stallmanite_cause::{Cause, cause};

pub(super) enum Given {
    Json(Value),
    Query(Vec<(String, String)>),
    /// One value of a query, which may spell a number or a boolean.
    Text(String),
}

#[derive(Debug)]
pub(super) struct Misfit {
    /// Where the fault is found on the object that has the field.
    pub field: Option<&'static str>,
    pub problem: Cause,
}

impl From<Cause> for Misfit {
    fn from(problem: Cause) -> Self {
        Self { field: None, problem }
    }
}

impl Display for Misfit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.problem.fmt(f)
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: Display>(message: T) -> Self {
        Cause::verbatim(message).into()
    }

    fn invalid_type(_: Unexpected, wanted: &dyn Expected) -> Self {
        cause!("wants", "expected {wanted}", wanted = wanted.to_string()).into()
    }

    fn missing_field(field: &'static str) -> Self {
        Self { field: Some(field), problem: cause!("field-missing", "is required") }
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self { field: Some(field), problem: cause!("field-repeated", "is repeated") }
    }
}

impl Given {
    fn spelled(self) -> Value {
        match self {
            Self::Json(value) => value,
            Self::Text(text) => text.parse().unwrap_or(Value::String(text)),
            Self::Query(_) => Value::Null,
        }
    }
}

/// JSON Schema counts `40.0` as an integer, and Python writes computed numbers so.
fn whole(value: &Value) -> Option<i128> {
    const EXACT_BELOW: f64 = (1u64 << 53) as f64;
    let exact = || value.as_f64().filter(|it| it.fract() == 0. && it.abs() < EXACT_BELOW);
    value.as_number()?.as_i128().or_else(|| Some(exact()? as i128))
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            let (least, most) = (<$type>::MIN.to_string(), <$type>::MAX.to_string());
            match whole(&self.spelled()).and_then(|number| number.try_into().ok()) {
                Some(number) => visitor.$visit(number),
                None => Err(cause!("wants-whole", "expected a whole number from {least} to {most}", least, most).into()),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Given {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self {
            Self::Query(pairs) => {
                let pairs = pairs.into_iter().map(|(name, text)| (name, Self::Text(text)));
                visitor.visit_map(MapDeserializer::new(pairs))
            }
            Self::Json(Value::Object(fields)) => {
                let fields = fields.into_iter().map(|(name, value)| (name, Self::Json(value)));
                visitor.visit_map(MapDeserializer::new(fields))
            }
            Self::Json(Value::Array(items)) => {
                SeqDeserializer::new(items.into_iter().map(Self::Json)).deserialize_any(visitor)
            }
            Self::Text(text) | Self::Json(Value::String(text)) => visitor.visit_string(text),
            Self::Json(Value::Null) => visitor.visit_unit(),
            Self::Json(Value::Bool(value)) => visitor.visit_bool(value),
            Self::Json(number) => match whole(&number) {
                Some(whole @ 0..) => visitor.visit_u64(whole as u64),
                Some(whole) => visitor.visit_i64(whole as i64),
                None => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
        }
    }

    whole_numbers!(
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64
    );

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let number = self.spelled().as_f64();
        visitor.visit_f64(number.ok_or_else(|| cause!("wants-number", "expected a number"))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let value = self.spelled().as_bool();
        visitor.visit_bool(value.ok_or_else(|| cause!("wants-boolean", "expected true or false"))?)
    }

    /// Of our types, only a time asks for its text in this way.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_any(visitor).map_err(|_| {
            cause!(
                "wants-time",
                "expected an RFC 3339 time with its zone, like 2030-06-01T18:00:00Z"
            )
            .into()
        })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self {
            Self::Json(Value::Array(_)) => self.deserialize_any(visitor),
            _ => Err(cause!("wants-array", "expected an array").into()),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self {
            Self::Json(Value::Object(_)) | Self::Query(_) => self.deserialize_any(visitor),
            _ => Err(cause!("wants-object", "expected an object").into()),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self {
            Self::Json(Value::Null) => visitor.visit_none(),
            given => visitor.visit_some(given),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        let name = match self {
            Self::Text(name) | Self::Json(Value::String(name)) => name,
            other => other.spelled().to_string(),
        };
        visitor.visit_enum(StringDeserializer::new(name))
    }

    serde::forward_to_deserialize_any! {
        i8 f32 char string bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Misfit> for Given {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
