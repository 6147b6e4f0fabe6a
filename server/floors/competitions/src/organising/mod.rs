//! What an organiser does to a whole contest, which every competition in it must follow.

mod afterwards;
mod cost;
mod edit;
mod first_start;
mod hours;
mod publish;
