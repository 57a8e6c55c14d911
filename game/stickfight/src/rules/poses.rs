//! Key poses. A fighter is never shown in one: each frame its joints move part of the way towards one.

/// The numbers that make a pose.
pub const CHANNELS: usize = 11;

/// A pose as it is stored: lengths in world units, joint angles in units of 2 degrees. See [`pose`] for the order.
pub type KeyPose = [i8; CHANNELS];

/// Packs a pose from the way it is drawn on paper, for a fighter who faces right.
///
/// Every bone is given as an elevation in degrees: 0 points at the opponent, 90 up and -90 down. They are stored as
/// the turn of each joint from its parent, so that a limb follows whatever carries it.
///
/// - `hips`: how far forward, and how high
/// - `sword`: upper arm, forearm and blade
/// - `free`: the other upper arm and forearm
/// - `feet`: how far forward each one is, and how high they tuck in the air
pub const fn pose(hips: [i8; 2], torso: i16, sword: [i16; 3], free: [i16; 2], feet: [i8; 3]) -> KeyPose {
    const fn turn(from: i16, to: i16) -> i8 {
        let packed = to / 2 - from / 2;
        assert!(packed.abs() <= i8::MAX as i16, "a joint turns at most 254 degrees");
        packed as i8
    }
    // Shoulders are measured from straight back along the torso, where an arm hangs.
    let hanging = torso - 180;
    [
        hips[0],
        hips[1],
        turn(0, torso),
        turn(hanging, sword[0]),
        turn(sword[0], sword[1]),
        turn(sword[1], sword[2]),
        turn(hanging, free[0]),
        turn(free[0], free[1]),
        feet[0],
        feet[1],
        feet[2],
    ]
}

/// Ready, with the point at the opponent's face.
pub static STANCE: KeyPose = pose([0, 36], 82, [-60, 4, 40], [-146, -116], [20, -20, 0]);
/// Walking either way: the feet pass under the hips.
pub static WALK: KeyPose = pose([0, 39], 82, [-64, 6, 48], [-140, -104], [3, -3, 0]);
/// Crouching.
pub static CROUCH: KeyPose = pose([-5, 21], 58, [-60, 0, 24], [-140, -70], [18, -16, 0]);
/// The blade held up before the face, in both hands.
pub static GUARD: KeyPose = pose([-5, 35], 92, [-44, 16, 80], [-54, 12], [16, -19, 0]);
/// The blade hung before the shins.
pub static LOW_GUARD: KeyPose = pose([-6, 21], 70, [-10, 24, -62], [-30, 40], [18, -18, 0]);
/// The beat that throws an attack aside.
pub static PARRY: KeyPose = pose([2, 34], 86, [0, 36, 62], [-176, -150], [22, -19, 0]);
/// On the way up.
pub static RISE: KeyPose = pose([0, 40], 80, [-40, 36, 84], [-160, -110], [13, -10, 20]);
/// On the way down.
pub static FALL: KeyPose = pose([0, 41], 88, [-14, 24, 52], [-204, -180], [13, -12, 5]);
/// Dashing at the opponent.
pub static DASH: KeyPose = pose([4, 30], 52, [-100, -14, 8], [-186, -160], [20, -24, 0]);
/// Dashing away.
pub static BACKSTEP: KeyPose = pose([-6, 35], 104, [-26, 6, 24], [-160, -110], [20, -16, 0]);
/// Just hit.
pub static HURT: KeyPose = pose([-6, 36], 118, [-24, 44, 96], [-30, 30], [18, -20, 14]);
/// Thrown open by a parry or a clash.
pub static STAGGER: KeyPose = pose([-8, 37], 116, [64, 104, 156], [-170, -130], [14, -24, 8]);
/// Slumped behind a broken guard.
pub static SLUMP: KeyPose = pose([-6, 31], 58, [-92, -76, -24], [-104, -92], [13, -15, 0]);
/// Flat on the back.
pub static FALLEN: KeyPose = pose([-14, 6], 172, [-8, 4, 6], [186, 196], [26, 16, 0]);
/// The winner's salute.
pub static SALUTE: KeyPose = pose([0, 42], 92, [36, 66, 78], [-136, -50], [12, -11, 0]);
