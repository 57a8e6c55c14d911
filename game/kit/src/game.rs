//! What a game is, and the loop that runs it.

use crate::Kit;
use crate::math::{Vec2, vec2};

/// A game's whole state, and its rules.
pub trait Game {
    /// The state before [`start`](Self::start). Keep it all zeros, and it takes no room in the module.
    const NEW: Self;

    /// Words for the very first picture, such as the game's name. If there are any, they are lettered on bare paper in
    /// place of the first [`draw`](Self::draw), and stay up while the material and the sprites are made.
    const OPENING: &str = "";

    /// Runs once, before the first step: the place to [load](Kit::load) a save.
    fn start(&mut self, _kit: &mut Kit) {}

    /// Reads the controls and moves the game on by a sixtieth of a second.
    fn step(&mut self, kit: &mut Kit);

    /// Draws the whole view, back to front, once for each frame that the screen shows.
    fn draw(&self, kit: &mut Kit);

    /// Runs before a step when another tab has saved. By default the game starts again from that save, as after a
    /// reload. To carry on instead, [load](Kit::load) it here.
    fn follow_save(&mut self, kit: &mut Kit)
    where
        Self: Sized,
    {
        *self = Self::NEW;
        self.start(kit);
    }

    /// How far down the view the first line of a [notice](Kit::notice) is. Keep it clear of figures and controls.
    fn notice_height(&self, _kit: &Kit) -> f32 {
        40.0
    }
}

/// What the picture is made of. The palette chooses among those that the game carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    /// Ballpoint on ruled paper.
    Pen,
    /// Stuffed and stitched wool.
    Felt,
}

/// What [`game!`](crate::game) says of a game.
pub trait Declared: Game {
    /// Its own roles, each followed by a space.
    const ROLES: &str;
    /// Its materials, each followed by a space.
    const MATERIALS: &str;
    /// The TOML that the build tool reads.
    const MANIFEST: &str;
}

/// A game and its kit.
#[repr(C)]
pub struct Driver<G> {
    /// The game.
    pub game: G,
    /// Its kit.
    pub kit: Kit,
}

impl<G: Declared> Driver<G> {
    /// Before the first frame.
    pub const NEW: Self = Self { game: G::NEW, kit: Kit::new() };

    /// Runs the steps that are due, then draws. The view is in its own pixels, each `ratio` device pixels wide.
    pub fn frame(&mut self, milliseconds: f32, width: f32, height: f32, ratio: f32, away: bool) {
        self.advance(milliseconds, vec2(width, height), ratio, away);
        if !G::OPENING.is_empty() && self.kit.steps() == 0 {
            return self.kit.draw_opening(G::OPENING);
        }
        self.kit.begin_picture();
        self.game.draw(&mut self.kit);
        if self.kit.host.has_news() {
            self.kit.draw_notice(self.game.notice_height(&self.kit));
        }
        self.kit.lay_flash();
        self.kit.finish_picture();
    }

    pub(crate) fn advance(&mut self, milliseconds: f32, view: Vec2, ratio: f32, away: bool) {
        let Self { game, kit } = self;
        let just_left = away && !kit.stage.away;
        kit.stage.away = away;
        kit.set_view(view, ratio);
        if !kit.has_started {
            kit.has_started = true;
            kit.stage.felt = kit.host.is_felt(G::MATERIALS);
            kit.read_palette(G::ROLES);
            game.start(kit);
        }
        kit.input.focus_lost = just_left;
        let mut steps = if away { 0 } else { kit.clock.steps_due(milliseconds) };
        if just_left {
            kit.input.settle();
            // A flash would otherwise stay on screen for the whole pause.
            kit.clock.end_flashes();
            steps = 1;
        }
        for _ in 0..steps {
            kit.clock.tick();
            kit.host.tick();
            if kit.host.has_news() && kit.host.save_changed() {
                game.follow_save(kit);
            }
            game.step(kit);
            kit.input.settle();
        }
    }

    /// A key or a gamepad's button went down or up.
    pub fn key(&mut self, slot: usize, down: bool) {
        self.kit.input.key(slot, down);
    }

    /// A pointer moved, or went down or up.
    pub fn pointer(&mut self, id: i32, phase: u32, x: f32, y: f32) {
        self.kit.input.pointer(id, phase, vec2(x, y));
    }
}

/// Text as the array that a custom section needs.
pub const fn section<const LENGTH: usize>(text: &str) -> [u8; LENGTH] {
    *text.as_bytes().first_chunk().expect("the length is the text's own")
}

/// Makes a [`Game`] the one that this crate's module runs.
///
/// `materials` lists those that it carries, its default first; the code of any other is left out. Each of `roles`
/// adds a colour to the palette, with its default, and becomes a [`Color`](crate::Color) constant. After `on_dark`
/// comes another default, for a palette whose paper is dark. `sprites`, which may be left out, names each
/// [`Sprite`](crate::Sprite) and [`PointingSprite`](crate::PointingSprite), or an array of them.
///
/// ```
/// # use stickfight_kit::{Game, Kit};
/// # pub struct Meadow;
/// # impl Game for Meadow {
/// #     const NEW: Self = Self;
/// #     fn step(&mut self, _: &mut Kit) {}
/// #     fn draw(&self, _: &mut Kit) {}
/// # }
/// stickfight_kit::game! {
///     Meadow,
///     name: "meadow",
///     materials: [felt],
///     roles: { WOOL: wool = "#f3ead8", SAND: sand = "#e2c992" on_dark "#7d6c4a" },
///     sprites: { CAT: Sprite, FLOWERS: Sprite[3] },
/// }
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! game {
    (
        $game:ty,
        name: $name:literal,
        materials: [$($material:ident),+ $(,)?],
        roles: { $($constant:ident: $role:ident = $default:literal $(on_dark $dark:literal)?),* $(,)? }
        $(, sprites: { $($sprite:ident: $kind:ident $([$count:expr])?),* $(,)? })? $(,)?
    ) => {
        $crate::game!(@roles 0; $($constant $role)*);
        $($crate::game!(@sprites 0; $($sprite $kind $([$count])?,)*);)?

        impl $crate::internal::Declared for $game {
            const ROLES: &str = concat!($(stringify!($role), " "),*);
            const MATERIALS: &str = concat!($(stringify!($material), " "),+);
            const MANIFEST: &str = concat!(
                "version = 1\nname = \"", $name, "\"\nmaterials = [", $("\"", stringify!($material), "\", ",)+ "]\n",
                "[roles]\npaper = \"\"\nground = \"\"\nink = \"\"\nrule = \"\"\nmargin = \"\"\nstitch = \"\"\n",
                "shade = \"\"\nplayer = \"\"\nrival = \"\"\naccent = \"\"\n",
                $(stringify!($role), " = \"", $default, "\"\n",)*
                $crate::game!(@dark $($($role $dark)?)*),
            );
        }

        const _: &[u32] = &[$($crate::game!(@bit $material)),+];

        #[cfg(target_arch = "wasm32")]
        const _: () = {
            use $crate::internal::{Declared, Driver, Global, RUNTIME, section};

            #[unsafe(link_section = "stickfight.runtime")]
            static RUNTIME_SECTION: [u8; RUNTIME.len()] = section(RUNTIME);
            #[unsafe(link_section = "stickfight.game")]
            static GAME_SECTION: [u8; <$game>::MANIFEST.len()] = section(<$game>::MANIFEST);
            static DRIVER: Global<Driver<$game>> = Global::new(Driver::NEW);

            #[unsafe(no_mangle)]
            fn kit_materials() -> u32 {
                $($crate::game!(@bit $material))|+
            }

            #[unsafe(no_mangle)]
            fn kit_name() -> &'static str {
                $name
            }

            #[unsafe(no_mangle)]
            extern "C" fn kit_frame(milliseconds: f32, width: f32, height: f32, ratio: f32, away: bool) {
                // SAFETY: the runtime calls one export at a time, and none from inside an import.
                unsafe { DRIVER.get() }.frame(milliseconds, width, height, ratio, away);
            }

            #[unsafe(no_mangle)]
            extern "C" fn kit_key(slot: usize, down: u32) {
                // SAFETY: as for `kit_frame`.
                unsafe { DRIVER.get() }.key(slot, down != 0);
            }

            #[unsafe(no_mangle)]
            extern "C" fn kit_pointer(id: i32, phase: u32, x: f32, y: f32) {
                // SAFETY: as for `kit_frame`.
                unsafe { DRIVER.get() }.pointer(id, phase, x, y);
            }
        };
    };
    (@bit pen) => { 1 };
    (@bit felt) => { 2 };
    (@bit $other:ident) => { compile_error!("a material is `pen` or `felt`") };
    (@dark) => { "" };
    (@dark $($role:ident $dark:literal)+) => {
        concat!("[dark_roles]\n", $(stringify!($role), " = \"", $dark, "\"\n",)+)
    };
    (@sprites $slot:expr;) => { const _: () = $crate::internal::check_slots($slot); };
    (@sprites $slot:expr; $sprite:ident $kind:ident, $($rest:tt)*) => {
        /// One of the game's sprites.
        pub const $sprite: $crate::$kind = $crate::$kind::from_slot::<1>($slot)[0];
        $crate::game!(@sprites $slot + $crate::$kind::SLOTS; $($rest)*);
    };
    (@sprites $slot:expr; $sprite:ident $kind:ident [$count:expr], $($rest:tt)*) => {
        /// Some of the game's sprites.
        pub const $sprite: [$crate::$kind; $count] = $crate::$kind::from_slot($slot);
        $crate::game!(@sprites $slot + $crate::$kind::SLOTS * $count; $($rest)*);
    };
    (@roles $index:expr;) => {};
    (@roles $index:expr; $constant:ident $role:ident $($rest:ident)*) => {
        #[doc = concat!("The palette's `", stringify!($role), "`.")]
        pub const $constant: $crate::Color = $crate::internal::own_role($index);
        $crate::game!(@roles $index + 1; $($rest)*);
    };
}
