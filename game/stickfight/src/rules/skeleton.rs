//! A fighter's body: joints placed by forward kinematics from the hips, over feet that stay where they are put.

use stickfight_kit::math::{PI, Vec2, cos, max, min, sin, sqrt, vec2};

use super::poses::{CHANNELS, KeyPose};

/// The head's radius at scale 1.
pub const HEAD_RADIUS: f32 = 11.0;
/// From the hips to the neck, at scale 1.
pub const TORSO: f32 = 38.0;
/// Each half of an arm.
pub const ARM_BONE: f32 = 18.0;
/// Each half of a leg.
pub const LEG_BONE: f32 = 22.0;
/// How far up the torso the arms join it.
const SHOULDER_HEIGHT: f32 = 0.88;
/// Radians in one unit of a stored angle.
const ANGLE_UNIT: f32 = PI / 90.0;

/// How far a planted foot may be from its place before it steps.
const FOOT_SLACK: f32 = 5.0;
/// The same, while the other foot is in the air.
const HOP_SLACK: f32 = 18.0;
/// How far from under the hips a foot can stay down, at scale 1.
const FOOT_REACH: f32 = 31.0;

/// A circle that a blade can hit.
#[derive(Clone, Copy, Debug)]
pub struct Circle {
    /// Its centre.
    pub centre: Vec2,
    /// Its radius.
    pub radius: f32,
}

/// The edge of a weapon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blade {
    /// The end in the hand.
    pub hilt: Vec2,
    /// The other end.
    pub tip: Vec2,
}

impl Blade {
    /// Half way from hilt to tip.
    pub fn middle(&self) -> Vec2 {
        self.hilt.lerp(self.tip, 0.5)
    }

    /// The blade part of the way to another place.
    pub fn lerp(&self, to: &Self, t: f32) -> Self {
        Self { hilt: self.hilt.lerp(to.hilt, t), tip: self.tip.lerp(to.tip, t) }
    }
}

/// An arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    /// The elbow or knee.
    pub joint: Vec2,
    /// The hand or foot.
    pub end: Vec2,
}

/// Where every joint is, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skeleton {
    /// The size, where the player is 1.
    pub scale: f32,
    /// 1 to face right, -1 to face left.
    pub facing: f32,
    /// The root of the tree.
    pub hips: Vec2,
    /// Where both arms start.
    pub shoulder: Vec2,
    /// The top of the torso.
    pub neck: Vec2,
    /// The centre of the head.
    pub head: Vec2,
    /// The sword arm, then the free one.
    pub arms: [Limb; 2],
    /// The front leg, then the back one.
    pub legs: [Limb; 2],
    /// The weapon.
    pub blade: Blade,
    /// Positive when squashed flat, negative when stretched tall.
    pub squash: f32,
    /// The live pose, in the units of a [`KeyPose`].
    pose: [f32; CHANNELS],
    /// How much of its step each foot has left, from 1 down to 0 when planted.
    stride: [f32; 2],
}

impl Skeleton {
    /// All zeroes.
    pub const ZERO: Self = {
        let (at, limb) = (Vec2::ZERO, Limb { joint: Vec2::ZERO, end: Vec2::ZERO });
        Self {
            scale: 0.0,
            facing: 0.0,
            hips: at,
            shoulder: at,
            neck: at,
            head: at,
            arms: [limb; 2],
            legs: [limb; 2],
            blade: Blade { hilt: at, tip: at },
            squash: 0.0,
            pose: [0.0; CHANNELS],
            stride: [0.0; 2],
        }
    };

    /// Moves every joint a share of the way to a key pose.
    pub fn blend(&mut self, key: &KeyPose, share: f32) {
        for (live, key) in self.pose.iter_mut().zip(key) {
            *live += (f32::from(*key) - *live) * share;
        }
    }

    /// The head, the chest and the hips.
    pub fn hurt_circles(&self) -> [Circle; 3] {
        let circle = |centre, radius: f32| Circle { centre, radius: radius * self.scale };
        [circle(self.head, HEAD_RADIUS), circle(self.hips.lerp(self.neck, 0.66), 14.0), circle(self.hips, 13.0)]
    }

    /// The far end of a bone. Every bone, the blade too, takes its elevation the same way.
    fn bone(&self, from: Vec2, elevation: f32, length: f32) -> Vec2 {
        let (angle, length) = (elevation * ANGLE_UNIT, length * self.scale);
        from + vec2(cos(angle) * self.facing * (1.0 + self.squash), sin(angle) * (self.squash - 1.0)) * length
    }

    /// Places the joints over `root`, the point between the feet. Returns whether a foot came down.
    pub fn place(&mut self, root: Vec2, speed: f32, blade_length: f32) -> bool {
        let [forward, height, torso, shoulder, elbow, wrist, free_shoulder, free_elbow, ..] = self.pose;
        self.hips = root + vec2(forward * self.facing, height * (self.squash - 1.0)) * self.scale;
        self.neck = self.bone(self.hips, torso, TORSO);
        self.head = self.bone(self.neck, torso, HEAD_RADIUS);
        self.shoulder = self.hips.lerp(self.neck, SHOULDER_HEIGHT);

        let hanging = torso - PI / ANGLE_UNIT;
        self.arms = [self.arm(hanging + shoulder, elbow), self.arm(hanging + free_shoulder, free_elbow)];
        let hilt = self.arms[0].end;
        let mut tip = self.bone(hilt, hanging + shoulder + elbow + wrist, blade_length);
        if tip.y > 0.0 {
            // The ground turns the point aside.
            let span = tip - hilt;
            tip = vec2(hilt.x + sqrt(span.dot(span) - hilt.y * hilt.y).copysign(span.x), 0.0);
        }
        self.blade = Blade { hilt, tip };
        self.place_leg(0, root, speed) | self.place_leg(1, root, speed)
    }

    fn arm(&self, elevation: f32, bend: f32) -> Limb {
        let joint = self.bone(self.shoulder, elevation, ARM_BONE);
        Limb { joint, end: self.bone(joint, elevation + bend, ARM_BONE) }
    }

    /// A foot on the ground never moves: when it is too far from its place, it lifts and steps there.
    fn place_leg(&mut self, leg: usize, root: Vec2, speed: f32) -> bool {
        let [.., front, back, tuck] = self.pose;
        let (forward, tuck) = if leg == 0 { (front, tuck) } else { (back, tuck * 0.6) };
        let place = root + vec2(forward * self.facing, -tuck) * self.scale;
        let (mut foot, mut stride) = (self.legs[leg].end, self.stride[leg]);
        let mut came_down = false;
        if root.y < 0.0 {
            foot = vec2(foot.x + speed, place.y).lerp(place, 0.5);
            stride = 0.01;
        } else {
            // A walk takes long, slow steps that land ahead of the body, one foot at a time. Anything else shuffles,
            // and hops if it must.
            let walking = front - back < 16.0;
            let (pace, lead, lift) = if walking { (0.1, 5.0, 7.0) } else { (0.25, 1.0, 3.0) };
            let error = (foot.x - place.x).abs();
            let strained = (foot.x - self.hips.x).abs() > FOOT_REACH * self.scale || (!walking && error > HOP_SLACK);
            let misplaced = error > FOOT_SLACK && self.stride[1 - leg] == 0.0;
            if stride == 0.0 && (strained || misplaced) {
                stride = 1.0;
            }
            if stride > 0.0 {
                foot.x += speed + (place.x + speed * lead - foot.x - speed) * min(pace / stride, 1.0);
                stride = max(stride - pace - 0.001, 0.0);
                foot.y = -lift * sin(stride * PI);
                came_down = stride == 0.0;
            }
        }
        // The knee goes where both bones keep their length, on the side that the fighter faces.
        let (span, bone) = (foot - self.hips, LEG_BONE * self.scale);
        let bend = sqrt(bone * bone - span.dot(span) * 0.25) * self.facing;
        let mut joint = self.hips + span * 0.5 - span.unit().perp() * bend;
        joint.y = min(joint.y, -2.0);
        self.legs[leg] = Limb { joint, end: foot };
        self.stride[leg] = stride;
        came_down
    }
}
