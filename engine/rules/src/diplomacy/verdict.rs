use std::fmt;

use super::Order;

/// What became of one order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Report {
    /// The order as it was understood, or as it was given if it is illegal.
    pub order: Order,
    /// Its result.
    pub verdict: Verdict,
    /// False for what the rules ordered in its power's place: a hold, a disband or a removal.
    pub given: bool,
    /// Whether the unit was dislodged in this phase. It is false on an illegal order.
    pub dislodged: bool,
}

impl Report {
    pub(super) fn given(order: Order, verdict: Verdict) -> Report {
        Report { order, verdict, given: true, dislodged: false }
    }

    pub(super) fn illegal(order: Order, cause: Illegal) -> Report {
        Report::given(order, Verdict::Illegal(cause))
    }

    pub(super) fn implied(order: Order) -> Report {
        Report { order, verdict: Verdict::Succeeded, given: false, dislodged: false }
    }
}

/// An order's result. It prints as the reason for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It was carried out. A support that was given succeeds even if it was not enough.
    Succeeded,
    /// The move met equal or greater strength, or the retreat met another.
    Bounced,
    /// The move ran into a unit of its own power that stayed.
    Blocked,
    /// No chain of fleets was ordered to carry the army.
    NoConvoy,
    /// Every route of the convoy lost a fleet.
    Disrupted,
    /// The convoy's success depended on itself, so it fails (the Szykman rule).
    Paradox,
    /// The supporting unit was attacked.
    Cut,
    /// The unit to be supported or convoyed did something else.
    Void,
    /// The unit was driven out while it held, supported or convoyed.
    Dislodged,
    /// The order was ignored.
    Illegal(Illegal),
}

impl Verdict {
    /// One word for programs, such as `bounced` or `illegal`.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Succeeded => "succeeded",
            Verdict::Bounced => "bounced",
            Verdict::Blocked => "blocked",
            Verdict::NoConvoy => "no_convoy",
            Verdict::Disrupted => "disrupted",
            Verdict::Paradox => "paradox",
            Verdict::Cut => "cut",
            Verdict::Void => "void",
            Verdict::Dislodged => "dislodged",
            Verdict::Illegal(_) => "illegal",
        }
    }

    /// Whether the order was ignored.
    pub fn is_illegal(self) -> bool {
        matches!(self, Verdict::Illegal(_))
    }

    /// The cause, for people.
    pub fn reason(self) -> &'static str {
        match self {
            Verdict::Succeeded => "it was carried out",
            Verdict::Bounced => "it met equal or greater strength",
            Verdict::Blocked => "a unit of its own power stayed there",
            Verdict::NoConvoy => "no chain of fleets was ordered to carry the army",
            Verdict::Disrupted => "a fleet that the convoy needs was dislodged",
            Verdict::Paradox => "the convoy is part of a paradox",
            Verdict::Cut => "the supporting unit was attacked",
            Verdict::Void => "the other unit did something else",
            Verdict::Dislodged => "a stronger attack drove the unit out",
            Verdict::Illegal(cause) => cause.reason(),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.reason())
    }
}

macro_rules! causes {
    ($($cause:ident $reason:literal,)*) => {
        /// Why an order is ignored. It prints as that reason.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Illegal {
            $(#[doc = concat!("Because ", $reason, ".")] $cause,)*
        }

        impl Illegal {
            fn reason(self) -> &'static str {
                match self {
                    $(Illegal::$cause => $reason,)*
                }
            }
        }
    };
}

causes! {
    WrongPhase "this phase takes no such order",
    NoUnit "no unit stands there",
    NotOwnUnit "the unit belongs to another power",
    Repeated "the same order was already given",
    Conflicting "the unit was given different orders",
    SameProvince "the unit is already there",
    Unreachable "the unit cannot reach that province",
    NoRoute "no chain of fleets at sea joins the two provinces",
    CoastNeeded "the order must say which coast",
    WrongCoast "the fleet cannot reach that coast",
    NoOtherUnit "there is no such other unit to support or convoy",
    OtherUnreachable "the other unit cannot make that move",
    NotAtSea "only a fleet at sea can convoy",
    NotAnArmy "only an army can be convoyed",
    NotOnRoute "no route between the two provinces needs this fleet",
    NotDislodged "no dislodged unit is there",
    RetreatBarred "that province is occupied, saw a standoff, or is where the attack came from",
    NoBuildDue "the power has no build left",
    NoRemovalDue "the power has no removal left",
    NotHome "a power builds only in its home centres",
    NotOwned "the power does not own that centre",
    Occupied "a unit already stands there",
    Inland "a fleet cannot be built inland",
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.reason())
    }
}

impl std::error::Error for Illegal {}
