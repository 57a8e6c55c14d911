//! Packs a bundle in each way that could be the best, and chooses by size alone, so that no clock has a say.

use std::collections::BTreeSet;
use std::path::Path;

use super::body::Body;
use super::elements::{self, Format};
use super::format::{self, Archive};
use super::loader::{self, Delivery};
use super::methods::{self, codec};
use super::store::{self, Plan, Policy};
use super::{max, zlib};
use crate::link::bundle::Bundle;
use crate::settings::{Effort, Encoding, Method};
use crate::support::error::Result;
use crate::support::{cache, ui};

/// A larger bundle takes long enough to arrive to call for a loading screen, whose code then hardly counts.
pub const MOST_IN_ONE_PIECE: usize = 2_000_000;
/// So does a larger module take long enough to decode.
const MOST_DECODED_IN_ONE_PIECE: usize = 1_000_000;
/// A larger payload would drive everything else out of the cache.
const MOST_TO_CACHE: usize = 50_000_000;
/// Coded files that save more than this are sure to pay for their decoder.
const SURE_SAVING: usize = 30_000;
/// A quick estimate may be wrong by this many bytes, and by one in so many.
const DOUBT: (usize, usize) = (1_500, 16);

#[derive(Clone, Copy)]
pub struct PackOptions<'a> {
    /// `None` is for the smallest page that starts promptly.
    pub method: Option<Method>,
    pub encoding: Encoding,
    pub effort: Effort,
    /// The user's program, if any, which shrinks the decoder of `max`.
    pub wasm_opt: Option<&'a Path>,
    /// The pictures that keep their bytes, beside those whose checksums are in the bundle or in `markup`.
    pub exact: &'a [&'a str],
    pub markup: &'a str,
    /// The files that may arrive after the game has started.
    pub late: &'a BTreeSet<String>,
    /// Whether the page listens for the download's progress.
    pub is_heard: bool,
}

pub struct Packed {
    /// The payload's elements and the loader, minified and in ASCII, for the end of `<body>`.
    pub html: String,
    /// Before it is encoded as text.
    pub payload_bytes: usize,
    /// The method that was used: another than was asked for, where that gives the smaller page.
    pub method: Method,
    /// The methods that came so close that they might win with a module that was shrunk for them.
    pub rivals: Vec<Method>,
}

struct Draft<'a> {
    method: Method,
    plan: &'a Plan<'a>,
    /// Without the store.
    body: Vec<u8>,
    /// The time that it takes to decode, in bytes of the page.
    price: usize,
    /// Of the body, and of all that differs between drafts.
    estimates: (usize, usize),
}

pub fn choose(bundle: &Bundle, options: PackOptions) -> Result<Packed> {
    let asked = match options.method {
        _ if matches!(options.effort, Effort::Debug | Effort::Least) => Some(Method::None),
        Some(Method::None) => Some(Method::None),
        _ if options.effort == Effort::Quick => Some(Method::Deflate),
        method => method,
    };
    let (length, codes) = (Archive::length(bundle), options.effort == Effort::Full && asked != Some(Method::None));
    let is_large = length > MOST_IN_ONE_PIECE || !options.late.is_empty();
    let mut exact = BTreeSet::from_iter(options.exact.iter().copied());
    if codes {
        exact.extend(store::pictures_with_checksums(bundle, options.markup));
    }
    let policy = Policy { codes, room: is_large.then_some(0), exact: &exact, late: options.late };
    let (usual, without) = (Plan::of(bundle, policy), Plan::without_store(bundle));
    let room = max::MOST_MODELLED.saturating_sub(bundle.module.len());
    let for_model = (is_large && asked.is_some_and(Method::is_modelled))
        .then(|| Plan::of(bundle, Policy { room: Some(room), ..policy }));
    let is_in_doubt = !is_large && !usual.blocks.is_empty() && usual.coded.0 + SURE_SAVING > usual.coded.1;

    let methods = methods::to_try(asked, length);
    let mut drafts = Vec::new();
    for &method in methods {
        let plan = for_model.as_ref().filter(|_| method.is_modelled()).unwrap_or(&usual);
        for plan in [plan].into_iter().chain(is_in_doubt.then_some(&without)) {
            drafts.push(draft(method, plan, asked.is_none(), methods.len() > 1 || is_in_doubt, options)?);
        }
    }
    let (body, least) = drafts.iter().map(|own| own.estimates).min_by_key(|own| own.1).expect("there is a method");
    drafts.retain(|own| own.estimates.1 <= least + DOUBT.0 + body / DOUBT.1);
    let mut rivals = Vec::from_iter(drafts.iter().map(|own| own.method).filter(|own| Some(*own) != asked));
    rivals.dedup();

    let mut best: Option<(usize, Packed)> = None;
    for draft in drafts {
        let (price, packed) = (draft.price, finish(draft, is_large, options)?);
        let cost = packed.html.len() + price;
        best = best.filter(|(least, _)| *least <= cost).or(Some((cost, packed)));
    }
    let (_, packed) = best.expect("the best draft was kept");
    let why = if asked.is_some_and(|own| own != packed.method) { ", which gives the smaller page here" } else { "" };
    ui::step("Packed", format_args!("{} with {}{why}", ui::bytes(length), packed.method));
    Ok(Packed { rivals, ..packed })
}

fn draft<'a>(
    method: Method,
    plan: &'a Plan,
    is_priced: bool,
    is_compared: bool,
    options: PackOptions,
) -> Result<Draft<'a>> {
    let archive = Archive::new(&plan.head);
    let (front, held) = codec(method).write(&archive, options.wasm_opt)?;
    let (body, price) = (archive.into_body(front, held), usize::from(is_priced) * held / 1_000 * codec(method).price());
    let estimate = if is_compared { zlib::quick_length(&body) } else { 0 };
    Ok(Draft { method, plan, body, price, estimates: (estimate, estimate + plan.estimate + price * 3 / 4) })
}

/// Each form of the payload is let go of once the next is made, since each can be very long.
fn finish(Draft { method, plan, mut body, .. }: Draft, is_large: bool, options: PackOptions) -> Result<Packed> {
    let PackOptions { encoding, effort, is_heard, .. } = options;
    body.reserve_exact(plan.blocks.iter().map(|block| block.len()).sum());
    plan.blocks.iter().for_each(|block| body.extend_from_slice(block));
    let body = Body::read(codec(method), body).expect("the body was just written");
    let is_slow = body.layout.held() > 0 && !method.is_modelled() && body.lengths.module >= MOST_DECODED_IN_ONE_PIECE;
    let is_in_pieces = is_large || is_slow || is_heard;
    let format = Format { method, encoding, is_in_pieces, has_store: !plan.blocks.is_empty(), has_first_model: false };
    let bytes = &body.bytes[..];
    let payload = match method {
        Method::None if is_in_pieces => zlib::store(bytes),
        Method::None => [bytes, &format::checksum(bytes).to_le_bytes()[..]].concat(),
        _ if bytes.len() > MOST_TO_CACHE => zlib::compress(bytes, effort),
        _ => cache::remember("deflate", &[bytes, &[effort as u8]], || Ok(zlib::compress(bytes, effort)))?,
    };
    let needed =
        if plan.late_bytes > 0 { zlib::needed(&payload, bytes.len() - plan.late_bytes) } else { payload.len() };
    let delivery = Delivery { length: payload.len(), needed, is_heard, restores: store::has_decoder(&plan.head.files) };
    let loader = loader::write(format, &body, delivery)?;
    drop(body);
    let html = elements::write(format, &payload, &loader, needed, is_heard);
    Ok(Packed { html, payload_bytes: payload.len(), method, rivals: Vec::new() })
}
