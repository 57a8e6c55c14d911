//! Runs wasm-bindgen's generator: `generator MODULE FOLDER NAME TARGET [--typescript]`. It needs a fifth of the packages
//! of the full CLI.

fn main() {
    let arguments: Vec<_> = std::env::args_os().collect();
    let mut generator = wasm_bindgen_cli_support::Bindgen::new();
    generator.input_path(&arguments[1]).out_name(&arguments[3].to_string_lossy()).typescript(arguments.len() > 5);
    generator.omit_default_module_path(false);
    let generator = match arguments[4].to_str() {
        Some("bundler") => generator.bundler(true),
        Some("no-modules") => generator.no_modules(true),
        Some("nodejs") => generator.nodejs(true),
        _ => generator.web(true),
    };
    if let Err(error) = generator.and_then(|generator| generator.generate(&arguments[2])) {
        eprintln!("{error:?}");
        std::process::exit(1);
    }
}
