//! Reads expressions, and gives their names a meaning.

use std::ops::Range;

use super::number::literal;
use super::{Scanner, plain};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{brief, series};
use crate::engine::typed::{Binary, Comparison, Expr, Family, Unary};

/// Of operators inside one another. Everything that walks an expression recurses, so this bounds the stack.
const DEEPEST: usize = 100;
const KEYWORDS: [&str; 13] =
    ["all", "and", "but", "divisors", "for", "from", "if", "in", "mod", "not", "or", "take", "to"];

/// Reads a name, in plain letters. It is empty if there is none.
pub(crate) fn name(scanner: &mut Scanner) -> (String, Range<usize>) {
    let start = scanner.next_token();
    let starts = scanner.peek().is_some_and(|c| c.is_ascii_alphabetic() || c == '_');
    let name = scanner.take_while(|c| starts && (c.is_ascii_alphanumeric() || c == '_'));
    (name.chars().map(plain).collect(), start..scanner.at())
}

/// Passes the next name if it is `keyword`, in any case.
pub(crate) fn keyword(scanner: &mut Scanner, keyword: &str) -> bool {
    let before = scanner.at();
    let found = name(scanner).0.eq_ignore_ascii_case(keyword);
    scanner.go_to(if found { scanner.at() } else { before });
    found
}

fn built_in() -> impl Iterator<Item = &'static str> {
    let functions = Unary::FUNCTIONS.map(|(name, _)| name).into_iter().chain(Binary::FUNCTIONS.map(|(name, _)| name));
    functions.chain(Family::NAMES.map(|(name, _)| name)).chain(KEYWORDS)
}

/// Reads the name of a new variable.
pub(crate) fn new_name(scanner: &mut Scanner, taken: &[String]) -> Result<String> {
    match name(scanner) {
        (name, _) if name.is_empty() => Err(scanner.expected("the name of a variable")),
        (name, span) if built_in().any(|known| known.eq_ignore_ascii_case(&name)) => {
            Err(Error::input(span, format!("`{name}` has a meaning of its own, so it cannot name a variable")))
        }
        (name, span) if taken.contains(&name) => {
            Err(Error::input(span, format!("`{}` is already a variable here", brief(name))))
        }
        (name, _) => Ok(name),
    }
}

/// Gives each variable its place in `scope`, and each bound name its value.
pub(crate) fn resolve(expr: &Expr, scope: &[String], scanner: &mut Scanner) -> Result<Expr> {
    let resolved = expr.replacing(&mut |variable| {
        let Expr::Variable { name, span, .. } = variable else { return Ok(variable.clone()) };
        let bound = scanner.parser.lets.iter().find(|(known, _)| known == name);
        match (scope.iter().position(|known| known == name), bound) {
            (Some(slot), None) => Ok(Expr::Variable { name: name.clone(), span: span.clone(), slot }),
            (None, Some(&(_, value))) => Ok(Expr::Number(value)),
            (Some(_), Some(_)) => Err(Error::input(
                span.clone(),
                format!("`{}` is a variable here, and is also given a value", brief(name)),
            )
            .with_hint("choose another name for the value")),
            (None, None) => Err(unknown(name, span.clone(), scope, scanner)),
        }
    })?;
    note_powers(&resolved, scanner);
    Ok(resolved)
}

fn unknown(name: &str, span: Range<usize>, scope: &[String], scanner: &Scanner) -> Error {
    let names = || scope.iter().chain(scanner.parser.lets.iter().map(|(name, _)| name)).map(String::as_str);
    let lower = brief(name).to_lowercase();
    let is_like = |known: &&str| {
        known.eq_ignore_ascii_case(name) || (name.len() > 2 && strsim::jaro_winkler(&lower, known) > 0.88)
    };
    let hint = match (names().find(is_like).or_else(|| built_in().find(is_like)), names().count()) {
        (Some(like), _) => format!("did you mean `{like}`?"),
        (None, 0) => "there is no variable here".into(),
        (None, _) => {
            let names = series(names().take(8).map(|name| format!("`{}`", brief(name))), "and");
            format!("here there is only {names}; `for` brings in another name, and so does --let")
        }
    };
    Error::input(span, format!("there is no name `{}`", brief(name))).with_hint(hint)
}

fn note_powers(expr: &Expr, scanner: &mut Scanner) {
    if let Expr::Binary(Binary::Power, a, b) = expr
        && let [Expr::Variable { name: a, .. }, Expr::Variable { name: b, .. }] = [&**a, &**b]
    {
        let (a, b) = (brief(a), brief(b));
        scanner.note(format!("`{a}^{b}` is read as a power; for exclusive or, write `xor({a},{b})`"));
    }
    expr.operands().into_iter().for_each(|operand| note_powers(operand, scanner));
}

/// Reads an expression whose names have no meaning yet.
pub(crate) fn expr(scanner: &mut Scanner) -> Result<Expr> {
    Reader { scanner, nesting: 0 }.binding(0).map(|(expr, _)| expr)
}

struct Reader<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    nesting: usize,
}

/// An expression and its height.
type Tree = (Expr, usize);

/// How tightly things bind, as in Python. `xor` stands where Python has `^`.
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 8;
const INFIX: [(&str, Binary, u8); 15] = [
    ("or", Binary::Or, 1),
    ("and", Binary::And, 2),
    ("&&", Binary::And, 2),
    ("xor", Binary::Xor, 5),
    ("+", Binary::Add, 6),
    ("-", Binary::Subtract, 6),
    ("**", Binary::Power, 9),
    ("^", Binary::Power, 9),
    ("*", Binary::Multiply, 7),
    ("×", Binary::Multiply, 7),
    ("//", Binary::Divide, 7),
    ("/", Binary::Divide, 7),
    ("÷", Binary::Divide, 7),
    ("%", Binary::Remainder, 7),
    ("mod", Binary::Remainder, 7),
];
const STRANGERS: [(&str, &str); 6] = [
    ("||", "write `or` in a condition, and one `|` between moves"),
    ("<<", "multiply by a power of 2"),
    (">>", "divide by a power of 2"),
    ("->", "a rule has one arrow, and `|` between its moves"),
    ("=>", "write `>=`"),
    ("=<", "write `<=`"),
];

impl Reader<'_, '_> {
    fn sign(&mut self, sign: &str) -> bool {
        if sign.starts_with(char::is_alphabetic) { keyword(self.scanner, sign) } else { self.scanner.symbol(sign) }
    }

    fn checked(&self, expr: Expr, height: usize) -> Result<Tree> {
        if height.max(self.nesting) < DEEPEST {
            return Ok((expr, height + 1));
        }
        let message = format!("an expression may be at most {DEEPEST} operators and brackets deep");
        Err(Error::new(ErrorKind::Size, message).at(self.scanner.at()..self.scanner.at()))
    }

    /// Reads as far as the operators bind at least so tightly.
    fn binding(&mut self, least: u8) -> Result<Tree> {
        self.nesting += 1;
        self.checked(Expr::Number(0), 0)?;
        let mut left = self.operand(least)?;
        loop {
            let before = self.scanner.next_token();
            if let Some((sign, hint)) = STRANGERS.into_iter().find(|(sign, _)| self.scanner.symbol(sign)) {
                return Err(Error::input(self.scanner.since(before), format!("`{sign}` is not an operator here"))
                    .with_hint(hint));
            }
            match INFIX.into_iter().find(|(sign, ..)| self.sign(sign)) {
                Some((_, op, binds)) if binds >= least => {
                    let right = self.binding(if op == Binary::Power { SIGN } else { binds + 1 })?;
                    left = self.checked(Expr::Binary(op, left.0.into(), right.0.into()), left.1.max(right.1))?;
                }
                None if least <= COMPARISON && self.comparison().is_some() => {
                    self.scanner.go_to(before);
                    left = self.chain(left)?;
                }
                _ => {
                    self.scanner.go_to(before);
                    self.nesting -= 1;
                    return Ok(left);
                }
            }
        }
    }

    fn comparison(&mut self) -> Option<Comparison> {
        Comparison::SIGNS.into_iter().find(|(sign, _)| self.scanner.symbol(sign)).map(|(_, comparison)| comparison)
    }

    fn chain(&mut self, (first, mut height): Tree) -> Result<Tree> {
        let mut links = Vec::new();
        while let Some(comparison) = self.comparison() {
            let next = self.binding(COMPARISON + 1)?;
            height = height.max(next.1);
            links.push((comparison, next.0));
        }
        self.checked(Expr::Chain(first.into(), links), height)
    }

    fn operand(&mut self, least: u8) -> Result<Tree> {
        let start = self.scanner.next_token();
        if least <= NOT && self.sign("not") {
            return self.binding(NOT).and_then(|(a, height)| self.checked(Expr::Unary(Unary::Not, a.into()), height));
        } else if self.sign("-") {
            return self
                .binding(SIGN)
                .and_then(|(a, height)| self.checked(Expr::Unary(Unary::Minus, a.into()), height));
        }
        let operand = match self.scanner.peek() {
            Some('(') => match &mut self.arguments()?[..] {
                [only] => only.clone(),
                _ => return Err(Error::input(self.scanner.since(start), "expected a number, but found a tuple")),
            },
            Some('0'..='9') => {
                let number = literal(self.scanner, "a number")
                    .map_err(|error| error.with_hint("numbers are whole, and `/` rounds down"))?;
                let long = || {
                    Error::new(ErrorKind::Size, "a number in a rule must fit in 64 bits").at(self.scanner.since(start))
                };
                (Expr::Number(number.try_into().map_err(|_| long())?), 0)
            }
            _ => self.named()?,
        };
        // `2n` and `2(n-1)` mean nothing else, but `k(k+1)` might be a call.
        let touching = self.scanner.peek().is_some_and(|c| c.is_alphanumeric() || c == '(');
        let at = self.scanner.at();
        if touching && !["for", "if", "from", "and", "or"].iter().any(|word| keyword(self.scanner, word)) {
            return Err(self
                .scanner
                .expected("an operator")
                .with_hint("write a product with `*`, as in `2*n`, and a power with `^`"));
        }
        self.scanner.go_to(at);
        Ok(operand)
    }

    fn named(&mut self) -> Result<Tree> {
        let (name, span) = name(self.scanner);
        let lower = name.to_ascii_lowercase();
        let unary = Unary::FUNCTIONS.into_iter().find(|(known, _)| *known == lower);
        let binary = Binary::FUNCTIONS.into_iter().find(|(known, _)| *known == lower);
        if unary.is_some() || binary.is_some() {
            let mut arguments = self.arguments()?.into_iter();
            return match (arguments.next(), arguments.len(), unary, binary) {
                (Some((a, height)), 0, Some((_, op)), _) => self.checked(Expr::Unary(op, a.into()), height),
                (Some(first), 1.., _, Some((_, op))) => arguments
                    .try_fold(first, |a, b| self.checked(Expr::Binary(op, a.0.into(), b.0.into()), a.1.max(b.1))),
                _ => {
                    let count = if unary.is_some() { "one number" } else { "two numbers or more" };
                    Err(Error::input(self.scanner.since(span.start), format!("`{lower}` takes {count}")))
                }
            };
        } else if name.is_empty() || built_in().any(|known| known == lower) {
            self.scanner.go_to(span.start);
            let error = self.scanner.expected("a number or a name");
            let is_set = lower == "divisors" || Family::NAMES.iter().any(|(known, _)| *known == lower);
            return Err(if is_set {
                error.with_hint("a set comes after `take` or `for … in`; a condition can use `isprime`, `isqrt` or `%`")
            } else {
                error
            });
        } else if self.scanner.peek() == Some('(') {
            let hint = match built_in()
                .find(|known| name.len() > 2 && strsim::jaro_winkler(&brief(&lower), known) > 0.85)
            {
                Some(like) => format!("did you mean `{like}`?"),
                None => {
                    "the functions are min, max, abs, gcd, isqrt, isprime, popcount and xor; a product needs `*`".into()
                }
            };
            return Err(Error::input(span, format!("there is no function `{}`", brief(name))).with_hint(hint));
        }
        Ok((Expr::Variable { name, span, slot: 0 }, 0))
    }

    fn arguments(&mut self) -> Result<Vec<Tree>> {
        bracketed(self, |reader| reader.scanner, |reader| reader.binding(0))
    }
}

/// Reads `(a, b, …)`, with at least one item.
pub(crate) fn bracketed<'a, R, T>(
    reader: &mut R,
    scanner: impl Fn(&mut R) -> &mut Scanner<'a>,
    mut item: impl FnMut(&mut R) -> Result<T>,
) -> Result<Vec<T>> {
    let start = scanner(reader).next_token();
    if !scanner(reader).eat('(') {
        return Err(scanner(reader).expected("`(`"));
    }
    let opened = scanner(reader).since(start);
    let mut items = vec![item(reader)?];
    while scanner(reader).symbol(",") {
        items.push(item(reader)?);
    }
    close(scanner(reader), opened, ")").map(|()| items)
}

pub(crate) fn close(scanner: &mut Scanner, opened: Range<usize>, bracket: &str) -> Result<()> {
    scanner.next_token();
    match scanner.peek() {
        _ if scanner.symbol(bracket) => Ok(()),
        None => Err(Error::input(opened, "this bracket is not closed").with_hint(format!("close it with `{bracket}`"))),
        Some(_) => Err(scanner.expected(&format!("`{bracket}`"))),
    }
}
