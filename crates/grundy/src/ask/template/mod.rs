//! Templates: text with `$name` and `$(expr)` in it, which stands for a whole family of positions or rules.

mod instances;
mod lines;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::ops::Range;

pub use self::instances::{Instance, Instances};
use self::lines::Lines;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::brief;
use crate::engine::typed::{Compiled, Expr};
use crate::syntax::{Parser, Scanner, expr, plain, resolve};

const MOST_NAMES: usize = 16;

/// Text with `$name` and `$(expr)` in it, and the values that its names take.
///
/// The names go round like nested loops, the last one fastest. Each error points into the text given to the method
/// that returns it.
///
/// ```
/// use grundy::{Parser, Template};
///
/// let template = Template::new("nim $a $(a+b)", &Parser::new()).each("a,b=1..2")?.only("a<=b")?;
/// let mut texts = Vec::new();
/// for instance in template.instances()? {
///     texts.push(instance?.text()?.to_string());
/// }
/// assert_eq!(texts, ["nim 1 2", "nim 1 3", "nim 2 4"]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Template {
    text: String,
    parser: Parser,
    /// A name's place here is its slot in expressions.
    names: Vec<String>,
    /// For each name, whether anything refers to it.
    is_used: Vec<bool>,
    loops: Vec<Loop>,
    conditions: Vec<Formula>,
}

/// Gives values to the names in `slots`.
struct Loop {
    slots: Range<usize>,
    source: Source,
}

enum Source {
    /// Ranges, each by its two ends.
    Numbers(Vec<[Formula; 2]>),
    Lines(Lines),
}

/// An expression in the template's names.
struct Formula {
    compiled: Compiled,
    /// The names that it needs.
    slots: Vec<usize>,
    text: String,
}

impl Template {
    /// A template with no names yet. Its expressions may use those that `parser` has bound.
    pub fn new(text: &str, parser: &Parser) -> Self {
        let (names, is_used, loops, conditions) = Default::default();
        Self { text: text.into(), parser: parser.clone(), names, is_used, loops, conditions }
    }

    /// Adds names that each take every number of a set, rising: `n=1..16`, `a,b=1,2,5..9`, or with an earlier name
    /// `b=a..9`.
    pub fn each(mut self, definition: &str) -> Result<Self> {
        let (parser, earlier) = (self.parser.clone(), self.names.len());
        let mut scanner = Scanner::with(definition, &parser)?;
        self.read_names(&mut scanner)?;
        if !scanner.symbol("=") && !scanner.keyword("in") {
            return Err(scanner.expected("`=`").with_hint("as in n=1..16"));
        }
        let start = scanner.at();
        for slot in earlier..self.names.len() {
            scanner.go_to(start);
            let source = Source::Numbers(self.read_ranges(&mut scanner, earlier)?);
            self.loops.push(Loop { slots: slot..slot + 1, source });
        }
        Ok(self)
    }

    /// Adds a name that takes each of `lines` in turn. With several names, such as `a,b`, a line has a cell for each.
    ///
    /// The lines of the first name are read only as they are needed. Those of a later name are read now, and kept.
    pub fn each_line(
        mut self,
        names: &str,
        lines: impl Iterator<Item = std::io::Result<String>> + Send + 'static,
    ) -> Result<Self> {
        let (parser, earlier) = (self.parser.clone(), self.names.len());
        let mut scanner = Scanner::with(names, &parser)?;
        self.read_names(&mut scanner)?;
        scanner.end("`,` or `=`")?;
        let lines = if earlier == 0 { Lines::Streamed(Box::new(lines)) } else { Lines::keep(lines)? };
        self.loops.push(Loop { slots: earlier..self.names.len(), source: Source::Lines(lines) });
        Ok(self)
    }

    /// Keeps only the values for which `condition` holds, such as `a<=b`.
    pub fn only(mut self, condition: &str) -> Result<Self> {
        let parser = self.parser.clone();
        let mut scanner = Scanner::with(condition, &parser)?;
        let formula = self.read_formula(&mut scanner, self.names.len())?;
        scanner.end("an operator or the end")?;
        self.conditions.push(formula);
        Ok(self)
    }

    /// Reads the template's own text, and starts to fill it in.
    pub fn instances(mut self) -> Result<Instances> {
        let pieces = text::read(&mut self)?;
        if let Some(slot) = self.is_used.iter().position(|is_used| !is_used) {
            let name = brief(&self.names[slot]);
            let hint = format!("write `${name}` where it belongs, and use single quotes, or a shell takes the `$`");
            return Err(Error::illegal(format!("the template does not use `{name}`")).with_hint(hint));
        }
        Ok(Instances::new(self, pieces))
    }

    fn read_names(&mut self, scanner: &mut Scanner) -> Result<()> {
        loop {
            let start = scanner.next_token();
            let name = read_name(scanner);
            if name.is_empty() {
                return Err(scanner.expected("a name").with_hint("as in n=1..16"));
            } else if self.names.contains(&name) || self.parser.lets.iter().any(|(bound, _)| *bound == name) {
                return Err(Error::input(scanner.since(start), format!("`{}` already has values", brief(name))));
            } else if self.names.len() == MOST_NAMES {
                let error = Error::new(ErrorKind::Size, format!("a template may have at most {MOST_NAMES} names"));
                return Err(error.at(scanner.since(start)));
            }
            self.names.push(name);
            self.is_used.push(false);
            if !scanner.symbol(",") {
                return Ok(());
            }
        }
    }

    /// Reads a set to the end of the text. It may use the first `known` names.
    fn read_ranges(&mut self, scanner: &mut Scanner, known: usize) -> Result<Vec<[Formula; 2]>> {
        let close = [("{", "}"), ("[", "]")].into_iter().find(|(open, _)| scanner.symbol(open));
        let mut ranges = Vec::new();
        while ranges.is_empty() || scanner.symbol(",") {
            let start = scanner.next_token();
            let least = self.read_formula(scanner, known)?;
            let typed = scanner.slice(scanner.since(start));
            if let Some((from, to)) = typed.split_once('-')
                && [from, to].iter().all(|end| end.parse::<u64>().is_ok())
            {
                let error = Error::input(scanner.since(start), "this could be a range or a subtraction");
                return Err(error.with_hint(format!("write a range as {from}..{to}")));
            } else if !scanner.symbol("..") {
                // One number is a range from itself to itself.
                scanner.go_to(start);
            }
            ranges.push([least, self.read_formula(scanner, known)?]);
        }
        if let Some((_, close)) = close
            && !scanner.symbol(close)
        {
            return Err(scanner.expected(&format!("`{close}`")));
        }
        scanner.end("`,`, `..` or the end").map(|()| ranges)
    }

    /// Reads an expression in the first `known` names.
    fn read_formula(&mut self, scanner: &mut Scanner, known: usize) -> Result<Formula> {
        let start = scanner.next_token();
        let resolved: Expr = resolve(&expr(scanner)?, &self.names[..known], scanner)?;
        let slots = Vec::from_iter((0..known).filter(|&slot| resolved.uses(slot)));
        for &slot in &slots {
            self.is_used[slot] = true;
        }
        Ok(Formula { compiled: resolved.compile(), slots, text: brief(scanner.slice(scanner.since(start))) })
    }
}

/// Reads a name, in plain letters. It is empty if there is none.
fn read_name(scanner: &mut Scanner) -> String {
    let starts = scanner.peek().is_some_and(|c| c.is_ascii_alphabetic() || c == '_');
    scanner.take_while(|c| starts && (c.is_ascii_alphanumeric() || c == '_')).chars().map(plain).collect()
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Template").field("text", &self.text).field("names", &self.names).finish_non_exhaustive()
    }
}
