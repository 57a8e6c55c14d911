//! Bundles come back out of their pages, and nothing else that calls itself a payload does harm.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;

use super::choice::MOST_IN_ONE_PIECE;
use super::elements::Format;
use super::*;
use crate::link::bundle::File;
use crate::settings::{Effort, Method};

const METHODS: [Method; 4] = [Method::None, Method::Deflate, Method::NearMax, Method::Max];

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Enough code for `max` to pay for its decoder.
fn game() -> Bundle {
    let mut random = fastrand::Rng::with_seed(1);
    let mut function = |_| {
        let mut step = |_| {
            let (operator, [a, b]) =
                (random.choice(["add", "mul", "xor", "sub"]).unwrap(), [(); 2].map(|()| random.u8(..3)));
            format!("(local.set {a} (i32.{operator} (local.get {b}) (i32.const {})))", random.u8(..4) * 4)
        };
        format!("(func (param i32 i32 i32) {})", String::from_iter((0..60).map(&mut step)))
    };
    let module = wat::parse_str(format!("(module {})", String::from_iter((0..70).map(&mut function)))).unwrap();
    let file = |name: &str, bytes| File { name: name.to_owned(), bytes };
    let picture = [&b"\x89PNG"[..], &noise(2, 500)].concat();
    let files = vec![file("a é.png", picture), file("empty", vec![]), file("level.txt", b"# . #\n".repeat(20))];
    Bundle { script: "say('</script> \u{0} 🦭')".to_owned(), module, files }
}

fn packed(bundle: &Bundle, method: Method) -> Packed {
    pack(bundle, options(Some(method), Encoding::Base64)).unwrap()
}

fn options(method: Option<Method>, encoding: Encoding) -> PackOptions<'static> {
    static NONE: BTreeSet<String> = BTreeSet::new();
    PackOptions {
        method,
        encoding,
        effort: Effort::Full,
        wasm_opt: None,
        exact: &[],
        markup: "",
        late: &NONE,
        is_heard: false,
    }
}

fn payload_of(packed: &Packed) -> (Format, Vec<u8>) {
    let mut document = Document::parse(&packed.html, Syntax::Html).ok().unwrap();
    let (mut payload, mut bytes) = (Payload::take(&mut document).unwrap().unwrap(), Vec::new());
    std::io::Read::read_to_end(&mut payload, &mut bytes).unwrap();
    (payload.format, bytes)
}

/// The game with a file that makes it come in pieces.
fn large_game() -> Bundle {
    let mut game = game();
    game.files.push(File { name: "song.ogg".to_owned(), bytes: [&b"OggS"[..], &noise(6, MOST_IN_ONE_PIECE)].concat() });
    game
}

fn all_parts(costs: &Costs, game: &Bundle) -> usize {
    costs.of(0..game.module.len())
        + costs.script()
        + game.files.iter().map(|file| costs.file(&file.name)).sum::<usize>()
}

fn unpacked(kind: &str, payload: &[u8]) -> Result<Bundle> {
    extract(&format!("<script id=gamePayload type={kind}>{}</script>", BASE64.encode(payload))).map(Option::unwrap)
}

#[test]
fn a_bundle_comes_back_and_its_costs_fit_its_page() {
    let game = game();
    for method in METHODS {
        let packed = packed(&game, method);
        assert!(packed.method == method || (method, packed.method) == (Method::Max, Method::NearMax));
        assert!(packed.html.is_ascii() && !packed.html.contains("eval"));
        assert_eq!(extract(&format!("<p>before</p>{}", packed.html)).unwrap().as_ref(), Some(&game));

        let costs = Costs::measure(&packed.html);
        let (picture_bytes, parts) = (costs.file("a é.png"), all_parts(&costs, &game));
        assert!((640..800).contains(&picture_bytes), "{method}: {picture_bytes}");
        assert!((packed.html.len() - 3_000..packed.html.len()).contains(&parts), "{method}: {parts}");
    }
}

#[test]
fn max_leaves_compressed_files_alone() {
    let game = game();
    let (format, payload) = payload_of(&packed(&game, Method::Max));
    let body = Body::open(format, payload.as_slice()).unwrap();
    assert_eq!(body.bytes[body.layout.coded().end..], game.files[0].bytes);
}

#[test]
fn max_keeps_deflate_where_that_is_smaller() {
    for bundle in [Bundle::default(), Bundle { module: noise(3, 3_000), ..Bundle::default() }] {
        let page = packed(&bundle, Method::Max).html;
        assert_eq!(page, packed(&bundle, Method::Deflate).html);
        assert_eq!(extract(&page).unwrap(), Some(bundle));
    }
}

#[test]
fn a_damaged_payload_is_refused() {
    let (game, mut random) = (game(), fastrand::Rng::with_seed(4));
    for method in METHODS {
        let (kind, whole) = payload_of(&packed(&game, method));
        let kind = kind.to_string();
        for _ in 0..50 {
            let (mut altered, at) = (whole.clone(), random.usize(..whole.len()));
            altered[at] ^= 1 << random.u8(..8);
            // A few bits of a deflate stream are padding.
            assert!(unpacked(&kind, &altered).map_or(true, |bundle| bundle == game), "{method}, byte {at}");
            for payload in [&whole[..at], &[&whole[..], b"!"].concat()] {
                assert!(unpacked(&kind, payload).is_err_and(|error| error.message.contains("damaged")), "{method}");
            }
        }
    }
}

#[test]
fn a_forged_body_with_a_good_checksum_never_panics() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    for round in 0..300 {
        let mut body = Vec::new();
        let mut number = |_| random.choice([0, 0, 1, 5, 40, 200, u32::MAX as usize]).unwrap();
        format::write_numbers(&mut body, &Vec::from_iter((0..8).map(&mut number)));
        body.extend(noise(round, 300));
        body.truncate(random.usize(..300));
        let payload = zlib::compress(&body, Effort::Quick);
        refused += ["deflate/1", "max/4", "lzma/1", "deflate/3"]
            .iter()
            .filter(|kind| unpacked(kind, &payload).is_err())
            .count();
    }
    assert!(refused > 1_100, "{refused}");
}

#[test]
fn a_bomb_is_refused() {
    let zeros = zlib::compress(&vec![0; format::MOST_BYTES + 1], Effort::Quick);
    assert!(unpacked("deflate/1", &zeros).is_err_and(|error| error.message.contains("256 MB")));

    let mut body = Vec::new();
    format::write_numbers(&mut body, &[200_000_000, 0, 0, 0, 0, 200_000_000, 0, 0]);
    let endless = zlib::compress(&body, Effort::Quick);
    assert!(unpacked("max/1", &endless).is_err_and(|error| error.message.contains("claims more")));
}

#[test]
fn an_unknown_format_says_what_to_do() {
    let kinds = [
        ("max/7", "latest stickfight-build"),
        ("lzma/4", "latest stickfight-build"),
        ("brotli/1", "unknown method"),
        ("text/plain", "no method"),
    ];
    for (kind, word) in kinds {
        assert!(unpacked(kind, b"").is_err_and(|error| error.to_string().contains(word)), "{kind}");
    }
    assert_eq!(extract("<script>'<script id=gamePayload>'</script>").unwrap(), None);
}

/// These pages are kept as they were first written. If this fails, the format has changed: give it a new version.
#[test]
fn pages_of_version_1_still_unpack() {
    let pages = [
        (Method::None, include_str!("../../tests/fixtures/payloads/none-1.html"), "121fa238c4de130b"),
        (Method::Deflate, include_str!("../../tests/fixtures/payloads/deflate-1.html"), "121fa238c4de130b"),
        (Method::Max, include_str!("../../tests/fixtures/payloads/max-1.html"), "4804f374af3b568c"),
    ];
    for (method, page, digest) in pages {
        assert!(page.contains(&format!("type={method}/1>")));
        let bundle = extract(page).unwrap().unwrap();
        assert!(wasmparser::validate(&bundle.module).is_ok());
        assert_eq!(Vec::from_iter(bundle.files.iter().map(|file| &file.name)), ["assets/a.png", "assets/level.txt"]);
        assert_eq!(&blake3::hash(Archive::new(&bundle).bytes()).to_hex()[..16], digest, "{method}");
    }
}

/// These too are kept as they were first written.
#[test]
fn later_formats_still_unpack() {
    let pages = [
        ("deflate+dense/1", include_str!("../../tests/fixtures/payloads/deflate-dense-1.html"), "21a9170077480eaa"),
        ("deflate/2", include_str!("../../tests/fixtures/payloads/deflate-2.html"), "bbd126b73959e60a"),
        ("lzma/1", include_str!("../../tests/fixtures/payloads/lzma-1.html"), "40f7e04e608d7d47"),
        ("lzma/2", include_str!("../../tests/fixtures/payloads/lzma-2.html"), "21a9170077480eaa"),
        ("near-max/1", include_str!("../../tests/fixtures/payloads/near-max-1.html"), "81cfcb2017b0e63e"),
        ("max+dense/2", include_str!("../../tests/fixtures/payloads/max-dense-2.html"), "a9b950d41dbc1fbb"),
        ("max/4", include_str!("../../tests/fixtures/payloads/max-4.html"), "16b0b2b0c6f2efda"),
    ];
    let digests = pages.map(|(format, page, _)| {
        assert!(page.contains(&format!("type={format}>")));
        let bundle = extract(page).unwrap().unwrap();
        assert!(wasmparser::validate(&bundle.module).is_ok());
        blake3::hash(Archive::new(&bundle).bytes()).to_hex()[..16].to_owned()
    });
    assert_eq!(digests, pages.map(|(.., digest)| digest));
}

#[test]
fn a_large_bundle_comes_back_from_its_pieces_and_its_costs_fit_its_page() {
    let game = large_game();
    let formats = [
        (Method::None, Encoding::Dense, "none+dense/3"),
        (Method::Deflate, Encoding::Base64, "deflate/3"),
        (Method::Lzma, Encoding::Dense, "lzma+dense/3"),
        (Method::NearMax, Encoding::Dense, "near-max+dense/3"),
        (Method::Max, Encoding::Base64, "max/6"),
    ];
    for (method, encoding, format) in formats {
        let html = pack(&game, options(Some(method), encoding)).unwrap().html;
        assert!(html.is_ascii() && html.contains(&format!("type={format}>")), "{format}");
        assert!(prove(&html, &game).is_ok() && prove(&html, &self::game()).is_err(), "{format}");

        let costs = Costs::measure(&html);
        let song = costs.file("song.ogg");
        assert!(song.abs_diff(encoding::length(encoding, MOST_IN_ONE_PIECE)) < 9_000, "{format}: {song}");
        let parts = all_parts(&costs, &game);
        assert!((html.len() - 12_000..html.len()).contains(&parts), "{format}: {parts} of {}", html.len());

        let last_piece = html.rfind("<script").unwrap();
        for end in [html.len() / 2, last_piece - 20, last_piece] {
            assert!(extract(&html[..end]).is_err_and(|error| error.message.contains("cut short")), "{format}");
        }
    }
}

#[test]
fn the_default_goes_by_what_is_saved_and_max_is_no_larger() {
    let with_data = |data: Vec<u8>| {
        let mut module = game().module;
        format::write_numbers(&mut module, &[0, data.len() + 1, 0]);
        module.extend(data);
        Bundle { module, ..game() }
    };
    let default = |bundle: &Bundle| pack(bundle, options(None, Encoding::Base64)).unwrap();
    assert_eq!(default(&game()).html, packed(&game(), Method::Deflate).html);
    // Its repeats lie too far apart for deflate.
    let words = noise(7, 40_000).iter().map(|byte| b'a' + byte % 16).collect::<Vec<_>>();
    for repeats in [3, 26] {
        let large = with_data(words.repeat(repeats));
        assert_eq!(default(&large).method, Method::Lzma);
        assert!(packed(&large, Method::Max).html.len() <= default(&large).html.len());
    }
    assert_eq!(default(&with_data(noise(8, 2_100_000))).method, Method::Deflate);
}

#[test]
fn dense_text_comes_back_and_can_stand_in_a_script() {
    let every_pair = Vec::from_iter((0..=u16::MAX).flat_map(u16::to_le_bytes));
    let samples = (0..200).map(|seed| noise(seed, seed as usize)).chain([every_pair, vec![0; 99], vec![0xff; 99]]);
    for bytes in samples {
        let mut text = String::new();
        encoding::encode(Encoding::Dense, &bytes, &mut text);
        assert!(text.is_ascii() && !text.contains(['\0', '\r', '<']));
        assert_eq!(encoding::decode(Encoding::Dense, &text), Ok(bytes));
    }
    let mut text = String::new();
    encoding::encode(Encoding::Dense, &noise(1, 100_000), &mut text);
    assert!((114_900..115_200).contains(&text.len()), "{}", text.len());
}
