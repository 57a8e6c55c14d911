//! StickFight's native tests, in one binary.

mod animation;
mod app;
mod balance;
mod combat;
mod formats;
mod support;
