//! Each format's promise for every size of field and table, and simulations of the statistics.

mod chance;
mod comparison;
mod double_elimination;
mod frozen;
mod groups;
mod ladder;
mod plans;
mod ratings;
mod round_robin;
mod run;
mod single_elimination;
mod swiss;
mod ties;
