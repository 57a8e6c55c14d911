//! The wasm boundary. Each import reads or writes only the memory that it is handed, and keeps no pointer but
//! the one to the mute switch, which lies in a static and is read between frames.

use core::cell::UnsafeCell;
use core::fmt::{self, Arguments, Write};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Feature;
use crate::canvas::Command;
use crate::debug::Report;
use crate::{Tone, Tune};

#[link(wasm_import_module = "kit")]
unsafe extern "C" {
    fn kit_paint(commands: *const Command, count: usize);
    fn kit_is_felt(materials: *const u8, length: usize) -> bool;
    fn kit_colors(roles: *const u8, length: usize, colors: *mut u32, room: usize);
    fn kit_tone(tone: *const Tone, pitch: f32);
    safe fn kit_hush(muted: bool);
    safe fn kit_stop_tune();
    fn kit_play_voice(wave: u32, gain: u32, notes: *const u8, length: usize, beat: u32, loops: bool, mute: *const bool);
    #[cfg(feature = "alloc")]
    safe fn kit_memory_grew();
    fn kit_write_report(text: *const u8, length: usize);
    safe fn kit_send_report(kind: u32);
    safe fn kit_seed() -> u32;
    fn kit_announce(text: *const u8, length: usize);
    fn kit_notice(text: *const u8, length: usize);
    safe fn kit_notice_byte(row: u32, column: usize, y: u32) -> u32;
    safe fn kit_clear_notice();
    fn kit_shows_notice(text: *const u8, length: usize) -> bool;
    safe fn kit_is_touch_device() -> bool;
    safe fn kit_reduced_motion() -> bool;
    safe fn kit_key_letter(slot: u32) -> u32;
    safe fn kit_uses_gamepads();
    safe fn kit_uses_pointers();
    safe fn kit_uses_moves();
    safe fn kit_uses_keys();
    safe fn kit_uses_blur();
    safe fn kit_uses_overlay();
    safe fn kit_keep_pace();
    safe fn kit_save_changed() -> bool;
    safe fn kit_close_link();
    fn kit_save(name: *const u8, name_length: usize, version: u32, bytes: *const u8, length: usize);
    fn kit_load(name: *const u8, name_length: usize, version: u32, bytes: *mut u8, length: usize) -> bool;
    fn kit_opened_link(buffer: *mut u8, room: usize) -> usize;
    fn kit_share_link(bytes: *const u8, length: usize);
    safe fn kit_begin_card();
    fn kit_share_card(name: *const u8, length: usize);
}

// `game!` defines these as constants, which link-time optimisation folds. That drops the code of a material that the game
// does not carry.
unsafe extern "Rust" {
    safe fn kit_materials() -> u32;
    safe fn kit_name() -> &'static str;
}

/// One bit for each material that the game carries: 1 for pen, 2 for felt.
pub(crate) fn carried_materials() -> u32 {
    kit_materials()
}

#[panic_handler]
fn trap(panic: &core::panic::PanicInfo) -> ! {
    if cfg!(debug_assertions)
        && let Some(place) = panic.location()
    {
        report(Report::Panic, format_args!("panicked at {place}: {}", panic.message()));
    }
    core::arch::wasm32::unreachable()
}

/// Hands text to the runtime in pieces, so that it needs no buffer and has no limit.
pub(crate) fn report(kind: Report, text: Arguments) {
    struct Pieces;

    impl Write for Pieces {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            // SAFETY: the pointer goes with its own length.
            unsafe { kit_write_report(piece.as_ptr(), piece.len()) };
            Ok(())
        }
    }

    // If a `Display` fails, what it wrote so far is still worth reading.
    let _ = Pieces.write_fmt(text);
    kit_send_report(kind as u32);
}

#[cfg(feature = "alloc")]
mod allocator {
    use core::alloc::{GlobalAlloc, Layout};
    use core::ptr::{null_mut, with_exposed_provenance_mut};

    use super::{Global, kit_memory_grew};
    use crate::host::blocks::{Blocks, PAGE};

    #[global_allocator]
    static HEAP: Global<Blocks> = Global::new(Blocks::NEW);

    fn grow(pages: usize) -> *mut u8 {
        let first = core::arch::wasm32::memory_grow::<0>(pages);
        kit_memory_grew();
        if first == usize::MAX { null_mut() } else { with_exposed_provenance_mut(first * PAGE) }
    }

    // SAFETY: neither call allocates, so no two overlap; and pages that `memory_grow` adds belong to nothing else.
    unsafe impl GlobalAlloc for Global<Blocks> {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            unsafe { self.get().take(layout, grow) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            unsafe { self.get().give_back(block, layout) }
        }
    }
}

/// The one static that holds a game.
pub struct Global<T>(UnsafeCell<T>);

// SAFETY: the module has one thread.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    /// Wraps the first state.
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// The state.
    ///
    /// # Safety
    /// No reference from an earlier call may still be in use.
    #[expect(clippy::mut_from_ref, reason = "the caller promises that it is the only one")]
    pub unsafe fn get(&self) -> &mut T {
        // SAFETY: the caller's promise.
        unsafe { &mut *self.0.get() }
    }
}

/// Whether the game has asked for anything that can lead to a notice, as a save can. In one that never does, nothing sets
/// this, and the code for notices and for other tabs is left out.
static HAS_NEWS: AtomicBool = AtomicBool::new(false);

fn expect_news() {
    HAS_NEWS.store(true, Relaxed);
}

/// Whether drawing goes to the still or a sprite, where time is no object. In a game that has neither, nothing sets this,
/// and the code for rich felt is left out.
static IS_LAVISH: AtomicBool = AtomicBool::new(false);

pub(crate) struct Host;

// SAFETY, for every call below: each pointer comes from a live reference, and goes with that reference's length.
impl Host {
    pub const NEW: Self = Self;

    pub fn paint(&mut self, commands: &[Command]) {
        unsafe { kit_paint(commands.as_ptr(), commands.len()) }
    }

    pub fn is_lavish(&self) -> bool {
        IS_LAVISH.load(Relaxed)
    }

    pub fn set_lavish(&mut self, is_lavish: bool) {
        IS_LAVISH.store(is_lavish, Relaxed);
    }

    pub fn is_felt(&mut self, materials: &str) -> bool {
        unsafe { kit_is_felt(materials.as_ptr(), materials.len()) }
    }

    pub fn read_colors(&mut self, roles: &str, colors: &mut [u32]) {
        unsafe { kit_colors(roles.as_ptr(), roles.len(), colors.as_mut_ptr(), colors.len()) }
    }

    pub fn tone(&mut self, tone: &Tone, pitch: f32) {
        unsafe { kit_tone(tone, pitch) }
    }

    pub fn play_tune(&mut self, tune: &Tune, muted: &bool) {
        kit_stop_tune();
        for voice in tune.voices {
            let (notes, length) = (voice.notes.as_ptr().cast(), size_of_val(voice.notes));
            let (wave, percent) = (voice.wave as u32, voice.percent.into());
            unsafe { kit_play_voice(wave, percent, notes, length, tune.beat_ms.into(), tune.loops, muted) }
        }
    }

    pub fn hush(&mut self, muted: bool) {
        kit_hush(muted);
    }

    pub fn stop_tune(&mut self) {
        kit_stop_tune();
    }

    pub fn seed(&mut self) -> u32 {
        kit_seed()
    }

    pub fn announce(&mut self, text: &str) {
        unsafe { kit_announce(text.as_ptr(), text.len()) }
    }

    pub fn notice(&mut self, text: &str) {
        expect_news();
        unsafe { kit_notice(text.as_ptr(), text.len()) }
    }

    pub fn notice_byte(&mut self, row: u32, column: usize, y: u32) -> u8 {
        kit_notice_byte(row, column, y) as u8
    }

    pub fn has_news(&self) -> bool {
        HAS_NEWS.load(Relaxed)
    }

    pub fn clear_notice(&mut self) {
        kit_clear_notice();
    }

    pub fn shows_notice(&self, text: &str) -> bool {
        unsafe { kit_shows_notice(text.as_ptr(), text.len()) }
    }

    pub fn is_touch_device(&self) -> bool {
        kit_is_touch_device()
    }

    pub fn reduced_motion(&self) -> bool {
        kit_reduced_motion()
    }

    pub fn key_letter(&self, slot: u16) -> u8 {
        kit_key_letter(slot.into()) as u8
    }

    /// These imports do nothing, and the build removes them. The runtime keeps a feature only for a module that had one.
    #[inline(always)]
    pub fn uses(&self, feature: Feature) {
        match feature {
            Feature::Keys => kit_uses_keys(),
            Feature::Gamepads => {
                expect_news();
                kit_uses_gamepads();
            }
            Feature::Pointers => kit_uses_pointers(),
            Feature::Moves => kit_uses_moves(),
            Feature::Blur => kit_uses_blur(),
            Feature::Overlay => kit_uses_overlay(),
        }
    }

    pub fn tick(&mut self) {}

    pub fn keep_pace(&mut self) {
        kit_keep_pace();
    }

    pub fn save_changed(&mut self) -> bool {
        kit_save_changed()
    }

    pub fn close_link(&mut self) {
        kit_close_link();
    }

    pub fn save(&mut self, version: u8, bytes: &[u8]) {
        let name = kit_name();
        expect_news();
        unsafe { kit_save(name.as_ptr(), name.len(), version.into(), bytes.as_ptr(), bytes.len()) }
    }

    pub fn load(&mut self, version: u8, bytes: &mut [u8]) -> bool {
        let name = kit_name();
        expect_news();
        unsafe { kit_load(name.as_ptr(), name.len(), version.into(), bytes.as_mut_ptr(), bytes.len()) }
    }

    pub fn opened_link(&mut self, buffer: &mut [u8]) -> usize {
        expect_news();
        unsafe { kit_opened_link(buffer.as_mut_ptr(), buffer.len()) }
    }

    pub fn share_link(&mut self, bytes: &[u8]) {
        expect_news();
        unsafe { kit_share_link(bytes.as_ptr(), bytes.len()) }
    }

    pub fn begin_card(&mut self) {
        kit_begin_card();
    }

    pub fn share_card(&mut self) {
        let name = kit_name();
        expect_news();
        unsafe { kit_share_card(name.as_ptr(), name.len()) }
    }
}
