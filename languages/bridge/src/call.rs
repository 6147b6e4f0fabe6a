//! One function of the SDK, and the macro that lists them.

use crate::value::{Error, Value};

pub struct Call {
    /// The module, such as `conveyor.board`, or the type, such as `Unit`.
    pub owner: &'static str,
    pub name: &'static str,
    /// A method's first is `this`. One that is left out is given as nothing.
    pub parameters: &'static [&'static str],
    pub run: fn(&[Value]) -> Result<Value, Error>,
}

/// The part of the SDK that exists in one game, or in all.
pub struct Part {
    pub calls: &'static [Call],
    /// Each with its module and name.
    pub constants: fn() -> Vec<(&'static str, &'static str, Value)>,
}

/// Lists calls as `"owner" { name(parameter: Type) => result; }`. A result may use `?`.
macro_rules! calls {
    ($($owner:literal {
        $($name:ident($($parameter:ident: $type:ty),*) => $result:expr;)*
    })*) => {
        &[$($($crate::call::Call {
            owner: $owner,
            name: stringify!($name),
            parameters: &[$(stringify!($parameter)),*],
            run: |arguments| {
                let &[$($parameter),*] = arguments else { unreachable!() };
                $(let $parameter: $type = $parameter.argument(stringify!($parameter))?;)*
                Ok($crate::value::Give::give($result))
            },
        },)*)*]
    };
}
