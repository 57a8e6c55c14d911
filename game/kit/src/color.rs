//! Colours, which all come from the palette.

use crate::Kit;

/// Room for white, black, the base roles and the game's own.
const ROLES: usize = 64;
const FIRST_BASE_ROLE: usize = 2;
const FIRST_OWN_ROLE: usize = 12;
pub(crate) const BASE_ROLES: &str = "paper ground ink rule margin stitch shade player rival accent ";

/// Alpha has six bits, so that a whole colour is a small integer in JS and is passed without allocating.
pub(crate) const OPAQUE: u32 = 63;
const RGB: u32 = 0xff_ffff;
const FADE_BITS: u32 = 6;

/// Alpha above red, green and blue, for each role.
pub(crate) type Palette = [u32; ROLES];

/// A role of the palette, or a [mix](Kit::mix) of roles, with an opacity.
///
/// ```
/// use stickfight_kit::Color;
/// const FAINT_INK: Color = Color::INK.alpha(0.3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// The lowest bits say how far it has faded. Above them is a role's index, or, inverted, the red, green and blue of a
// mix. Roles are the common case, and this makes them short constants in wasm.
pub struct Color(i32);

impl Color {
    /// Pure white, in every palette.
    pub const WHITE: Self = Self::role(0);
    /// Pure black, in every palette.
    pub const BLACK: Self = Self::role(1);
    /// The backdrop.
    pub const PAPER: Self = Self::role(2);
    /// What things stand on.
    pub const GROUND: Self = Self::role(3);
    /// Lettering and outlines: it reads well on paper.
    pub const INK: Self = Self::role(4);
    /// The page's ruled lines. It is often translucent: see [`Kit::mix`].
    pub const RULE: Self = Self::role(5);
    /// The page's margin line. It is often translucent too.
    pub const MARGIN: Self = Self::role(6);
    /// Sewing thread.
    pub const STITCH: Self = Self::role(7);
    /// The underside of things.
    pub const SHADE: Self = Self::role(8);
    /// The player's figure.
    pub const PLAYER: Self = Self::role(9);
    /// The other figure.
    pub const RIVAL: Self = Self::role(10);
    /// Whatever should catch the eye.
    pub const ACCENT: Self = Self::role(11);

    const fn role(index: usize) -> Self {
        Self((index as i32) << FADE_BITS)
    }

    /// The same colour with its opacity multiplied by `alpha`, from 0 to 1.
    pub const fn alpha(self, alpha: f32) -> Self {
        let scaled = (self.opacity() as f32 * alpha + 0.5) as u32;
        Self(self.0 & !(OPAQUE as i32) | OPAQUE.saturating_sub(scaled) as i32)
    }

    const fn opacity(self) -> u32 {
        !self.0 as u32 & OPAQUE
    }

    /// Whether the game has left the opacity as the palette gave it.
    pub(crate) fn is_unfaded(self) -> bool {
        self.opacity() == OPAQUE
    }
}

/// The colour of the game's own role at `index`.
pub const fn own_role(index: usize) -> Color {
    assert!(FIRST_OWN_ROLE + index < ROLES, "a game may have 52 roles of its own");
    Color::role(FIRST_OWN_ROLE + index)
}

impl Kit {
    /// An opaque colour between `from`, at `t` = 0, and `to`, at `t` = 1. Their own opacity is ignored.
    ///
    /// There are 32 steps, so that a slow fade asks the runtime for few textures.
    pub fn mix(&self, from: Color, to: Color, t: f32) -> Color {
        let steps = ((t * 32.0 + 0.5) as u32).min(32) as i32;
        let (from, to) = (self.paint(from), self.paint(to));
        let mut mixed = 0;
        for channel in 0..3 {
            let (from, to) = (from >> (channel * 8) & 255, to >> (channel * 8) & 255);
            mixed |= (from + (((to - from) * steps) >> 5)) << (channel * 8);
        }
        Color(!mixed << FADE_BITS)
    }

    /// A colour as the runtime takes it.
    pub(crate) fn paint(&self, color: Color) -> i32 {
        let source = color.0 >> FADE_BITS;
        let value = if source < 0 { OPAQUE << 24 | !source as u32 } else { self.palette[source as usize % ROLES] };
        (value & RGB | ((value >> 24) * color.opacity() / OPAQUE) << 24) as i32
    }

    /// Asks the page for every role. Each name in `own_roles` ends with a space.
    pub(crate) fn read_palette(&mut self, own_roles: &str) {
        self.palette[0] = OPAQUE << 24 | RGB;
        self.palette[1] = OPAQUE << 24;
        self.host.read_colors(BASE_ROLES, &mut self.palette[FIRST_BASE_ROLE..FIRST_OWN_ROLE]);
        if !own_roles.is_empty() {
            self.host.read_colors(own_roles, &mut self.palette[FIRST_OWN_ROLE..]);
        }
    }
}
