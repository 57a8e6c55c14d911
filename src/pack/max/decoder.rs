//! The decoder that a page carries. This is a crate of its own, which `scripts/build-decoder` compiles to wasm with `model.rs`.
#![no_std]

mod designs;
mod facts;
mod lanes;
mod model;

use core::mem::MaybeUninit;

#[cfg(not(light))]
use designs::Full as Design;
#[cfg(light)]
use designs::Light as Design;
use facts::Part;
use model::{Model, Reader};

#[link(wasm_import_module = "a")]
unsafe extern "C" {
    /// The next byte of the coded stream.
    #[link_name = "a"]
    safe fn next_byte() -> u32;
}

#[repr(C)]
struct Decoder {
    reader: Reader,
    model: Model<Design>,
}

static mut DECODER: MaybeUninit<Decoder> = MaybeUninit::zeroed();

/// Returns the next byte. If `known` is 256 more than a byte, the model learns from that one and nothing is read.
#[unsafe(export_name = "a")]
extern "C" fn decode(part: Part, mut known: u32) -> u32 {
    // SAFETY: there is one thread, `next_byte` does not call back, and all zeros is a valid `Decoder`.
    let Decoder { reader, model } = unsafe { &mut *(&raw mut DECODER).cast::<Decoder>() };
    let bit = |chance| {
        known <<= 1;
        if known == 0 { reader.bit(chance, || next_byte()) } else { known & 0x100 != 0 }
    };
    model.byte(part, bit).into()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: the tool has run the same model on the same bytes, with every check on. This lets the checks be left out.
    unsafe { core::hint::unreachable_unchecked() }
}
