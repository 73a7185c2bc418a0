//! Cuts a template's text at each `$`.

use super::{Formula, Template, read_name};
use crate::base::error::{Error, Result};
use crate::base::words::{brief, series};
use crate::syntax::Scanner;

pub(super) enum Piece {
    Text(String),
    /// `$name`, by its slot.
    Name(usize),
    /// `$(expr)`
    Formula(Formula),
}

pub(super) fn read(template: &mut Template) -> Result<Vec<Piece>> {
    let (text, parser) = (template.text.clone(), template.parser.clone());
    let mut scanner = Scanner::with(&text, &parser)?;
    let mut pieces = Vec::new();
    loop {
        pieces.push(Piece::Text(scanner.take_while(|c| c != '$').into()));
        let dollar = scanner.at();
        if !scanner.eat('$') {
            return Ok(pieces);
        }
        let piece = if scanner.eat('$') {
            Piece::Text("$".into())
        } else if scanner.eat('(') {
            let formula = template.read_formula(&mut scanner)?;
            close(&mut scanner, ")")?;
            Piece::Formula(formula)
        } else if scanner.eat('{') {
            let piece = name(template, &mut scanner, dollar)?;
            close(&mut scanner, "}")?;
            piece
        } else {
            name(template, &mut scanner, dollar)?
        };
        pieces.push(piece);
    }
}

fn close(scanner: &mut Scanner, bracket: &str) -> Result<()> {
    if scanner.symbol(bracket) { Ok(()) } else { Err(scanner.expected(&format!("`{bracket}`"))) }
}

fn name(template: &mut Template, scanner: &mut Scanner, dollar: usize) -> Result<Piece> {
    let start = scanner.at();
    let name = read_name(scanner);
    if let Some(piece) = meaning(template, &name) {
        return Ok(piece);
    }
    // In `$mx$n` and `$nx3`, the x is that of a rectangle.
    if let Some(side) = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('x')
        && let Some(piece) = meaning(template, side)
    {
        scanner.go_to(start);
        side.chars().for_each(|_| scanner.bump());
        return Ok(piece);
    }
    let span = dollar..scanner.at();
    if name.is_empty() {
        return Err(Error::input(span, "expected a name or `(` after `$`").with_hint("as in `$n` or `$(2*n)`"));
    }
    let hint = match &template.names[..] {
        [] => format!("give it values, as in --for {}=1..16", brief(&name)),
        names => format!("the names are {}", series(names.iter().map(|name| format!("`{}`", brief(name))), "and")),
    };
    Err(Error::input(span, format!("`{}` has no values", brief(name))).with_hint(hint))
}

fn meaning(template: &mut Template, name: &str) -> Option<Piece> {
    if let Some(slot) = template.names.iter().position(|known| known == name) {
        template.is_used[slot] = true;
        return Some(Piece::Name(slot));
    }
    let (_, value) = template.parser.lets.iter().find(|(bound, _)| bound == name)?;
    Some(Piece::Text(value.to_string()))
}
