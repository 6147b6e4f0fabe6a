//! The types that calls take and return, which each language makes in its own way.

use Shape::{Class, Enumeration, Record};

#[derive(Clone, Copy)]
pub enum Shape {
    /// Named numbers, from 0.
    Enumeration,
    /// Named fields, which a script can make too.
    Record,
    /// A Rust value that only its methods reach.
    Class,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Enumeration => "enumeration",
            Record => "record",
            Class => "class",
        }
    }
}

macro_rules! types {
    ($($module:literal $name:ident $shape:ident $($part:ident)*;)*) => {
        /// An index into [`TYPES`].
        #[derive(Clone, Copy)]
        #[repr(u32)]
        pub enum Type { $($name,)* }

        /// Each type's module, name, shape, and members or fields.
        pub const TYPES: &[(&str, &str, Shape, &[&str])] =
            &[$(($module, stringify!($name), $shape, &[$(stringify!($part)),*]),)*];
    };
}

types! {
    "conveyor" Direction Enumeration RIGHT TOP LEFT BOTTOM;
    "conveyor" Seat Enumeration RED BLUE GREEN YELLOW;
    "conveyor" Action Enumeration PASS REVERSE MOVE_RIGHT MOVE_TOP MOVE_LEFT MOVE_BOTTOM;
    "conveyor" Pos Record x y;
    "conveyor" Rgb Record red green blue;
    "conveyor" Packet Record pos direction value id;
    "conveyor" Player Record beam entrance score delivered dropped owed;
    "conveyor.model" Event Record kind pos seat packet value into;
    "conveyor.model" State Class;
    "diplomacy" Phase Record year stage;
    "diplomacy" Unit Record power kind location;
    "diplomacy" Order Record text kind power unit other destination;
    "diplomacy" Report Record phase order verdict reason given dislodged;
    "diplomacy" Position Class;
}
