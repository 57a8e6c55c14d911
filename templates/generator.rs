//! Runs wasm-bindgen's generator: `generator MODULE FOLDER NAME`. It needs a fifth of the packages of the full CLI.

fn main() {
    let arguments: Vec<_> = std::env::args_os().collect();
    let mut generator = wasm_bindgen_cli_support::Bindgen::new();
    generator.input_path(&arguments[1]).out_name(&arguments[3].to_string_lossy()).typescript(false);
    generator.omit_default_module_path(false);
    if let Err(error) = generator.web(true).and_then(|generator| generator.generate(&arguments[2])) {
        eprintln!("{error:?}");
        std::process::exit(1);
    }
}
