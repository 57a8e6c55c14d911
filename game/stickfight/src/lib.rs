//! StickFight: Notebook Duel.

pub mod rules;
