//! `grundy-bind MODULE FOLDER` does the job of the `wasm-bindgen` command. That must have the very version of the
//! library, and here the lock file sees to it.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = Vec::from_iter(std::env::args_os()).try_into().map_err(|_| "expected MODULE FOLDER")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
