//! Tests that run the real command in scratch folders, and its pages in a real browser.

mod support;
