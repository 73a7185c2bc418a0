//! The file of a plot: the library's SVG, or a PNG made from it.

use std::path::Path;

use grundy::{Rule, Solver};

use crate::failure::Failure;
use crate::output::Later;
use crate::{png, watch};

pub fn write(path: &Path, rule: &Rule, last: u64, solver: &mut Solver) -> Result<(), Failure> {
    let is_png = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "png" || ending == "svg" => ending == "png",
        _ => {
            let message = format!("after --plot: `{}` ends in neither .svg nor .png", path.display());
            return Err(Failure::input(message, "the ending chooses the format, as in --plot values.png"));
        }
    };
    let (file, svg) = (Later::open(path)?, watch::finish(solver.plot(rule, last))?);
    file.write(&if is_png { png::from_svg(&svg).map_err(|error| Failure::writing(error, path))? } else { svg.into() })
}
