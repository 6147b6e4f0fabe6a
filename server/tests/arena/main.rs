//! The arena on a real PostgreSQL, with real bots in the real sandbox.

mod accounts;
mod bots;
mod contests;
mod course_events;
mod evidence;
mod faults;
mod files;
mod hand_ins;
mod hidden;
mod hostile;
mod ladder;
mod migrating;
mod one_account;
mod queue;
mod scale;
mod shares;
mod support;
mod tournaments;
mod work;
