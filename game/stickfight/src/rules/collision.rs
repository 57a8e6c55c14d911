//! Where a moving blade meets a body or another blade.

use stickfight_kit::math::{Vec2, clamp};

use super::skeleton::{Blade, Circle};

/// The places at which a blade is tried between two frames. The fastest tip moves under 130 units in a frame, so it
/// is tried every few units, and the smallest circle is 18 across.
const SWEEP_STEPS: u32 = 24;

/// A blade's travel over one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Where it was.
    pub from: Blade,
    /// Where it is.
    pub to: Blade,
}

impl Sweep {
    fn at(&self, step: u32) -> Blade {
        self.from.lerp(&self.to, step as f32 / SWEEP_STEPS as f32)
    }

    /// The first point at which the blade comes inside one of the circles.
    pub fn hit(&self, circles: &[Circle]) -> Option<Vec2> {
        for step in 0..SWEEP_STEPS {
            let Blade { hilt, tip } = self.at(step + 1);
            let edge = tip - hilt;
            for circle in circles {
                let nearest = hilt + edge * clamp((circle.centre - hilt).dot(edge) / edge.dot(edge), 0.0, 1.0);
                let gap = circle.centre - nearest;
                if gap.dot(gap) < circle.radius * circle.radius {
                    return Some(nearest);
                }
            }
        }
        None
    }

    /// The first point at which this blade crosses another.
    pub fn crossing(&self, other: &Self) -> Option<Vec2> {
        for step in 0..SWEEP_STEPS {
            let (ours, theirs) = (self.at(step + 1), other.at(step + 1));
            let (edge, their_edge, offset) = (ours.tip - ours.hilt, theirs.tip - theirs.hilt, theirs.hilt - ours.hilt);
            // Parallel blades divide by zero, and fail the comparisons below.
            let turn = edge.cross(their_edge);
            let (along, along_theirs) = (offset.cross(their_edge) / turn, offset.cross(edge) / turn);
            if (along - 0.5).abs() <= 0.5 && (along_theirs - 0.5).abs() <= 0.5 {
                return Some(ours.hilt + edge * along);
            }
        }
        None
    }
}
