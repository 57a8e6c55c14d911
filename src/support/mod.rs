//! What every other module needs: errors, terminal output, files, the cache, and a way to run cargo.

pub mod built_in;
pub mod cache;
pub mod cargo;
pub mod download;
pub mod edits;
pub mod error;
pub mod files;
pub mod group;
pub mod http;
pub mod own_output;
pub mod steps;
pub mod toolchain;
pub mod ui;
