//! Where things stand, in a view of any shape.

use stickfight_kit::math::{Vec2, min, vec2};

/// How many props there are. They are the first places.
pub const PROPS: usize = 12;
/// The place after the props.
pub const SEAL_PLACE: usize = PROPS;

/// Each place's foot, in hundredths of the meadow's width and depth.
#[rustfmt::skip]
const WIDE: [(u8, u8); PROPS + 1] = [
    (9, 13), (25, 17), (72, 14), (89, 18), (17, 47), (81, 46),
    (6, 66), (94, 64), (28, 80), (73, 86), (14, 91), (87, 93),
    (49, 58),
];
#[rustfmt::skip]
const TALL: [(u8, u8); PROPS + 1] = [
    (15, 7), (50, 10), (84, 6), (30, 23), (68, 25), (89, 36),
    (10, 37), (87, 77), (14, 79), (50, 86), (24, 96), (77, 95),
    (46, 57),
];

/// The meadow as it fits one view.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The view's size.
    pub view: Vec2,
    /// Pixels to a unit of the figures' patterns.
    pub zoom: f32,
    /// Where the meadow meets the hills.
    pub horizon: f32,
    tall: bool,
}

impl Layout {
    /// Fits the meadow to a view.
    pub fn of(view: Vec2) -> Self {
        let tall = view.y > view.x * 1.25;
        let zoom = if tall { min(view.x / 384.0, view.y / 704.0) } else { min(view.x / 640.0, view.y / 448.0) };
        Self { view, zoom, horizon: view.y * if tall { 0.25 } else { 0.375 }, tall }
    }

    /// The pixel where a prop or the seal stands.
    pub fn foot(&self, place: usize) -> Vec2 {
        let (x, y) = if self.tall { &TALL } else { &WIDE }[place % (PROPS + 1)];
        vec2(self.view.x * f32::from(x) * 0.01, (self.view.y - self.horizon) * f32::from(y) * 0.01 + self.horizon)
    }

    /// How far down the view the grass starts, as a fraction of it.
    pub fn back_of_meadow(&self) -> f32 {
        (self.horizon + 16.0 * self.zoom) / self.view.y
    }

    /// The pixel in the middle of a prop or the seal.
    pub fn middle(&self, place: usize) -> Vec2 {
        self.foot(place) - vec2(0.0, self.zoom * if place == SEAL_PLACE { 55.0 } else { 26.0 })
    }

    /// The pixel where the cat stands to pat a place: on the side nearer the middle of the meadow.
    pub fn beside(&self, place: usize) -> Vec2 {
        let foot = self.foot(place);
        let aside = match place {
            SEAL_PLACE => -100.0,
            _ if foot.x < self.view.x / 2.0 => 46.0,
            _ => -46.0,
        };
        foot + vec2(aside, 8.0) * self.zoom
    }

    /// The middle of one of the sewn-on buttons, counted from the right. They are 48 pixels apart, or more.
    #[inline(always)] // The packed page is smaller so.
    pub fn button(&self, index: usize) -> Vec2 {
        vec2(self.view.x, 0.0) + vec2(-28.0 - 48.0 * index as f32, 28.0) * self.button_zoom()
    }

    /// Buttons never shrink below the size of a fingertip.
    pub fn button_zoom(&self) -> f32 {
        1.0 + self.zoom * 0.125
    }

    /// A pixel as fractions of the view, which survive a resize.
    pub fn fraction(&self, pixel: Vec2) -> Vec2 {
        vec2(pixel.x / self.view.x, pixel.y / self.view.y)
    }

    /// The reverse of [`fraction`](Self::fraction).
    pub fn pixel(&self, fraction: Vec2) -> Vec2 {
        vec2(fraction.x * self.view.x, fraction.y * self.view.y)
    }
}
