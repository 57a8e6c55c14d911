//! The features that a Dioxus app is built with. A crate of that name stands for Dioxus, which is slow to compile.

use crate::cargo::needing;
use crate::support::{Sandbox, manifest};

fn app(features: &str, condition: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let own = "[features]\nweb = []\ndesktop = []\nfullstack = []";
    sandbox.write("dioxus/Cargo.toml", manifest("dioxus", own)).write("dioxus/src/lib.rs", "");
    sandbox.game_crate(".", "app", &format!("[dependencies]\ndioxus.path = 'dioxus'\n[features]\n{features}"));
    sandbox.write("src/lib.rs", needing(condition));
    sandbox
}

#[test]
fn the_webs_feature_is_on_and_another_platforms_is_off() {
    let features = "default = ['native', 'sound']\nsound = []\nnative = ['dioxus/desktop']\nsite = ['dioxus/web']";
    app(features, r#"all(feature = "site", feature = "sound", not(feature = "native"))"#).run(&[]).exits(0);
}

#[test]
fn a_full_stack_app_is_refused_by_name() {
    let sandbox = app("web = ['dioxus/web', 'dioxus/fullstack']", "all()");
    sandbox.run(&[]).exits(1).says("full-stack Dioxus app").never_says("Building");
}
