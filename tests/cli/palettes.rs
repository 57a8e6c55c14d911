//! Palettes as people type and save them.

use serde_json::{Value, json};

use crate::support::{Browser, Run, Sandbox, checkout, kit_module};

fn block(page: &str) -> Value {
    let (_, rest) = page.split_once("id=palette").unwrap();
    serde_json::from_str(&rest[rest.find('>').unwrap() + 1..rest.find("</script>").unwrap()]).unwrap()
}

fn build_with(sandbox: &Sandbox, palette: impl AsRef<[u8]>) -> Run {
    sandbox.write("look.toml", palette).run(&["--wasm", "game.wasm", "--palette", "look.toml"])
}

#[track_caller]
fn paper_of(sandbox: &Sandbox, palette: impl AsRef<[u8]>) -> Value {
    build_with(sandbox, palette).exits(0);
    block(&sandbox.read("dist/index.html"))["colors"]["paper"].clone()
}

#[test]
fn every_way_to_write_a_colour_gives_that_colour() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game();
    let forms = [
        (r##""#123ABC""##, "#123abc"),
        (r#""123abc""#, "#123abc"),
        (r##"' #1aB; '"##, "#11aabb"),
        (r##""#123abc80""##, "#123abc80"),
        (r##""#123abcFF""##, "#123abc"),
        (r#""rgb(18, 58, 188)""#, "#123abc"),
        (r#""RGBA(18, 58, 188, 0.5)""#, "#123abc80"),
        (r#""rgb(100% 0% 0% / 20%)""#, "#ff000033"),
        (r#""hsl(120deg 100% 25%)""#, "#008000"),
        (r#""hwb(240 0% 0%)""#, "#0000ff"),
        (r#""oklch(100% 0 0)""#, "#ffffff"),
        (r#""lab(0 0 0)""#, "#000000"),
        (r#""color(srgb 1 0.2 0)""#, "#ff3300"),
        (r#""Ivory""#, "#fffff0"),
        (r#""Light Blue""#, "#add8e6"),
        (r#""transparent""#, "#00000000"),
        (r#""0x123ABC""#, "#123abc"),
        (r#""18, 58, 188""#, "#123abc"),
        ("0x123abc", "#123abc"),
        ("0x0000ff", "#0000ff"),
        ("0x00123abc", "#00123abc"),
        ("1194684", "#123abc"),
        ("0", "#000000"),
        ("[18, 58, 188]", "#123abc"),
        ("[0x12, 0x3a, 0xbc, 128]", "#123abc80"),
        ("[18, 58, 188, 0.5]", "#123abc80"),
        ("[1, 0.2, 0]", "#ff3300"),
        ("[1.0, 0.2, 0.0, 1]", "#ff3300"),
    ];
    for (written, color) in forms {
        assert_eq!(paper_of(&sandbox, format!("[colors]\npaper = {written}\n")), color, "{written}");
    }
}

#[test]
fn every_way_to_save_a_palette_gives_the_same_palette() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game();
    let text = "# café\nmaterial = \"felt\"\n[colors]\npaper = \"#123abc\"\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 9] = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
        text.to_uppercase().into(),
        text.replace("colors", "colours").into(),
        format!("version = 1\n{text}").into(),
        "material = 'Felt'\ncolors = { Paper = '#123abc' }".into(),
    ];
    for bytes in saved {
        assert_eq!(paper_of(&sandbox, &bytes), "#123abc", "{}", String::from_utf8_lossy(&bytes));
        assert_eq!(block(&sandbox.read("dist/index.html"))["material"], "felt");
    }
}

#[test]
fn a_mistake_gets_its_file_its_line_an_excerpt_and_the_fix() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game();
    let mistakes = [
        ("[colors]\npaper = #123abc", r##"quotes, and nothing after them: paper = "#123abc""##),
        ("[colors]\npaper: \"#123abc\",", r##"paper = "#123abc""##),
        ("[colors]\npaper = “#123abc”", "curly quotes"),
        ("[colors]\npaper\u{a0}= \"red\"", "invisible character"),
        ("[colors]\npapr = \"#123abc\"", "did you mean `paper`?"),
        ("[colors]\npaper = \"#12345\"", "3, 4, 6 or 8 digits"),
        ("[colors]\npaper = \"ivorry\"", "did you mean \"ivory\"?"),
        ("[colors]\npaper = \"\"", "write a CSS colour"),
        ("[colors]\npaper = true", "write a CSS colour"),
        ("[colors]\npaper = 123456", "write \"#123456\" for hex, or 0x01e240"),
        ("[colors]\npaper = 0xfff", "write \"#fff\", or 0x000fff"),
        ("[colors]\npaper = -1", "from 0x000000 to 0xffffff"),
        ("[colors]\npaper = [300, 0, 0]", "from 0 to 255"),
        ("[colors]\npaper = [18, 58]", "red, green, blue"),
        ("[colors]\npaper = [1, 1, 1]", "write 1.0 or 255"),
        ("[colors]\npaper = [18, 58, 188, 1]", "write 1.0 or 255"),
        ("[colors]\nmaterial = \"felt\"", "above `[colors]`"),
        ("[colors]\n\"</script>\" = \"red\"", "use the letters"),
        ("colors.paper = \"red\"\ncolours.PAPER = \"blue\"", "keep one of the two"),
        ("colors.paper = \"red\"\ncolors.paper = \"blue\"", "keep one of the two"),
        ("\npaper = \"#123abc\"", "under a line that says `[colors]`"),
        ("\n[colrs]", "did you mean `colors`?"),
        ("\nname = \"Mine\"", "keep it as a note"),
        ("\nmaterial = felt", "material = \"felt\""),
        ("\nmaterial = \"wool\"", "`material = \"pen\"` or `material = \"felt\"`"),
        ("shine = 3\nversion = 2", "update stickfight-build"),
    ];
    for (palette, fix) in mistakes {
        let line = palette.lines().nth(1).unwrap();
        build_with(&sandbox, palette).exits(2).says("look.toml:2:").says(&format!("2 | {line}")).says("^").says(fix);
    }
    assert!(!sandbox.path("dist").exists());
}

#[test]
fn a_palette_that_cannot_be_read_as_it_was_saved_gets_the_cause() {
    let sandbox = Sandbox::new();
    let text = "[colors]\npaper = 'red'\n";
    build_with(sandbox.tiny_game(), format!("{text}\u{1a}")).exits(2).says("control character, U+001A");
    let unmarked: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    build_with(&sandbox, unmarked).exits(2).says("save it as UTF-8");
}

#[test]
fn a_file_over_a_megabyte_is_refused() {
    let sandbox = Sandbox::new();
    build_with(sandbox.tiny_game(), "#".repeat(1_000_000)).exits(0);
    build_with(&sandbox, "#".repeat(1_000_001)).exits(2).says("over the limit of 1,000,000 bytes");
}

#[test]
fn what_is_left_out_comes_from_the_material_and_then_the_game() {
    let sandbox = Sandbox::new();
    let roles = "materials = [\"felt\", \"pen\"]\n[roles]\npaper = \"#010101\"\nink = \"\"\nhat = \"#ABC\"\n";
    sandbox.write("game.wasm", kit_module(roles));
    for (palette, material, paper) in [("", "felt", "#e9dcc3"), ("material = \"pen\"\n", "pen", "#fbf7eb")] {
        build_with(&sandbox, format!("{palette}colors.ink = \"red\"")).exits(0);
        let expected =
            json!({ "material": material, "colors": { "paper": paper, "ink": "#ff0000", "hat": "#aabbcc" } });
        assert_eq!(block(&sandbox.read("dist/index.html")), expected);
    }
}

#[test]
fn a_colour_that_only_another_game_reads_is_mentioned() {
    let sandbox = Sandbox::new();
    build_with(sandbox.tiny_game(), "colors.rival = \"#010203\"")
        .exits(0)
        .says("does not read these colours of look.toml: rival");
}

#[test]
fn a_material_that_the_game_lacks_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("game.wasm", kit_module("materials = [\"felt\"]\n[roles]\n"));
    build_with(&sandbox, "material = \"pen\"").exits(2).says("cannot be drawn in pen").says("look.toml:1:");
}

#[test]
fn a_bare_name_is_looked_for_here_then_in_palettes_then_built_in() {
    let sandbox = Sandbox::new();
    let build = |name| sandbox.run(&["--wasm", "game.wasm", "--palette", name]);
    sandbox.tiny_game();
    for name in ["felt", "felt.toml", "Felt"] {
        build(name).exits(0).says("felt.toml (built in)");
    }
    sandbox.write("palettes/felt.toml", "colors.paper = \"red\"");
    build("felt").exits(0).never_says("built in");
    assert_eq!(block(&sandbox.read("dist/index.html"))["colors"]["paper"], "#ff0000");
    sandbox.write("felt.toml", "colors.paper = \"blue\"");
    build("felt.toml").exits(0);
    assert_eq!(block(&sandbox.read("dist/index.html"))["colors"]["paper"], "#0000ff");

    build("notebok").exits(2).says("did you mean `notebook`?");
    build("elsewhere/felt.toml").exits(2).says("could not read the palette");
}

#[test]
fn every_shipped_palette_builds_without_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game();
    let palettes: Vec<_> = std::fs::read_dir(checkout().join("palettes")).unwrap().flatten().collect();
    assert!(palettes.len() >= 5);
    for palette in palettes {
        sandbox
            .run(&["--wasm", "game.wasm", "--palette", palette.path().to_str().unwrap()])
            .exits(0)
            .never_says("warning");
    }
}

#[test]
fn damaged_palettes_never_crash() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game();
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = ["é", "😀", "\"", "[", "]", "\n", "\r", "=", "#", "\0", "\t", "0x", "{", ".", "\u{202e}", "nan"];
    for _ in 0..60 {
        let mut text = "material = \"felt\"\n[colors]\npaper = [18, 58, 188]\nink = \"rgb(1 2 3)\"\n".to_owned();
        for _ in 0..random.usize(1..4) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            text.insert_str(at, random.choice(pieces).unwrap());
        }
        let run = build_with(&sandbox, &text);
        assert!(run.code == 0 || (run.code == 2 && run.stderr.contains("look.toml")), "{text:?}\n{}", run.stderr);
    }
}

#[test]
fn a_title_stays_text_whatever_it_holds() {
    let sandbox = Sandbox::new();
    sandbox.tiny_game();
    let titles = [
        "</script></title><script>throw 1</script><!-- {{ 7 * 7 }} {% if %} \"it's\" &amp; &lt é 🦭",
        "</TITLE ><img src=x> <script id=palette></script> default-src </title",
    ];
    for title in titles {
        sandbox.run(&["--wasm", "game.wasm", "--title", title]).exits(0);
        assert!(sandbox.read("dist/index.html").is_ascii());
        let browser = Browser::open_file(&sandbox.path("dist/index.html"));
        browser.wait_until("document.body.dataset.answer == 42");
        assert_eq!(browser.eval("document.title"), title);
        assert_eq!(browser.errors(), [""; 0]);
    }
}

#[test]
fn a_figure_that_is_lost_on_its_paper_gets_a_warning_with_the_ratio() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.wasm",
        kit_module("materials = ['pen', 'felt']\n[roles]\npaper = ''\nink = ''\nplayer = ''\nrival = ''"),
    );
    let run = build_with(&sandbox, "[colors]\npaper = 'white'\nink = 'white'\nplayer = 'yellow'\nrival = '#00000008'");
    run.exits(0).says("`ink` (#ffffff) cannot be told from `paper` (#ffffff): their contrast ratio is 1.00 to 1");
    run.says("`player` (#ffff00)").says("1.07 to 1").says("`rival`");
    // The ink that fills the gap is dark too.
    build_with(&sandbox, "[colors]\npaper = '#222'").exits(0).says("`ink`");
    for name in ["notebook", "chalkboard", "high-contrast", "felt", "night-felt"] {
        sandbox.run(&["--wasm", "game.wasm", "--palette", name]).exits(0).never_says("contrast ratio");
    }
}

#[test]
fn a_games_role_has_another_default_on_dark_paper() {
    let sandbox = Sandbox::new();
    let roles = "[roles]\npaper = ''\ncoal = 'black'\nsky = 'blue'\n[dark_roles]\ncoal = 'silver'\nsky = 'navy'";
    sandbox.write("game.wasm", kit_module(&format!("materials = ['pen']\n{roles}")));
    let colours = |palette: &str| {
        build_with(&sandbox, format!("[colors]\n{palette}")).exits(0);
        block(&sandbox.read("dist/index.html"))["colors"].clone()
    };
    assert_eq!(colours("paper = 'ivory'")["coal"], "#000000");
    assert_eq!(colours("paper = '#123'"), json!({ "paper": "#112233", "coal": "#c0c0c0", "sky": "#000080" }));
    assert_eq!(colours("paper = '#123'\ncoal = 'red'")["coal"], "#ff0000");
}
