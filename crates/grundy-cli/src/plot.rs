//! The file of a plot: the library's SVG, or a PNG made from it.

use std::io;
use std::path::Path;

use grundy::{Rule, Solver};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use crate::failure::Failure;
use crate::output::Later;
use crate::watch;

/// Pixels for each unit of the SVG, so that the picture is sharp on a dense screen and in print.
const SCALE: f32 = 2.0;

pub fn write(path: &Path, rule: &Rule, last: u64, solver: &mut Solver) -> Result<(), Failure> {
    let is_png = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "png" || ending == "svg" => ending == "png",
        _ => {
            let message = format!("after --plot: `{}` ends in neither .svg nor .png", path.display());
            return Err(Failure::input(message, "the ending chooses the format, as in --plot values.png"));
        }
    };
    let (file, svg) = (Later::open(path)?, watch::finish(solver.plot(rule, last))?);
    file.write(&if is_png { png(&svg).map_err(|error| Failure::writing(error, path))? } else { svg.into() })
}

fn png(svg: &str) -> io::Result<Vec<u8>> {
    // The font is built in, since a server may have none.
    let mut fonts = fontdb::Database::new();
    fonts.load_font_data(dejavu::sans::regular().into());
    let fonts = usvg::FontdbResolver::new(|| fonts);
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(io::Error::other)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (SCALE * side) as u32);
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| io::Error::other("the picture is empty"))?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
    pixels.encode_png().map_err(io::Error::other)
}
