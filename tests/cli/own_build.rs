//! Projects whose page is the work of their own `build` script.

use std::process::Command;

use serde_json::json;

use crate::engines::renamed_bindgen_fixture;
use crate::serve::Serving;
use crate::support::{Run, Sandbox, Server, checkout};

fn source(answer: u32) -> String {
    format!(
        "#[wasm_bindgen::prelude::wasm_bindgen]
        pub fn answer() -> u32 {{ {answer} + if cfg!(feature = \"more\") {{ 100 }} else {{ 0 }} }}"
    )
}

pub struct Project {
    pub sandbox: Sandbox,
    /// It has no package, so a manager that asks it fails.
    registry: Server,
}

impl Project {
    /// A Vite project in TypeScript. `before` goes ahead of Vite in its `build` script.
    pub fn new(name: &str, before: &str) -> Self {
        let sandbox = renamed_bindgen_fixture(name);
        let vite = checkout().join("node_modules/.bin/vite");
        let build = format!("{before}{} build", vite.display());
        let package = json!({ "name": "page", "scripts": { "build": build }, "dependencies": { "dice": "file:dice" } });
        sandbox.write("package.json", package.to_string()).write(".gitignore", "dist\npkg\nnode_modules");
        sandbox.write("Cargo.toml", sandbox.read("Cargo.toml").replace("start = []", "start = []\nmore = []"));
        sandbox.write("dice/package.json", r#"{ "name": "dice", "version": "1.0.0", "license": "MIT" }"#);
        sandbox
            .write("dice/index.js", "export const sides = 6")
            .write("dice/LICENSE", "Copyright 2020 Dice\n\nRoll on.");
        sandbox.write("index.html", "<script type=module src=/web/main.ts></script>").write("src/lib.rs", source(1));
        sandbox.write("web/late.ts", "import './late.css'; export const late: string = 'late'");
        sandbox.write("web/late.css", "body { width: 31px }").write(
            "web/main.ts",
            format!(
                "import init, {{ answer }} from '../pkg/{}.js'; import {{ sides }} from 'dice';
                const [{{ late }}] = await Promise.all([import('./late'), init()]);
                (self as any).result = [answer(), sides, late, getComputedStyle(document.body).width].join()",
                name.replace('-', "_")
            ),
        );
        Self { sandbox, registry: Server::new("") }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.fixture_command(arguments);
        command.env("npm_config_registry", self.registry.url()).env("npm_config_cache", self.sandbox.path(".npm"));
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn answers(&self, answer: u32) {
        self.sandbox.plays(|browser| {
            browser.wait_until("self.result");
            assert_eq!(browser.eval("result"), format!("{answer},6,late,31px"));
        });
    }
}

#[test]
fn one_command_installs_bundles_and_packs_and_no_stale_module_gets_in() {
    let project = Project::new("own-plain", "");
    project.run(&[]).exits(0).says("`npm install").says("`npm run build`").says("game       own-plain");
    project.answers(1);
    project.sandbox.write("src/lib.rs", source(2));
    project.run(&["--licenses"]).exits(0).never_says("npm install");
    project.answers(2);
    assert!(project.sandbox.read("dist/index.html").contains("dice 1.0.0: MIT"));
    project.run(&["--features", "more"]).exits(0);
    project.answers(102);

    let page = project.sandbox.read("dist/index.html");
    project.sandbox.write("web/late.ts", "export const late = 'with no style sheet to preload'");
    project.run(&["--out", "other.html"]).exits(0);
    project.run(&["size"]).exits(0).says("`npm run build`");
    project.sandbox.write("web/late.ts", "export const = ");
    project.run(&[]).exits(1).says("`npm run build` failed");
    assert!(project.sandbox.read("dist/index.html") == page);
}

#[test]
fn the_tool_stands_in_for_wasm_pack() {
    let project = Project::new("own-script", "wasm-pack --version && wasm-pack build -t web -- --features more && ");
    project.run(&[]).exits(0);
    project.answers(101);

    let project = Project::new("own-script", "wasm-pack publish && ");
    project.run(&[]).exits(1).says("stands in only for `wasm-pack build`");
}

#[test]
fn serve_follows_an_edit_of_either_language() {
    let project = Project::new("own-serve", "");
    let serving = Serving::of(&mut project.command(&["serve", "--port", "0"]));
    let browser = serving.browser();
    browser.wait_until("self.result?.startsWith('1,')");
    project.sandbox.write("src/lib.rs", source(2));
    browser.wait_until("self.result?.startsWith('2,')");
    project.sandbox.write("web/late.ts", "export const late = 'later'");
    browser.wait_until("self.result?.startsWith('2,6,later')");
}

#[test]
fn the_lock_file_names_the_manager_and_offline_and_locked_reach_it() {
    let project = Project::new("own-manager", "");
    project.sandbox.write("pnpm-lock.yaml", "lockfileVersion: '9.0'");
    project.sandbox.program("bin/pnpm", "echo \"pnpm got: $*\"; exit 1");
    let run = Run::of(project.command(&["--locked", "--offline"]).env("PATH", project.sandbox.first_on_path("bin")));
    run.exits(1).says("pnpm got: install --frozen-lockfile --offline");
}

#[test]
fn a_missing_node_is_named_before_cargo_compiles() {
    let project = Project::new("own-no-node", "");
    std::fs::create_dir(project.sandbox.path("bin")).unwrap();
    for program in ["cargo", "rustc"] {
        std::os::unix::fs::symlink(which::which(program).unwrap(), project.sandbox.path("bin").join(program)).unwrap();
    }
    let run = Run::of(project.command(&[]).env("PATH", project.sandbox.path("bin")));
    run.exits(1).says("needs Node.js").never_says("Building");
}
