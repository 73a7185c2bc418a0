//! Reads expressions into untyped trees. This file has the operators, and `operands` has what they join.

mod items;
mod lists;
mod operands;
mod print;

use std::ops::Range;

pub(super) use self::items::starts_all_but;
pub(super) use self::operands::quoted;
pub(super) use self::print::{Printer, sign};
use super::Scanner;
use super::ast::{Ast, Form, Infix, Prefix, Relation};
use super::names::{keyword, keywords};
use crate::base::error::{Error, ErrorKind, Result};
use crate::engine::typed::Comparison;

/// Of operators inside one another. Everything that walks an expression recurses, so this bounds the stack.
const DEEPEST: usize = 100;
const LONGEST_RULE: usize = 100_000;

// How tightly things bind, as in Python. `xor` stands where Python has `^`.
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 11;

impl Infix {
    /// A longer sign comes before its beginning.
    const SIGNS: [(&str, Self); 19] = [
        ("or", Self::Or),
        ("and", Self::And),
        ("&&", Self::And),
        ("|", Self::BitOr),
        ("xor", Self::Xor),
        ("&", Self::BitAnd),
        ("<<", Self::ShiftLeft),
        (">>", Self::ShiftRight),
        ("+", Self::Add),
        ("-", Self::Subtract),
        ("**", Self::Power),
        ("^", Self::Power),
        ("*", Self::Multiply),
        ("×", Self::Multiply),
        ("//", Self::Divide),
        ("/", Self::Divide),
        ("÷", Self::Divide),
        ("%", Self::Remainder),
        ("mod", Self::Remainder),
    ];

    fn binds(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::BitOr => 5,
            Self::Xor => 6,
            Self::BitAnd => 7,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Add | Self::Subtract => 9,
            Self::Multiply | Self::Divide | Self::Remainder => 10,
            Self::Power => 12,
        }
    }
}

/// Signs of other languages, and what to write for them.
const FOREIGN_SIGNS: [(&str, &str); 4] = [
    ("||", "write `or` in a condition, and one `|` between moves"),
    ("->", "a rule has one arrow, and `|` between its moves"),
    ("=>", "write `>=`"),
    ("=<", "write `<=`"),
];

/// Reads a whole formula, in which any name may be called. It stops where no operator follows.
pub(crate) fn ast(scanner: &mut Scanner) -> Result<Ast> {
    Reader::new(scanner).bracketed(Reader::conditional)
}

pub(super) struct Reader<'s, 'a> {
    pub scanner: &'s mut Scanner<'a>,
    /// Where the rule or the formula begins.
    start: usize,
    nesting: usize,
    /// Outside all brackets, `|` separates moves.
    is_in_brackets: bool,
}

impl<'s, 'a> Reader<'s, 'a> {
    pub fn new(scanner: &'s mut Scanner<'a>) -> Self {
        Self { start: scanner.next_token(), scanner, nesting: 0, is_in_brackets: false }
    }

    /// Reads an expression that is no conditional, unless in brackets of its own.
    pub fn expression(&mut self) -> Result<Ast> {
        self.binding(0)
    }

    /// Reads an expression that may be `a if c else b`.
    pub fn conditional(&mut self) -> Result<Ast> {
        let then = self.expression()?;
        self.conditional_after(then)
    }

    /// Reads `if c else b`, if `if` comes next.
    pub fn conditional_after(&mut self, then: Ast) -> Result<Ast> {
        if !keyword(self.scanner, "if") {
            return Ok(then);
        }
        let condition = self.expression()?;
        if !keyword(self.scanner, "else") {
            let hint =
                "write `(a if c else b)`; a move's own `if` comes after its brackets, and a generator's after `for`";
            return Err(self.scanner.expected("`else`").with_hint(hint));
        }
        let otherwise = self.deeper(Self::conditional)?;
        self.node(
            then.span.start,
            Form::If { then: then.into(), condition: condition.into(), otherwise: otherwise.into() },
        )
    }

    /// Runs `read` on text that stands in brackets.
    pub fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = std::mem::replace(&mut self.is_in_brackets, true);
        let found = read(self);
        self.is_in_brackets = before;
        found
    }

    pub fn check_length(&self) -> Result<()> {
        if self.scanner.at() - self.start <= LONGEST_RULE {
            return Ok(());
        }
        let message = format!("a rule may be at most {LONGEST_RULE} bytes long");
        Err(Error::new(ErrorKind::Size, message).at(self.start..self.scanner.at()))
    }

    /// Runs `read` one level further down. A set and a generator are levels of their own, as they take more stack.
    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_length()?;
        if self.nesting + 1 >= DEEPEST {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let found = read(self);
        self.nesting -= 1;
        found
    }

    fn too_deep(&self) -> Error {
        let message = format!("an expression may be at most {DEEPEST} operators and brackets deep");
        Error::new(ErrorKind::Size, message).at(self.scanner.at()..self.scanner.at())
    }

    /// The expression that has been read since `start`.
    fn node(&self, start: usize, form: Form) -> Result<Ast> {
        self.within_depth(Ast { span: self.scanner.since(start), form })
    }

    fn within_depth(&self, ast: Ast) -> Result<Ast> {
        if height(&ast) <= DEEPEST { Ok(ast) } else { Err(self.too_deep()) }
    }

    fn sign(&mut self, sign: &str) -> bool {
        if sign.starts_with(char::is_alphabetic) { keyword(self.scanner, sign) } else { self.scanner.symbol(sign) }
    }

    /// Reads as far as the operators bind at least so tightly.
    fn binding(&mut self, least: u8) -> Result<Ast> {
        self.deeper(|reader| reader.operators(least))
    }

    fn operators(&mut self, least: u8) -> Result<Ast> {
        let start = self.scanner.next_token();
        let mut left = self.prefixed(least)?;
        loop {
            let before = self.scanner.next_token();
            if let Some((sign, hint)) = FOREIGN_SIGNS.into_iter().find(|(sign, _)| self.scanner.symbol(sign)) {
                let error = Error::input(self.scanner.since(before), format!("`{sign}` is not an operator here"));
                return Err(error.with_hint(hint));
            }
            match Infix::SIGNS.into_iter().find(|(sign, _)| self.sign(sign)) {
                Some((_, op)) if op.binds() >= least && (op != Infix::BitOr || self.is_in_brackets) => {
                    let right = self.binding(if op == Infix::Power { SIGN } else { op.binds() + 1 })?;
                    left = self.node(start, Form::Infix(op, left.into(), right.into()))?;
                }
                None if least <= COMPARISON && self.relation().is_some() => {
                    self.scanner.go_to(before);
                    let mut links = Vec::new();
                    while let Some(relation) = self.relation() {
                        let next = match relation {
                            Relation::Is(_) => self.binding(COMPARISON + 1)?,
                            Relation::In | Relation::NotIn => self.after_in()?,
                        };
                        links.push((relation, next));
                    }
                    left = self.node(start, Form::Chain(left.into(), links))?;
                }
                _ => {
                    self.scanner.go_to(before);
                    return Ok(left);
                }
            }
        }
    }

    fn relation(&mut self) -> Option<Relation> {
        if keyword(self.scanner, "in") || self.scanner.symbol("∈") {
            return Some(Relation::In);
        } else if keywords(self.scanner, &["not", "in"]) || self.scanner.symbol("∉") {
            return Some(Relation::NotIn);
        }
        let (_, comparison) = Comparison::SIGNS.into_iter().find(|(sign, _)| self.scanner.symbol(sign))?;
        Some(Relation::Is(comparison))
    }

    fn prefixed(&mut self, least: u8) -> Result<Ast> {
        let start = self.scanner.next_token();
        let (prefix, binds) = if least <= NOT && self.sign("not") {
            (Prefix::Not, NOT)
        } else if self.sign("-") {
            (Prefix::Minus, SIGN)
        } else if self.sign("~") {
            (Prefix::Invert, SIGN)
        } else {
            return self.operand();
        };
        let operand = self.binding(binds)?;
        self.node(start, Form::Prefix(prefix, operand.into()))
    }
}

/// How deeply the operations of an expression lie inside one another, once it is compiled.
fn height(ast: &Ast) -> usize {
    let operands = ast.operands();
    let own = match &ast.form {
        Form::Number(_) | Form::Word(_) | Form::Name(_) => 0,
        // Each of these stands in brackets, which are counted as they are read.
        Form::Tuple(_) | Form::Set(_) | Form::Range(..) | Form::Family { .. } => 0,
        // `min(a,b,c)` is `min(min(a,b),c)`.
        Form::Call(_, arguments) if arguments.len() > 1 => {
            return operands.into_iter().map(height).reduce(|a, b| a.max(b) + 1).unwrap_or_default();
        }
        Form::Generator { clauses, .. } => clauses.len(),
        _ => 1,
    };
    own + operands.into_iter().map(height).max().unwrap_or_default()
}

/// Passes the bracket that closes the one at `opened`.
pub(super) fn close(scanner: &mut Scanner, opened: Range<usize>, bracket: &str) -> Result<()> {
    scanner.next_token();
    match scanner.peek() {
        _ if scanner.symbol(bracket) => Ok(()),
        None => Err(Error::input(opened, "this bracket is not closed").with_hint(format!("close it with `{bracket}`"))),
        Some(_) => Err(scanner.expected(&format!("`{bracket}`"))),
    }
}
