//! The decoder that a page carries for its files. This is a crate of its own, which `scripts/build-decoder` makes into
//! `decoder.wasm`.
#![no_std]

mod restore;
/// As in the tool.
#[path = ".."]
mod pack {
    pub mod lzma {
        pub mod stream;
    }
}

use core::arch::wasm32;
use core::mem::MaybeUninit;
use core::slice;

use restore::Restorer;

const PAGE: usize = 1 << 16;

static mut RESTORER: MaybeUninit<Restorer> = MaybeUninit::zeroed();

unsafe extern "C" {
    static mut __heap_base: u8;
}

/// Makes room for an input and the output after it. Returns where that begins.
#[unsafe(no_mangle)]
extern "C" fn reserve(bytes: usize) -> *mut u8 {
    let start = &raw mut __heap_base;
    wasm32::memory_grow::<0>((start.addr() + bytes).div_ceil(PAGE).saturating_sub(wasm32::memory_size::<0>()));
    start
}

/// Unpacks a block if `form` is 0, and otherwise restores a file of that form. It traps on a damaged input.
#[unsafe(no_mangle)]
unsafe extern "C" fn restore(form: u32, input: usize, output: usize) {
    // SAFETY: there is one thread, and all zeros is a valid `Restorer`.
    let restorer = unsafe { &mut *(&raw mut RESTORER).cast::<Restorer>() };
    // SAFETY: the loader has reserved the sum of these lengths.
    let memory = unsafe { slice::from_raw_parts_mut(&raw mut __heap_base, input + output) };
    let (input, output) = memory.split_at_mut(input);
    let done = match form {
        0 => restorer.unpack(input, output, true, output.len()),
        1 => restorer.picture(input, output),
        2 => restorer.sound(input, output),
        _ => restorer.sums(input, output),
    };
    done.unwrap_or_else(|| wasm32::unreachable());
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    wasm32::unreachable()
}
