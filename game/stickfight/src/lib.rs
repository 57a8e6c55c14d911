//! StickFight: Notebook Duel.
