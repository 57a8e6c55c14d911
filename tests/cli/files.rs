//! Which page and which files a project gets with no flags.

use serde_json::{Value, json};

use crate::reports::read_report;
use crate::support::{Run, Sandbox, manifest, noise, png};

/// Hosts the game, and fetches each path that it asks for.
const HOST: &str = r#"<script type=module>
const asked = [], decode = (at, length) => new TextDecoder().decode(new Uint8Array(instance.exports.memory.buffer, at, length));
const env = { load: (at, length) => asked.push(decode(at, length)) };
const { instance } = await WebAssembly.instantiateStreaming(fetch("pond.wasm"), { env });
instance.exports.start(1);
self.result = await Promise.all(asked.map(async (path) => (await fetch(path)).text()));
</script>"#;

/// A game in `folder` whose `start` runs `code`, with `one` as a number that the compiler does not know.
fn game(sandbox: &Sandbox, folder: &str, code: &str) {
    let source = format!(
        r#"unsafe extern "C" {{ #[link_name = "load"] safe fn host_load(at: *const u8, length: usize); }}
        #[inline(never)] fn load(path: &str) {{ host_load(path.as_ptr(), path.len()) }}
        #[unsafe(no_mangle)] extern "C" fn start(one: u32) {{ let _ = one; {code} }}"#
    );
    sandbox.write(".git/HEAD", "").write(&format!("{folder}/src/lib.rs"), source);
    sandbox.write(&format!("{folder}/Cargo.toml"), manifest("pond", "[lib]\ncrate-type = [\"cdylib\"]"));
}

fn project(code: &str, files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    game(&sandbox, ".", code);
    sandbox.write("web/index.html", HOST);
    // Each file holds its own name, changed so that it names nothing.
    for name in files {
        sandbox.write(name, mark(name));
    }
    sandbox
}

fn mark(name: &str) -> String {
    name.replace(['.', '/'], "|")
}

#[track_caller]
fn gives(sandbox: &Sandbox, expected: Value) {
    sandbox.plays_everywhere(|browser| {
        browser.wait_until("self.result");
        assert_eq!(browser.eval("result"), expected);
    });
}

/// The names of the embedded files.
pub fn embedded(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let run = sandbox.run(&[&["size", "--json"], flags].concat());
    let size: Value = serde_json::from_str(&run.exits(0).stdout).unwrap();
    let assets = size["page"]["parts"].as_array().unwrap().iter().find(|part| part["name"] == "assets");
    let files = assets.into_iter().flat_map(|assets| assets["parts"].as_array().unwrap());
    let mut names: Vec<_> = files.map(|file| file["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn what_the_module_names_is_taken_and_nothing_else() {
    let wanted = ["art/hero.png", "levels/1.txt", "music/theme one.ogg", "stage1.map", "web/tiles.json"];
    let others = [
        "art/sketch.png",
        "levels/2.txt",
        "levels/notes.md",
        "levels/.hidden.txt",
        "levels/map.psd",
        "private/plan.json",
        "notes.txt",
        "shot.png",
    ];
    let code = r#"load("art/hero.png"); load(&format!("levels/{one}.txt")); load(&("music/".to_owned() + ["", "theme one.ogg"][one as usize]));
        load(&format!("stage{one:01}.map")); load("./tiles.json");
        if one == 2 { load("src/private/de.rs"); load("https://127.0.0.1/notes.txt"); load("src/lib.rs"); load("Cargo.toml") }"#;
    let sandbox = project(code, &[&wanted[..], &others].concat());
    sandbox.run(&[]).exits(0).says("index.html as the page").says("levels/2.txt: 12 bytes").says("named in the module");
    gives(&sandbox, json!(wanted.map(mark)));
    assert_eq!(
        embedded(&sandbox, &[]),
        ["art/hero.png", "levels/1.txt", "levels/2.txt", "music/theme one.ogg", "stage1.map", "tiles.json"]
    );
    assert_eq!(
        embedded(&sandbox, &["--exclude", "levels/2.*", "--exclude", "music", "--exclude", "*.map"]),
        ["art/hero.png", "levels/1.txt", "tiles.json"]
    );
    assert_eq!(embedded(&sandbox, &["--no-discover", "--template", "web/index.html"]), [""; 0]);
    sandbox.run(&["--no-discover"]).exits(1).says("--template");
}

#[test]
fn a_short_name_that_a_table_spells_by_chance_takes_no_folder() {
    let code = r#"static TABLE: [u8; 12] = *b"\x9c\x01c/\xf0\x02db/\x80\x03\x04"; std::hint::black_box((&TABLE, "k/"));
        load(&(std::hint::black_box("ui/").to_owned() + ["", "a.txt"][one as usize]))"#;
    let sandbox = project(code, &["c/plan.json", "db/players.json", "k/keys.json", "ui/a.txt"]);
    assert_eq!(embedded(&sandbox, &[]), ["ui/a.txt"]);
}

#[test]
fn a_folder_that_the_game_leaves_out_of_its_paths_is_answered_both_ways() {
    let code = r#"let folder = ["", "assets"][one as usize]; load(&format!("{folder}/{}", ["", "a.txt"][one as usize])); load("b.txt")"#;
    let sandbox = project(code, &["assets/a.txt", "static/b.txt", "static/unused.txt"]);
    sandbox.run(&[]).exits(0);
    gives(&sandbox, json!(["assets/a.txt", "static/b.txt"].map(mark)));
    assert_eq!(embedded(&sandbox, &[]), ["assets/a.txt", "static/b.txt"]);
}

#[test]
fn pictures_that_are_named_and_not_there_get_a_warning() {
    let code = r#"load("art/sprites.ron"); load(["art/hero.png", "art/gone.png", "engine/lut.png"][one as usize])"#;
    let sandbox = project(code, &["art/hero.png"]);
    let run = sandbox.write("art/sprites.ron", r#"["img/imp.png", "img/orc.png", "a name"]"#).run(&[]);
    run.exits(0).says("the module names art/gone.png, which is not in the project");
    run.says("sprites.ron names img/imp.png and 1 more, which are not in the project");
    let run = sandbox.write("art/gone.png", "").write("art/sprites.ron", r#"["hero.png", "packed in.png"]"#).run(&[]);
    assert!(!run.exits(0).stderr.contains("not in the project"), "{}", run.stderr);
}

#[test]
fn a_file_names_others_and_one_that_the_module_includes_stays_out() {
    let code = r#"load("maps/one.tmx"); load("font.txt"); load(&include_str!("../font.txt")[one as usize..])"#;
    let sandbox = project(code, &["img/tiles.png", "img/other.png", "maps/one.bin"]);
    sandbox
        .write("maps/one.tmx", "<image source=\"../img/tiles.png\"/>\ndata = one.bin")
        .write("font.txt", "a long alphabet ".repeat(10));
    assert_eq!(embedded(&sandbox, &[]), ["img/tiles.png", "maps/one.bin", "maps/one.tmx"]);
}

#[test]
fn a_secret_is_never_taken_because_it_is_named_or_lies_in_a_declared_folder() {
    let sandbox = project(
        r#"load("data/secret_room.json"); load("data/a.txt"); load(".env"); load(&format!("data/{one}"))"#,
        &["data/secret_room.json", "data/1", "data/site.pem", ".env"],
    );
    sandbox.write("data/a.txt", "-----BEGIN PRIVATE KEY-----");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../.env", sandbox.path("data/2")).unwrap();
    sandbox.run(&[]).exits(0).says("data/a.txt: it is a secret").says("pass --assets data/a.txt=data/a.txt");
    for flags in [&[][..], &["--assets", "data"]] {
        assert_eq!(embedded(&sandbox, flags), ["data/1", "data/secret_room.json"]);
    }
    assert!(embedded(&sandbox, &["--assets", "data/a.txt=data/a.txt"]).contains(&"data/a.txt".to_owned()));
}

#[test]
fn a_file_that_is_named_is_taken_whatever_it_is_called() {
    let code =
        r#"load("boss.config.json"); load("ui/menu.html"); load("maps/one.tmx"); load(&format!("rooms/{one}.json"))"#;
    let sandbox =
        project(code, &["boss.config.json", "ui/menu.html", "rooms/1.json", "rooms/password.json", "art/a.png"]);
    sandbox.write("maps/one.tmx", r#"<tileset source="../sets/cave.tsx"/>"#);
    sandbox.write("sets/cave.tsx", r#"<tileset><image source="../art/a.png"/></tileset>"#);
    let taken = "art/a.png boss.config.json maps/one.tmx rooms/1.json rooms/password.json sets/cave.tsx ui/menu.html";
    assert_eq!(embedded(&sandbox, &[]).join(" "), taken);
}

#[test]
fn a_folder_that_is_named_gives_only_media_and_data() {
    let code = r#"load(&(std::hint::black_box("server/").to_owned() + ["", "a"][one as usize]))"#;
    let sandbox = project(code, &["server/main.js", "server/schema.sql", "server/logo.png", "server/words.txt"]);
    sandbox.write("server/players.db", "SQLite format 3\0");
    assert_eq!(embedded(&sandbox, &[]), ["server/logo.png", "server/words.txt"]);
}

#[test]
fn what_git_ignores_is_withheld_by_name_unless_it_is_a_named_picture() {
    let code = r#"load("config.json"); load(&format!("saves/{one}.json")); load("made/atlas.png"); load("level.txt");
        load(&(std::hint::black_box("shots/").to_owned() + ["", "a"][one as usize]))"#;
    let sandbox = project(code, &["config.json", "saves/1.json", "made/atlas.png", "level.txt", "shots/mine.png"]);
    sandbox.write(".gitignore", "config.json\nsaves/\nmade/\n/shots\n").write("home/.config/git/ignore", "level.txt");
    std::fs::remove_dir_all(sandbox.path(".git")).unwrap();
    let mut build = sandbox.command(&["--report", "report.json"]);
    Run::of(build.env("XDG_CONFIG_HOME", sandbox.path("home/.config")))
        .exits(0)
        .says("config.json: git ignores it; to publish it, pass --assets config.json=config.json");
    let report = read_report(&sandbox);
    let names = |list: &str| Vec::from_iter(report[list].as_array().unwrap().iter().map(|file| file["name"].clone()));
    assert_eq!(names("files"), ["level.txt", "made/atlas.png"]);
    assert_eq!(names("withheld"), ["config.json", "saves/1.json", "shots/mine.png"]);
    let asked_for = embedded(&sandbox, &["--assets", "config.json=config.json"]);
    assert_eq!(asked_for, ["config.json", "level.txt", "made/atlas.png"]);
}

#[test]
fn what_the_build_script_writes_is_not_ignored_on_any_build() {
    let sandbox = project(r#"load("made/1.txt"); load("made/token.txt")"#, &["made/token.txt"]);
    let script = r#"fn main() { if !std::path::Path::new("made/1.txt").exists() { std::fs::write("made/1.txt", "a").unwrap() } }"#;
    sandbox.write(".gitignore", "made/").write("build.rs", script);
    // The script runs the first two times, and writes only the first.
    for _ in 0..3 {
        assert_eq!(embedded(&sandbox, &[]), ["made/1.txt"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn files_past_the_limit_are_refused_before_they_are_read() {
    let sandbox = Sandbox::new();
    let names = ["a.mp4", "b.mp4", "c.mp4"];
    for name in names {
        std::fs::File::create(sandbox.path(name)).unwrap().set_len(90_000_000).unwrap();
    }
    let in_markup = names.map(|name| format!("<video src={name}></video>")).concat();
    for page in [in_markup, format!("<script>{names:?}.map((name) => fetch(name))</script>")] {
        sandbox.tiny_game().write("page.html", page);
        // Beside the 512 MiB that are set aside for the stack, the three would not fit in this.
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", r#"ulimit -d 740000 && exec "$0" --wasm game.wasm --template page.html"#]);
        limited.arg(env!("CARGO_BIN_EXE_stickfight-build")).current_dir(sandbox.path("."));
        Run::of(&mut limited).exits(2).says("come to 270,000,000 bytes, over the limit");
    }
}

#[test]
fn assets_go_to_the_address_that_is_given_beside_what_is_named() {
    let sandbox = project(
        r#"load("a.txt"); load("deep/b.txt"); load("c.txt")"#,
        &["one/a.txt", "two/b.txt", "three.txt", "web/c.txt"],
    );
    let flags = ["--assets", "one=.", "--assets", "two=deep"];
    assert_eq!(embedded(&sandbox, &flags), ["a.txt", "c.txt", "deep/b.txt"]);
    sandbox.run(&[&flags[..], &["--assets", "three.txt=c.txt"]].concat()).exits(0);
    gives(&sandbox, json!(["one/a.txt", "two/b.txt", "three.txt"].map(mark)));
}

#[test]
fn paths_are_read_as_people_write_them() {
    let sandbox = project(
        r#"load("art/grass.png"); load("art//b.txt"); load("/art/b.txt?v=1")"#,
        &["Art/Grass.PNG", "art/b.txt"],
    );
    sandbox
        .write("web/index.html", format!("<img id=a src='IMG//Red.png'>{HOST}"))
        .write("web/img/red.png", png([255, 0, 0]));
    sandbox.run(&[]).exits(0).says("art/grass.png is answered with").says("IMG/Red.png is answered with");
    gives(&sandbox, json!(["Art/Grass.PNG", "art/b.txt", "art/b.txt"].map(mark)));
}

#[test]
fn a_git_lfs_pointer_is_refused() {
    let sandbox = project(r#"load("art/a.png")"#, &[]);
    sandbox.write("art/a.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    for flags in [&[][..], &["--assets", "art"]] {
        sandbox.run(flags).exits(2).says("a.png is a Git LFS pointer").says("git lfs pull");
    }
}

#[test]
fn a_fault_in_the_page_is_named_and_a_build_script_may_mend_it() {
    let sandbox = project(r#"load("made/a.txt")"#, &[]);
    for (fault, message) in [
        ("<img src=made/a.png>", "index.html:1: could not read the file"),
        ("<script>let = = 1</script>", "index.html:1: "),
        ("<div id=gamePayload>", "another id"),
    ] {
        sandbox.write("index.html", format!("{fault}{HOST}")).run(&[]).exits(2).says(message);
    }
    sandbox.write("index.html", format!("<link rel=stylesheet href=made/a.css>{HOST}")).write(
        "build.rs",
        r#"fn main() { std::fs::create_dir_all("made").unwrap(); for name in ["a.txt", "a.css"] { std::fs::write(format!("made/{name}"), "a{}").unwrap() } }"#,
    );
    sandbox.run(&[]).exits(0);
    gives(&sandbox, json!(["a{}"]));
    sandbox
        .write("index.html", format!("<img src=gone.png>{HOST}"))
        .run(&[])
        .exits(2)
        .says("Building")
        .says("gone.png");
}

#[test]
fn a_page_above_the_crate_takes_the_files_of_both() {
    let sandbox = Sandbox::new();
    game(&sandbox, "engine", r#"load("a.txt"); load("res/b.txt")"#);
    sandbox.write("index.html", HOST).write("a.txt", "a").write("engine/res/b.txt", "b");
    Run::of(sandbox.command(&["--out", "../dist/index.html"]).current_dir(sandbox.path("engine"))).exits(0);
    gives(&sandbox, json!(["a", "b"]));
}

#[test]
fn a_site_with_a_module_and_no_crate_is_taken_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox
        .write("pond.wasm", wat::parse_str(r#"(module (func (export "start") (param i32)))"#).unwrap())
        .write("index.html", HOST);
    sandbox.run(&[]).exits(0).says("Using pond.wasm as it is");
    gives(&sandbox, json!([]));
}

#[test]
fn a_picture_that_many_rules_use_is_stored_once() {
    let sandbox = Sandbox::new();
    let rules: String = (0..20).map(|card| format!(".card{card} {{ background: url(deck.png) {card}px 0 }}")).collect();
    sandbox.tiny_game().write("deck.png", [png([255, 0, 0]), noise(1, 60_000)].concat());
    sandbox
        .write("page.html", format!("<style>{rules}</style><div class=card7 style='position: fixed; inset: 0'></div>"));
    sandbox.run(&["--wasm", "game.wasm", "--template", "page.html", "--budget", "100KB"]).exits(0);
    sandbox.plays_everywhere(|browser| {
        crate::support::wait_for("the picture", || (browser.pixel(300, 300) == [255, 0, 0]).then_some(()))
    });
}

#[test]
fn an_output_never_replaces_a_file_that_the_page_is_made_from() {
    let sandbox = project("", &["web/look.svg"]);
    sandbox.write("web/index.html", format!("<img src=look.svg>{HOST}"));
    sandbox.run(&["--report", "web/look.svg"]).exits(2).says("would overwrite");
    assert_eq!(sandbox.read("web/look.svg"), mark("web/look.svg"));
}

#[test]
fn a_wasm_4_cart_is_called_one() {
    let cart = r#"(module (import "env" "memory" (memory 1 1)) (import "env" "rect" (func)) (func (export "update")))"#;
    Sandbox::new()
        .write("cart.wasm", wat::parse_str(cart).unwrap())
        .run(&["--wasm", "cart.wasm"])
        .exits(1)
        .says("WASM-4 cart")
        .says("w4 bundle");
}
