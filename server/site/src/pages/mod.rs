//! A module for each page. A page's forms are posted to its own address, and name their action `do`.

pub mod account;
pub mod admin;
pub mod bot;
pub mod contest;
pub mod editor;
pub mod game;
pub mod home;
pub mod library;
pub mod lists;
pub mod lti;
pub mod manual;
pub mod milestones;
pub mod preferences;
pub mod program;
pub mod rules;
pub mod sign_in;
pub mod sign_on;
pub mod source;
pub mod stage;
pub mod team;
pub mod tournament;
pub mod upload;
