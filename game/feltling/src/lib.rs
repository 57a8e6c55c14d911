//! Feltling: a felt cat gathers loose threads from a wool meadow, and a seal grows a coat from them.
#![cfg_attr(target_arch = "wasm32", no_std)]

mod cat;
pub mod coat;
mod controls;
pub mod layout;
mod pieces;
mod props;
mod rules;
mod scene;
mod scenery;
mod seal;
mod sounds;
mod visitors;

use layout::Layout;
pub use rules::{Errand, Feltling};
use stickfight_kit::{Game, Kit};

stickfight_kit::game! {
    Feltling,
    name: "feltling",
    materials: [felt],
    roles: {
        SKY: sky = "#8fb9c9",
        LEAF: leaf = "#55803f",
        SAND: sand = "#d9b97c",
        SEAL: seal = "#868f99",
        WOOL: wool = "#f2e7cf",
        CAT: cat = "#dd8a3c",
    },
}

impl Game for Feltling {
    const NEW: Self = Self::UNSTARTED;
    const OPENING: &str = "Feltling";

    fn start(&mut self, kit: &mut Kit) {
        self.begin(kit);
    }

    fn step(&mut self, kit: &mut Kit) {
        self.obey(kit);
        if kit.is_pose_step() {
            self.next_pose(kit);
        }
    }

    fn draw(&self, kit: &mut Kit) {
        scene::draw(self, kit);
    }

    fn follow_save(&mut self, kit: &mut Kit) {
        self.load(kit);
    }

    /// On the hills: under the buttons and the title, and behind the meadow.
    fn notice_height(&self, kit: &Kit) -> f32 {
        Layout::of(kit.view()).horizon * 0.875
    }
}
