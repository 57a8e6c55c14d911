//! Feltling.
