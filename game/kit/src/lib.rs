//! A kit for small games drawn in ballpoint or felt.
#![cfg_attr(target_arch = "wasm32", no_std)]

pub mod math;
