//! The attacks and the weapons.

use super::poses::{KeyPose, pose};

/// An attack, naming its row of the move table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    /// Light, standing.
    Light,
    /// Light again, once a light attack has touched.
    Backhand,
    /// Light, crouching.
    Low,
    /// Light, in the air.
    Air,
    /// Either attack, out of a dash.
    Lunge,
    /// Heavy, standing.
    Heavy,
    /// Heavy, crouching.
    Rising,
    /// Heavy, in the air.
    Plunge,
}

impl Attack {
    /// Its numbers and poses.
    pub fn data(self) -> &'static Move {
        &MOVES[self as usize]
    }

    /// Whether it is announced as it starts, and lands with the longer hitstop.
    pub fn is_heavy(self) -> bool {
        self as u8 >= Self::Heavy as u8
    }

    /// Whether it goes under a standing guard, or over a crouching one.
    pub fn passes_guard(self, crouching: bool) -> bool {
        if crouching { matches!(self, Self::Air | Self::Plunge) } else { self == Self::Low }
    }
}

/// A row of the move table.
pub struct Move {
    /// Frames before the blade can hit.
    pub startup: u8,
    /// Frames in which it can.
    pub active: u8,
    /// Frames after those, before the fighter is free.
    pub recovery: u8,
    /// Health taken, of the player's 100.
    pub damage: u8,
    /// Stamina spent, of 100.
    pub cost: u8,
    /// Frames for which a hit stuns. A guarded hit stuns for half as long.
    pub stun: u8,
    /// Forward speed as the blade is let go, in units a frame.
    pub lunge: u8,
    /// The wind-up, the moment of impact and the follow-through.
    pub poses: [KeyPose; 3],
}

const fn attack(frames: [u8; 3], [damage, cost, stun, lunge]: [u8; 4], poses: [KeyPose; 3]) -> Move {
    Move { startup: frames[0], active: frames[1], recovery: frames[2], damage, cost, stun, lunge, poses }
}

/// `[startup, active, recovery]`, `[damage, cost, stun, lunge]` and the poses, in the order of [`Attack`].
#[rustfmt::skip]
static MOVES: [Move; 8] = [
    // Light: a cut down from the shoulder.
    attack([9, 3, 15], [9, 14, 20, 3], [
        pose([-4, 37], 98, [30, 106, 150], [-80, -10], [17, -16, 0]),
        pose([8, 34], 72, [-6, 2, 12], [-160, -130], [28, -16, 0]),
        pose([10, 32], 64, [-48, -36, -32], [-176, -150], [28, -16, 0]),
    ]),
    // Backhand: the same cut, coming back up.
    attack([8, 3, 21], [8, 12, 22, 5], [
        pose([4, 31], 64, [-84, -44, -40], [-150, -100], [24, -16, 0]),
        pose([10, 35], 76, [-12, -4, -4], [-170, -140], [28, -16, 0]),
        pose([6, 39], 94, [36, 60, 92], [-150, -110], [24, -16, 0]),
    ]),
    // Low: a stab at the thighs.
    attack([13, 3, 21], [8, 14, 22, 3], [
        pose([-10, 20], 74, [-150, -50, 4], [-50, 10], [18, -18, 0]),
        pose([8, 19], 38, [-18, -4, 6], [-186, -170], [32, -22, 0]),
        pose([10, 18], 34, [-16, -8, 0], [-196, -180], [32, -22, 0]),
    ]),
    // Air: a cut down and forwards.
    attack([7, 5, 12], [10, 12, 20, 0], [
        pose([0, 40], 100, [50, 116, 160], [-70, 0], [14, -8, 22]),
        pose([4, 40], 62, [-26, -18, -12], [-180, -150], [8, -18, 18]),
        pose([4, 40], 50, [-76, -68, -76], [-200, -180], [6, -20, 16]),
    ]),
    // Lunge: a fencer's thrust, with the dash behind it.
    attack([12, 4, 26], [13, 18, 24, 8], [
        pose([-6, 31], 72, [-170, -40, 2], [-30, 10], [18, -20, 0]),
        pose([8, 28], 58, [-10, 4, 2], [-190, -180], [32, -26, 0]),
        pose([10, 26], 52, [0, 2, 0], [-196, -190], [32, -26, 0]),
    ]),
    // Heavy: both hands, from far behind the head.
    attack([24, 4, 26], [22, 26, 32, 6], [
        pose([-10, 39], 110, [96, 146, 204], [86, 146], [18, -22, 0]),
        pose([10, 31], 66, [2, 10, 20], [-6, 16], [32, -18, 0]),
        pose([12, 25], 44, [-52, -40, -22], [-60, -32], [32, -18, 0]),
    ]),
    // Rising: from the ground to the sky, taking the target along.
    attack([15, 5, 28], [16, 24, 36, 5], [
        pose([-6, 18], 50, [-116, -60, -16], [-150, -90], [18, -18, 0]),
        pose([8, 34], 76, [-12, 2, 10], [-150, -120], [24, -16, 0]),
        pose([6, 43], 100, [66, 80, 100], [-120, -100], [18, -10, 0]),
    ]),
    // Plunge: a pause in the air, then point first to the ground.
    attack([14, 16, 18], [18, 22, 28, 4], [
        pose([0, 42], 96, [70, 90, -40], [60, 100], [12, -6, 26]),
        pose([2, 36], 62, [-46, -40, -58], [-54, -30], [10, -16, 18]),
        pose([2, 24], 56, [-30, -16, -56], [-40, -4], [18, -20, 10]),
    ]),
];

/// What a fighter carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weapon {
    /// The measure of all the others.
    Sword,
    /// Blunt and slow.
    Ruler,
    /// Short and quick.
    Dagger,
    /// Very slow, and very strong.
    Mallet,
    /// A little shorter than a sword, and a little stronger.
    Axe,
    /// Long and slow.
    Spear,
    /// Long and strong.
    Greatsword,
}

/// A row of the weapon table.
pub struct Heft {
    /// From hand to tip, in world units at scale 1.
    pub length: u8,
    /// Frames added to every startup.
    pub lag: i8,
    /// Damage, in percent of the move table's.
    pub power: u8,
}

impl Weapon {
    /// Its numbers.
    pub fn heft(self) -> &'static Heft {
        static HEFTS: [Heft; 7] = [
            Heft { length: 44, lag: 0, power: 100 },
            Heft { length: 42, lag: 8, power: 60 },
            Heft { length: 32, lag: -1, power: 90 },
            Heft { length: 42, lag: 9, power: 125 },
            Heft { length: 42, lag: 2, power: 120 },
            Heft { length: 64, lag: 4, power: 105 },
            Heft { length: 54, lag: 4, power: 130 },
        ];
        &HEFTS[self as usize]
    }
}
