//! The geometry of what pages draw. Templates turn it into SVG and tables.

mod bracket;
mod cross_table;
mod emblem;
mod rounds;
mod scale;
mod short_name;

pub use bracket::Bracket;
pub use cross_table::CrossTable;
pub use emblem::Emblem;
pub use rounds::{challenger, decided_on_score, played_again};
pub use scale::Scale;
