//! Tables, brackets, standings and ratings.
