//! Puts a formula into English. Plain arithmetic stays as it is written.

use super::print::Names;
use super::{Expr, Op};
use crate::base::words::{series, shortened};

/// Of the cases that are spelled out.
const MOST_CASES: usize = 4;

impl Names<'_> {
    /// One sentence, without its full stop.
    pub fn sentence(self, expr: &Expr) -> String {
        let heap = if self.variables.len() == 1 { "a heap" } else { "a position" };
        if self.is_condition {
            return match expr.number() {
                Some(0) => "the player to move always wins".into(),
                Some(_) => "the player to move always loses".into(),
                None => format!("{heap} loses exactly when {}", self.clause(expr)),
            };
        }
        let (mut cases, mut rest) = (Vec::new(), expr);
        while let Some([condition, then, otherwise]) = rest.as_op(Op::If) {
            cases.push(format!("{} if {}", self.noun(then), self.clause(condition)));
            rest = otherwise;
        }
        match cases.len() {
            0 => format!("the value is {}", self.noun(rest)),
            1..MOST_CASES => format!("the value is {}; otherwise it is {}", cases.join("; "), self.noun(rest)),
            count => format!("the value is given by one of {} cases, of which the first is {}", count + 1, cases[0]),
        }
    }

    fn plain(self, expr: &Expr) -> String {
        shortened(self.text(expr), 80)
    }

    /// An operand inside a phrase. Brackets keep a phrase from running into the words after it.
    fn inner(self, expr: &Expr) -> String {
        match self.phrase(expr) {
            Some(phrase) if expr.operands().len() > 1 => format!("({phrase})"),
            phrase => phrase.unwrap_or_else(|| self.plain(expr)),
        }
    }

    fn noun(self, expr: &Expr) -> String {
        self.phrase(expr).unwrap_or_else(|| self.plain(expr))
    }

    /// `None` where the formula says it as well as words would.
    fn phrase(self, expr: &Expr) -> Option<String> {
        let Expr::Apply(op, operands) = expr else { return None };
        let all = || series(operands.iter().map(|operand| self.inner(operand)), "and");
        let of = |what: &str| Some(format!("{what} {}", all()));
        match (op, &operands[..]) {
            (Op::Own, [heap]) => Some(format!("the value of heap {}", self.plain(heap))),
            (Op::Own, _) => Some(format!("the value of {}", self.plain(&Op::List.of(operands.clone())))),
            (Op::Min, [_, _]) => of("the smaller of"),
            (Op::Max, [_, _]) => of("the larger of"),
            (Op::Min, [_, _, ..]) => of("the least of"),
            (Op::Max, [_, _, ..]) => of("the largest of"),
            (Op::Xor, [_, _, ..]) => of("the xor of"),
            (Op::Gcd, [_, _, ..]) => of("the greatest common divisor of"),
            (Op::NimProduct, _) => of("the nim-product of"),
            (Op::Popcount, _) => of("the number of 1 bits in"),
            (Op::BitLength, _) => of("the number of binary digits of"),
            (Op::OddPart, _) => of("the largest odd divisor of"),
            (Op::Isqrt, _) => of("the whole part of the square root of"),
            (Op::PrimePi, _) => of("the number of primes up to"),
            (Op::ZeckendorfZeros, [_]) => of("the number of final zeros in the Zeckendorf digits of"),
            (Op::Valuation, [a, base]) => {
                Some(format!("the number of times that {} divides {}", self.plain(base), self.inner(a)))
            }
            (Op::Abs, [inner]) => match inner.as_op(Op::Subtract)? {
                [a, b] => Some(format!("the difference between {} and {}", self.inner(a), self.inner(b))),
                _ => None,
            },
            (Op::Len | Op::Sum | Op::Xor | Op::Min | Op::Max, [list]) => {
                let what = match op {
                    Op::Len => "the number",
                    Op::Sum => "the sum",
                    Op::Xor => "the xor",
                    Op::Min => "the least",
                    _ => "the largest",
                };
                Some(format!("{what} of {}", self.members(list)?))
            }
            (Op::Index, [list, index]) if list.as_op(Op::List).is_some() => {
                Some(format!("the entry of {} at place {}, counting from 0", self.plain(list), self.inner(index)))
            }
            (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder, [a, b]) => {
                self.phrase(a).or_else(|| self.phrase(b))?;
                let (left, right) = (self.noun(a), self.operand(b));
                let left = if self.phrase(a).is_some() { left + "," } else { self.operand(a) };
                Some(match op {
                    Op::Add => format!("{left} plus {right}"),
                    Op::Subtract => format!("{left} minus {right}"),
                    Op::Multiply => format!("{left} times {right}"),
                    Op::Divide => format!("{left} divided by {right} and rounded down"),
                    _ => format!("{left} modulo {right}"),
                })
            }
            _ => None,
        }
    }

    /// An operand of arithmetic in words.
    fn operand(self, expr: &Expr) -> String {
        match expr {
            Expr::Apply(op, _) if op.infix().is_some() => format!("({})", self.noun(expr)),
            _ => self.noun(expr),
        }
    }

    fn members(self, list: &Expr) -> Option<String> {
        let Expr::Apply(op, operands) = list else { return None };
        let number = self.inner(operands.first()?);
        Some(match (op, &operands[1..]) {
            (Op::Factors, _) => format!("the prime factors of {number}, with repeats"),
            (Op::Exponents, _) => format!("the exponents of the primes in {number}"),
            (Op::Divisors, _) => format!("the divisors of {number}"),
            (Op::Digits, []) => format!("the digits of {number}"),
            (Op::Digits, [base]) => format!("the digits of {number} in base {}", self.plain(base)),
            (Op::Zeckendorf, []) => format!("the Fibonacci numbers in the Zeckendorf sum for {number}"),
            _ => return None,
        })
    }

    fn clause(self, expr: &Expr) -> String {
        let Expr::Apply(op, operands) = expr else { return self.plain(expr) };
        let position = |arguments: &[Expr]| match arguments {
            [heap] => format!("heap {}", self.plain(heap)),
            _ => self.plain(&Op::List.of(arguments)),
        };
        match (op, &operands[..]) {
            (Op::Own, _) => format!("{} loses", position(operands)),
            (Op::Not, [Expr::Apply(Op::Own, arguments)]) => format!("{} wins", position(arguments)),
            (Op::Not, [Expr::Apply(Op::Isprime, number)]) => format!("{} is not prime", self.noun(&number[0])),
            (Op::Isprime, [number]) => format!("{} is prime", self.noun(number)),
            (Op::Or, [a, b]) => format!("{}, or {}", self.clause(a), self.clause(b)),
            (Op::And, [a, b]) => {
                let side = |side: &Expr| match side {
                    Expr::Apply(Op::Or | Op::If, _) => format!("({})", self.clause(side)),
                    _ => self.clause(side),
                };
                format!("{} and {}", side(a), side(b))
            }
            (Op::If, [condition, then, otherwise]) => {
                format!(
                    "{}, if {}; and otherwise when {}",
                    self.clause(then),
                    self.clause(condition),
                    self.clause(otherwise)
                )
            }
            (Op::In | Op::NotIn, [member, list]) if list.as_op(Op::List).is_some() => {
                let members = shortened(series(list.operands().iter().map(|each| self.plain(each)), "or"), 80);
                format!("{} is {}{members}", self.noun(member), if *op == Op::In { "" } else { "not " })
            }
            (_, [a, b]) if op.is_comparison() => self.comparison(*op, a, b),
            _ => self.plain(expr),
        }
    }

    fn comparison(self, op: Op, a: &Expr, b: &Expr) -> String {
        if let (Op::Equal | Op::Unequal, Some([number, modulus]), Some(left)) = (op, a.as_op(Op::Remainder), b.number())
        {
            let (number, is_equal) = (self.noun(number), op == Op::Equal);
            match (modulus.number(), left) {
                (Some(2), 0 | 1) => {
                    return format!("{number} is {}", if (left == 0) == is_equal { "even" } else { "odd" });
                }
                (_, 0) => {
                    return format!(
                        "{number} is {}a multiple of {}",
                        if is_equal { "" } else { "not " },
                        self.noun(modulus)
                    );
                }
                _ => {}
            }
        }
        let relation = match op {
            Op::Equal if b.number().is_some() => "is",
            Op::Equal => "equals",
            Op::Unequal => "is not",
            Op::Less => "is less than",
            Op::AtMost => "is at most",
            Op::Greater => "is more than",
            _ => "is at least",
        };
        format!("{} {relation} {}", self.noun(a), self.noun(b))
    }
}
