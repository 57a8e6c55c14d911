//! Pages that need a JS bundler, and the sites that bundlers write.

use crate::engines::renamed_bindgen_fixture;
use crate::support::Sandbox;

/// The module of an earlier compile, whose import only the bundle's own copy of the glue supplies.
fn bundled_module() -> Vec<u8> {
    let text = r#"(module (import "./old_bg.js" "__wbindgen_report" (func $report (param i32)))
        (func (export "run") (call $report (i32.const 42))))"#;
    wat::parse_str(text).unwrap()
}

/// A minified copy of the glue, which loads the module from `address`, an expression.
fn glue_copy(address: &str) -> String {
    format!(
        "fetch({address}).then(r=>r.arrayBuffer())
        .then(b=>WebAssembly.instantiate(b,{{'./old_bg.js':{{__wbindgen_report:n=>{{self.result=n}}}}}}))
        .then(m=>m.instance.exports.run(),e=>console.warn(e));"
    )
}

/// A site as Vite writes it for a `base` of `/pond/`.
fn write_hashed_site(sandbox: &Sandbox, folder: &str) {
    let page = "<script type=module crossorigin src=/pond/assets/index-Ab_1.js></script>";
    sandbox.write(&format!("{folder}/index.html"), page);
    sandbox.write(&format!("{folder}/assets/index-Ab_1.js"), glue_copy("'/pond/assets/old_bg-Zx-9.wasm'"));
    sandbox.write(&format!("{folder}/assets/old_bg-Zx-9.wasm"), bundled_module());
    sandbox.write(&format!("{folder}/assets/old_bg-earlier.wasm"), "not named");
}

fn plays(sandbox: &Sandbox) {
    sandbox.plays_everywhere(|browser| browser.wait_until("self.result == 42"));
}

#[test]
fn a_bundlers_page_is_packed_with_the_module_that_it_was_bundled_with() {
    let sandbox = Sandbox::new();
    sandbox.game_crate(".", "pond", "[package.metadata.stickfight]\ntitle = \"From the settings\"");
    write_hashed_site(&sandbox, "web/dist");
    let run = sandbox.run(&["--template", "web/dist/index.html"]);
    run.exits(0).says("old_bg-Zx-9.wasm, which the page was bundled with").never_says("Building");
    plays(&sandbox);
    assert!(sandbox.read("dist/index.html").contains("From the settings"));
    sandbox.run(&["--template", "web/dist/index.html", "--wasm", "web/dist/assets/old_bg-Zx-9.wasm"]).exits(0);
    plays(&sandbox);
}

#[test]
fn such_a_site_needs_no_crate() {
    let sandbox = Sandbox::new();
    write_hashed_site(&sandbox, "site");
    sandbox.run(&["--template", "site/index.html"]).exits(0).never_says("budget");
    plays(&sandbox);

    let sandbox = Sandbox::new();
    write_hashed_site(&sandbox, ".");
    sandbox.run(&[]).exits(0).never_says("built in");
    plays(&sandbox);
}

#[test]
fn webpacks_numbered_chunks_are_taken_and_other_scripts_are_not() {
    let sandbox = Sandbox::new();
    let runtime =
        "self.webpackChunkpond=[];const name=n=>n+'.'+['main','js'].join('.'),s=document.createElement('script');
        s.src=document.currentScript.src.replace(/[^/]+$/,'')+name(self.name.length+37);
        s.onload=()=>webpackChunkpond[0]();document.head.append(s)";
    let chunk =
        format!("webpackChunkpond.push(()=>{{{}}})", glue_copy("'0123456789abcdef0123'+self.name+'.module.wasm'"));
    sandbox.write("out/index.html", "<script defer src=main.js></script>").write("out/main.js", runtime);
    sandbox.write("out/37.main.js", chunk).write("out/0123456789abcdef0123.module.wasm", bundled_module());
    sandbox.write("out/admin.js", "self.password = 'swordfish'");
    sandbox.run(&["--template", "out/index.html"]).exits(0);
    plays(&sandbox);
    sandbox.run(&["size", "--template", "out/index.html"]).exits(0).never_says("admin.js");
}

#[test]
fn a_source_that_needs_a_bundler_is_told_so_and_its_output_is_not_taken_by_a_guess() {
    let sandbox = renamed_bindgen_fixture("bindgen-front");
    sandbox.write(".git/HEAD", "").write("web/app.js", "import 'bindgen-front'");
    write_hashed_site(&sandbox, "docs");
    sandbox.write("docs/index.html", "<script type=module src=assets/index-Ab_1.js></script>");
    let build = || sandbox.build_fixture(&["--no-default-features"]);
    build().exits(1).says("no page was found").says("to pack it, run `stickfight-build pack docs`");

    for (file, code, says) in [
        ("main.ts", "const lives: number = 3", "main.ts is TypeScript"),
        ("main.jsx", "render(<App />)", "main.jsx is JSX"),
        ("main.js", "import './look.css'", "look.css is a style sheet"),
        ("main.js", "import url from './hero.svg'", "hero.svg is not JS"),
        ("main.js", "import 'react'", "`react` names a package"),
    ] {
        let page = format!("<script type=module src=app.js></script><script type=module src={file}></script>");
        sandbox.write("web/index.html", page).write(&format!("web/{file}"), code);
        sandbox.write("web/look.css", "p { color: red }").write("web/hero.svg", "<svg></svg>");
        build().exits(2).says(says).says("stickfight-build pack dist");
    }
}

#[test]
fn a_generators_output_under_other_names_is_no_bundle() {
    let sandbox = renamed_bindgen_fixture("bindgen-renamed");
    for (glue, module) in
        [("bindgen_renamed.js", "bindgen_renamed_bg.opt.wasm"), ("bundle.js", "bindgen_renamed_bg.wasm")]
    {
        let _ = std::fs::remove_dir_all(sandbox.path("web"));
        sandbox.write(
            &format!("web/{glue}"),
            "let wasm_bindgen; function __wbg_get_imports() { return { __wbindgen_throw() {} } }",
        );
        sandbox.write(
            "web/main.js",
            format!("wasm_bindgen('{module}').then(() => (self.result = wasm_bindgen.describe('it')))"),
        );
        sandbox.write(&format!("web/{module}"), bundled_module());
        sandbox.write("web/index.html", format!("<script src={glue}></script><script src=main.js></script>"));
        sandbox.build_fixture(&["--template", "web/index.html", "--no-default-features"]).exits(0).says("Building");
        sandbox.plays(|browser| browser.wait_until("self.result == 'got it'"));
    }
}

#[test]
fn a_copy_of_the_glue_that_does_not_fit_the_crate_is_not_published() {
    let sandbox = renamed_bindgen_fixture("bindgen-copy").with_browser();
    sandbox.write("index.html", format!("<script>{}</script>", glue_copy("'bindgen_copy_bg.wasm'")));
    sandbox.write(
        "src/lib.rs",
        r#"use wasm_bindgen::prelude::*; #[wasm_bindgen(start)] fn start() { let _ = JsValue::from("a"); }"#,
    );
    sandbox.build_fixture(&[]).exits(5).says("WebAssembly.instantiate()").says("a copy of wasm-bindgen's glue");
}
