//! Follows the opaque fills in a stream of commands, so that a test can ask what lies on top.

use std::collections::BTreeMap;

use crate::canvas::{Command, Layer, Op, STRETCH_STEPS, SUBPIXELS};
use crate::color::OPAQUE;
use crate::math::{Vec2, vec2};

struct Piece {
    corners: Vec<Vec2>,
    paint: i32,
}

impl Piece {
    /// A ray from inside crosses the edge an odd number of times.
    fn holds(&self, point: Vec2) -> bool {
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let crosses = |(from, to): &(&Vec2, &Vec2)| {
            (from.y > point.y) != (to.y > point.y) && from.lerp(**to, (point.y - from.y) / (to.y - from.y)).x > point.x
        };
        edges.filter(crosses).count() % 2 == 1
    }
}

pub(crate) struct Easel {
    layers: BTreeMap<i32, Vec<Piece>>,
    target: i32,
    path: Vec<Vec2>,
    axes: [Vec2; 2],
}

impl Easel {
    pub const NEW: Self = Self { layers: BTreeMap::new(), target: 0, path: Vec::new(), axes: [Vec2::ZERO; 2] };

    pub fn play(&mut self, commands: &[Command]) {
        for &Command { op, operands: [a, b, c, d] } in commands {
            match op {
                Op::Begin => self.path.clear(),
                Op::Move | Op::Line => self.path.push(vec2(a as f32, b as f32) * (1.0 / SUBPIXELS)),
                Op::Fill if (a >> 24) as u32 == OPAQUE => {
                    self.layers.entry(self.target).or_default().push(Piece { corners: self.path.clone(), paint: a });
                }
                Op::Target => {
                    self.target = a;
                    self.layers.retain(|&layer, _| layer != a || layer == Layer::SCREEN.0);
                }
                Op::Axes => self.axes = [(a, b), (c, d)].map(|(x, y)| vec2(x as f32, y as f32) * (1.0 / STRETCH_STEPS)),
                Op::Copy => self.copy(a, vec2(b as f32, c as f32)),
                _ => {}
            }
        }
    }

    fn copy(&mut self, layer: i32, to: Vec2) {
        let moved = |corner: &Vec2| to + self.axes[0] * corner.x + self.axes[1] * corner.y;
        let copy = |piece: &Piece| Piece { corners: piece.corners.iter().map(moved).collect(), paint: piece.paint };
        let pieces: Vec<_> = self.layers.get(&layer).into_iter().flatten().map(copy).collect();
        self.layers.entry(self.target).or_default().extend(pieces);
    }

    pub fn clear_screen(&mut self) {
        self.layers.remove(&Layer::SCREEN.0);
    }

    pub fn paint_at(&self, point: Vec2) -> Option<i32> {
        self.layers.get(&Layer::SCREEN.0)?.iter().rfind(|piece| piece.holds(point)).map(|piece| piece.paint)
    }
}
