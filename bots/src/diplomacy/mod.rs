//! The house bots of Diplomacy.
