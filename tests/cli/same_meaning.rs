//! A built page means what its source meant. Each page under tests/fixtures/pages is opened from a plain server and as
//! built, and must leave the same `self.result`.

use serde_json::Value;

use crate::support::{Browser, Sandbox, Server, checkout, png, wav};

/// Builds a fixture with no flag but those that name it, and compares. The page must make no request.
fn means_the_same(name: &str, flags: &[&str]) {
    let sandbox = Sandbox::new().with_browser();
    sandbox.copy("www", &checkout().join("tests/fixtures/pages").join(name));
    sandbox.write("www/assets/red.png", png([255, 0, 0])).write("www/assets/beep.wav", wav()).idle_game();
    sandbox
        .run(&[&["--wasm", "game.wasm", "--template", "www/index.html"], flags].concat())
        .exits(0)
        .says("passed every gate");

    let plain = Server::of_folder(&sandbox.path("www"));
    let browser = Browser::open(&format!("{}index.html", plain.url()));
    let result = || {
        browser.wait_until("self.result");
        browser.eval("result")
    };
    // A file that a page asks for in vain is an error only where there is a server to refuse it.
    let errors = || -> Vec<String> {
        let errors = browser
            .errors()
            .into_iter()
            .filter(|error| !error.contains("Failed to load resource") && !error.contains("MIME"));
        errors.map(|error| error.lines().next().unwrap_or_default().to_owned()).collect()
    };
    let expected = (result(), errors());
    assert_ne!(expected.0, Value::Null);

    let page = sandbox.read("dist/index.html");
    let hosts = [Server::new(page.clone()), Server::with_policy(page, "connect-src 'none'")];
    let from_disk = url::Url::from_file_path(sandbox.path("dist/index.html")).unwrap().to_string();
    for address in hosts.iter().map(Server::url).chain([from_disk]) {
        browser.goto(&address);
        let found = (result(), errors());
        assert!(
            found == expected,
            "{name} at {address}\nbuilt:  {} {:?}\nserved: {} {:?}",
            found.0,
            found.1,
            expected.0,
            expected.1
        );
    }
    hosts.iter().for_each(|host| assert_eq!(host.requests(), ["/"]));
}

macro_rules! pages {
    ($($name:ident $($flag:literal)*),* $(,)?) => {
        $(#[test] fn $name() { means_the_same(&stringify!($name).replace('_', "-"), &[$($flag),*]) })*

        #[test]
        fn every_fixture_is_listed() {
            let folders = std::fs::read_dir(checkout().join("tests/fixtures/pages")).unwrap().flatten();
            let mut folders: Vec<_> = folders.map(|folder| folder.file_name().to_string_lossy().replace('-', "_")).collect();
            folders.sort();
            assert_eq!(folders, [$(stringify!($name)),*]);
        }
    };
}

// Those that waive a missing file ask for a file that does not exist, to see the error.
pages! {
    as_written,
    code_in_strings,
    data_blocks,
    document_write,
    encodings,
    errors,
    from_disk,
    loading_order,
    loads_attributes,
    loads_base,
    loads_blob_workers "--waive=computed",
    loads_fetch,
    loads_markup,
    loads_properties "--waive=missing-file",
    loads_scripts "--waive=missing-file",
    loads_spelled_in_text,
    loads_styles "--waive=missing-file",
    loads_workers "--waive=missing-file",
    loads_xhr,
    markup_as_written,
    minified,
    modules,
    modules_as_text,
    modules_map,
    modules_order,
    own_globals,
    parser_state,
    shared_files,
    stand_ins,
}
