use std::fs;

use super::expand::prefix;
use super::*;
use crate::project::source::GAME_GLUE as GLUE;
use crate::support::error::Result;
use crate::web::text;

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn expand(&self, html: &str) -> Result<Option<TrunkOutput>> {
        let page = self.0.path().join("index.html");
        TrunkPage::of(&page, html).map(|trunk| expand(html, &page, &trunk.settings, &[])).transpose()
    }

    #[track_caller]
    fn page(&self, html: &str) -> TrunkOutput {
        self.expand(html).unwrap().unwrap()
    }
}

#[test]
fn a_page_is_trunks_by_a_tag_or_by_its_settings() {
    let html = "<body><p>data-trunk</p></body>";
    assert!(Folder::with(&[]).expand(html).unwrap().is_none());
    for settings in [("Trunk.toml", ""), ("Trunk.json", "{}"), ("Cargo.toml", "[package.metadata.trunk.build]")] {
        assert!(Folder::with(&[settings]).page(html).html.ends_with("</script></body>"), "{settings:?}");
    }
}

#[test]
fn files_take_the_addresses_that_trunk_gives_them() {
    let names = ["art/maps/a.txt", "art/b.txt", "css/look.css", "skin/look.css", "js/a b.js", "art/i.png", "x/y.scss"];
    let page = Folder::with(&names.map(|name| (name, ""))).page(
        "<base data-trunk-public-url>
        <link data-trunk rel=copy-dir href=art/maps/><link data-trunk rel=copy-dir href=art/maps data-target-path=d/e/>
        <link data-trunk rel=copy-file href=art/b.txt data-target-path=text>
        <link data-trunk
              rel=css href=/css/look.css media=print><link data-trunk rel=css href=skin/look.css>
        <script data-trunk type=module src='js/a b.js' data-target-path=code></script>
        <link data-trunk rel=icon href=art/i.png><link data-trunk rel=scss href=x/y.scss data-target-path=z><hr>",
    );
    let addresses: Vec<_> = page.copies.iter().map(|copy| copy.to.as_deref().unwrap()).collect();
    assert_eq!(addresses, ["text/b.txt", "maps", "d/e", "look.css", "look-2.css", "code/a b.js", "i.png"]);
    assert_eq!(page.generated[0].0, "z/y.css");
    assert!(page.html.contains("<link media=\"print\" rel=\"stylesheet\" href=\"look.css\">"), "{}", page.html);
    assert!(page.html.contains("<script type=\"module\" src=\"code/a%20b.js\"></script>"), "{}", page.html);
    assert!(!page.html.contains("data-trunk") && page.html.contains("<base href=\"./\">"), "{}", page.html);
    assert_eq!(text::line(&page.html, page.html.find("<hr>").unwrap()), 7);
}

#[test]
fn bindings_are_published_on_request_under_their_name() {
    let folder = Folder::with(&[]);
    let mut page = folder.page("<link data-trunk rel=rust data-wasm-import-name=game>");
    assert!(!page.html.contains("import *"));
    page.publish_bindings();
    assert!(page.html.find("window[\"game\"]").unwrap() < page.html.find("dispatchEvent").unwrap());
    assert_eq!(folder.page("<link data-trunk rel=rust data-wasm-no-import>").bindings_name, None);
}

#[test]
fn settings_can_replace_the_start_script_or_leave_it_out() {
    let page = |settings| Folder::with(&[("Trunk.toml", settings)]).page("<link data-trunk rel=rust>").html;
    assert_eq!(page("build.inject_scripts = false"), "");
    assert_eq!(page("build.pattern_script = '{base}{js} {a}'\nbuild.pattern_params.a = 'b'"), format!("{GLUE} b"));
}

#[test]
fn only_a_public_url_with_a_path_is_a_prefix() {
    assert_eq!(["/", "./", "", "game/"].map(prefix), [None, None, None, None]);
    for address in ["/a/b", "/a/b/", "http://127.0.0.1/a/b/"] {
        assert_eq!(prefix(address).as_deref(), Some("/a/b/"));
    }
}

#[test]
fn nothing_is_ignored_in_silence() {
    let folder = Folder::with(&[("Trunk.toml", "[build]\nfilehash = false\nnovel = 1")]);
    let page = folder.page("\n<link data-trunk rel=rust data-wasm-opt=z data-novel>");
    assert_eq!(Vec::from_iter(page.needless), ["data-wasm-opt", "filehash"]);
    assert!(
        page.warnings[0].contains("`novel` under [build]") && page.warnings[1].contains("index.html:2: `data-novel`")
    );
}

#[test]
fn a_bad_tag_is_refused_with_its_line() {
    let folder = Folder::with(&[("a.txt", ""), ("bad.scss", "a { b: $none }")]);
    for (tag, reason) in [
        ("rel=less href=a.txt", "no kind of Trunk tag"),
        ("rel=css", "has no href"),
        ("rel=copy-dir href=gone", "gone does not exist"),
        ("rel=copy-file href=a.txt data-target-path=../up", "outside the site"),
        ("rel=inline href=a.txt", "cannot be inlined"),
        ("rel=scss href=bad.scss", "Undefined variable"),
        ("rel=rust data-initializer=gone.js", "gone.js does not exist"),
    ] {
        let message = folder.expand(&format!("\n<link data-trunk {tag}>")).unwrap_err().message;
        assert!(message.contains("index.html:2: ") && message.contains(reason), "{message}");
    }
}
