//! Reads clauses, and the items of a set: `for k in 1, 3..n, squares to n if k<n`.

use super::lists::{self, Use};
use super::{COMPARISON, NOT, Reader, close};
use crate::base::error::{Error, ErrorKind, Result};
use crate::engine::typed::{Family, MOST_VARIABLES};
use crate::syntax::ast::{Ast, Clause, Form, Infix, Name};
use crate::syntax::names::{self, definition, keyword, keywords, name, next_name};
use crate::syntax::{Scanner, plain};

const MOST_CLAUSES: usize = 64;

impl Reader<'_, '_> {
    /// Reads any number of clauses.
    pub fn clauses(&mut self) -> Result<Vec<Clause>> {
        let start = self.scanner.next_token();
        let mut clauses = Vec::new();
        loop {
            let at = self.scanner.next_token();
            if keyword(self.scanner, "for") {
                clauses.push(self.each_in()?);
            } else if keyword(self.scanner, "if") {
                // In `n-1 if n>4 or n-2 if n>9`, the second move would become part of the first one's condition.
                if let Some(Clause::If(Ast { form: Form::Infix(Infix::Or, _, last), .. })) = clauses.last()
                    && !last.is_condition()
                {
                    let error =
                        Error::input(last.span.start..self.scanner.since(at).end, "this looks like another move");
                    return Err(error.with_hint("write `|` between moves, and join conditions with `and`"));
                }
                clauses.push(Clause::If(self.expression()?));
            } else if keyword(self.scanner, "let") {
                let names = self.names()?;
                if !self.scanner.symbol("=") {
                    return Err(self.scanner.expected("`=`").with_hint("as in `let m=n/2`"));
                }
                let value = self.values(names.len())?;
                clauses.push(Clause::Let(names, value));
            } else {
                return Ok(clauses);
            }
            let loops = clauses.iter().filter(|clause| matches!(clause, Clause::For { .. })).count();
            if loops > MOST_VARIABLES || clauses.len() > MOST_CLAUSES {
                let (most, what) =
                    if loops > MOST_VARIABLES { (MOST_VARIABLES, "loops") } else { (MOST_CLAUSES, "clauses") };
                let error = Error::new(ErrorKind::Size, format!("there may be at most {most} {what} in a move"));
                return Err(error.at(self.scanner.since(start)));
            }
        }
    }

    /// Reads what `let` gives to some names. In `let a,b=x,y` the tuple needs no brackets.
    fn values(&mut self, names: usize) -> Result<Ast> {
        let start = self.scanner.next_token();
        let mut values = vec![self.expression()?];
        while values.len() < names && self.scanner.symbol(",") {
            values.push(self.expression()?);
        }
        if values.len() == 1 { Ok(values.remove(0)) } else { self.node(start, Form::Tuple(values)) }
    }

    /// Reads `k`, `u,v` or `(u,v)`.
    fn names(&mut self) -> Result<Vec<Name>> {
        let start = self.scanner.next_token();
        let opened = self.scanner.eat('(').then(|| self.scanner.since(start));
        let mut names = vec![definition(self.scanner)?];
        while names.len() < MOST_VARIABLES && self.scanner.symbol(",") {
            names.push(definition(self.scanner)?);
        }
        if let Some(opened) = opened {
            close(self.scanner, opened, ")")?;
        }
        Ok(names)
    }

    /// Reads what follows `for`.
    fn each_in(&mut self) -> Result<Clause> {
        let names = self.names()?;
        if !keyword(self.scanner, "in") && !self.scanner.symbol("∈") {
            return Err(self.scanner.expected("`in`").with_hint("as in `for k in 1..n`"));
        }
        let (items, has_comma) = self.loop_items()?;
        Ok(Clause::For { names, items, has_comma })
    }

    /// Reads the items that a loop goes over, and says whether they are a set together.
    pub fn loop_items(&mut self) -> Result<(Vec<Ast>, bool)> {
        let mut items = Vec::new();
        loop {
            let start = self.scanner.next_token();
            if starts_all_but(self.scanner)? {
                let error = Error::input(self.scanner.since(start), "after `for`, a set must end");
                return Err(error.with_hint("loop over a range, and leave numbers out with `if`"));
            }
            items.append(&mut self.items(Use::Members)?);
            if !self.separator() {
                let has_comma = items.len() > 1;
                return Ok((items, has_comma));
            } else if ends_items(self.scanner) {
                return Ok((items, true));
            }
        }
    }

    /// Reads the amounts of `take` up to the next comma.
    pub fn amounts(&mut self) -> Result<Vec<Ast>> {
        self.items(Use::Amounts)
    }

    /// Reads the items up to the next comma inside braces.
    pub(super) fn items_in_braces(&mut self) -> Result<Vec<Ast>> {
        self.check_length()?;
        let first = self.piece(Use::Members)?;
        let mut read = self.joined_to(first, Use::Members)?;
        // The element of a generator is a value, so `or` is Python's there.
        if !matches!(&*next_name(self.scanner), "for" | "if") {
            read = lists::split_all(read, Use::Members, self.scanner)?;
        }
        Ok(read)
    }

    /// Reads the items up to the next comma. There are several where `or` and `and` make a list.
    fn items(&mut self, used_as: Use) -> Result<Vec<Ast>> {
        let is_square = self.scanner.is_next("[");
        let mut first = self.piece(used_as)?;
        if let Form::Tuple(members) = &mut first.form
            && is_square
            && !members.is_empty()
        {
            first.form = Form::Set(std::mem::take(members));
        }
        let read = self.joined_to(first, used_as)?;
        lists::split_all(read, used_as, self.scanner)
    }

    /// Reads pieces with `or` and `and` between them. They become one item wherever Python could read them.
    fn joined_to(&mut self, first: Ast, used_as: Use) -> Result<Vec<Ast>> {
        let (mut pieces, mut signs) = (vec![first], Vec::new());
        loop {
            if keyword(self.scanner, "or") {
                signs.push(Infix::Or);
            } else if keyword(self.scanner, "and") || self.scanner.symbol("&&") {
                signs.push(Infix::And);
            } else {
                break;
            }
            if pieces.len() > super::DEEPEST {
                return Err(self.too_deep());
            }
            pieces.push(self.piece(used_as)?);
        }
        lists::as_python(pieces, &signs).into_iter().map(|item| self.within_depth(item)).collect()
    }

    /// Reads one item that has no `or` and no `and` outside brackets.
    fn piece(&mut self, used_as: Use) -> Result<Ast> {
        let start = self.scanner.next_token();
        if let Some(family) = self.family(NOT)? {
            return Ok(family);
        } else if keywords(self.scanner, &["at", "most"])
            || (used_as == Use::Amounts && keywords(self.scanner, &["up", "to"]))
        {
            let one = Ast { span: start..start, form: Form::Number(1u32.into()) };
            let most = self.binding(NOT)?;
            return self.node(start, Form::Range(one.into(), most.into()));
        }
        let first = self.binding(NOT)?;
        if self.scanner.is_next("...") || self.scanner.is_next("…") {
            return Err(self.scanner.expected("`..`").with_hint("a range has two dots, as in `1..n`"));
        } else if self.scanner.symbol("..") || keyword(self.scanner, "to") || keywords(self.scanner, &["up", "to"]) {
            let most = self.binding(NOT)?;
            return self.node(start, Form::Range(first.into(), most.into()));
        }
        // A dash makes a range only between plain digits.
        let is_dashed =
            self.scanner.slice(first.span.clone()).chars().map(plain).all(|c| c.is_ascii_digit() || c == '-');
        Ok(match first.form {
            Form::Infix(Infix::Subtract, least, most) if is_dashed && least.is_number() && most.is_number() => {
                Ast { span: first.span, form: Form::Range(least, most) }
            }
            _ => first,
        })
    }

    /// Reads `squares` or `powers(2) to n`, if a family comes next. Its bound binds at least so tightly.
    fn family(&mut self, least: u8) -> Result<Option<Ast>> {
        let Some(family) = names::family(&next_name(self.scanner)) else { return Ok(None) };
        let (word, span) = name(self.scanner);
        let mut base = None;
        if family == Family::Powers {
            let mut arguments = self.arguments().map_err(|error| error.with_hint("as in `powers(2)`"))?;
            if arguments.len() != 1 {
                let error = Error::input(self.scanner.since(span.start), format!("`{word}` takes one number"));
                return Err(error.with_hint("as in `powers(2)`"));
            }
            base = arguments.pop().map(Box::new);
        }
        let is_bounded = keyword(self.scanner, "to") || keywords(self.scanner, &["up", "to"]);
        let to = if is_bounded { Some(self.binding(least)?.into()) } else { None };
        self.node(span.start, Form::Family { family, base, to }).map(Some)
    }

    /// Reads the right side of `x in …`, where a family or a range needs no braces.
    pub(super) fn after_in(&mut self) -> Result<Ast> {
        if let Some(family) = self.family(COMPARISON + 1)? {
            return Ok(family);
        }
        let first = self.binding(COMPARISON + 1)?;
        self.range_as_set(first, COMPARISON + 1)
    }

    /// Reads the rest of a range if `..` comes next, and makes a set of it.
    pub(super) fn range_as_set(&mut self, first: Ast, least: u8) -> Result<Ast> {
        if !self.scanner.symbol("..") {
            return Ok(first);
        }
        let (start, most) = (first.span.start, self.binding(least)?);
        let range = self.node(start, Form::Range(first.into(), most.into()))?;
        let items = lists::split_all(vec![range], Use::Members, self.scanner)?;
        self.node(start, Form::Set(items))
    }
}

/// Passes `all but`, if it comes next.
pub(in crate::syntax) fn starts_all_but(scanner: &mut Scanner) -> Result<bool> {
    let before = scanner.at();
    if !keyword(scanner, "all") || scanner.is_next("(") {
        scanner.go_to(before);
        return Ok(false);
    }
    scanner.eat('-');
    if !keyword(scanner, "but") && !keyword(scanner, "except") {
        return Err(scanner
            .expected("`but`")
            .with_hint("as in `take all but 2,3,7`; the whole heap is `n`, and any amount is `1..n`"));
    }
    Ok(true)
}

/// Whether no item follows a comma, as in `for w in "ab", if …`.
fn ends_items(scanner: &mut Scanner) -> bool {
    let before = scanner.next_token();
    let ends = match &*name(scanner).0.to_ascii_lowercase() {
        "" => matches!(scanner.peek(), None | Some(')' | ']' | '}' | '|')),
        "for" | "if" | "from" => true,
        // These may be variables, but a variable is never followed by another name.
        "let" | "on" => {
            let next = next_name(scanner);
            !next.is_empty() && !names::is_reserved(&next)
        }
        _ => false,
    };
    scanner.go_to(before);
    ends
}
