//! Each top-level module may use only itself and those below it, so that they lie in no circle.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] = ["base", "engine", "syntax", "model", "sum", "games", "notation", "ask", "render"];

/// The source files under `path`, without the tests and their naive twins, which may use anything.
fn sources(path: &Path, found: &mut Vec<PathBuf>) {
    if path.file_stem().is_some_and(|stem| stem == "tests" || stem == "naive") {
        return;
    }
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            sources(&entry.unwrap().path(), found);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        found.push(path.into());
    }
}

#[test]
fn a_layer_uses_only_those_below_it() {
    let (mut checked, mut upward) = (0, Vec::new());
    for (height, layer) in LAYERS.iter().enumerate() {
        let mut files = Vec::new();
        sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer), &mut files);
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.lines().take_while(|line| *line != "mod tests {");
            for line in code.filter(|line| !line.trim_start().starts_with("//")) {
                // A name taken from the crate's root would hide its layer, so that counts as upward too.
                for path in line.split("crate::").skip(1) {
                    checked += 1;
                    let module = path.split([':', ';', ')']).next().unwrap();
                    if !LAYERS[..=height].contains(&module) {
                        upward.push(format!("{}: {}", file.display(), line.trim()));
                    }
                }
            }
        }
    }
    assert!(checked > 500, "only {checked} paths were found");
    assert!(upward.is_empty(), "{}", upward.join("\n"));
}
