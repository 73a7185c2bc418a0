//! Writes a guessed law as a function in Python or C++, with the helpers that it calls.

use super::print::{ATOM, CHOICE, COMPARISON, NOT, Names, SIGN, SUM, bracketed};
use super::{Expr, Op};
use crate::base::words::joined;

/// Each helper is a paragraph, which starts with a comment that names it. One comes after those that it calls.
const PYTHON_HELPERS: &str = include_str!("helpers.py.txt");
const CPP_HELPERS: &str = include_str!("helpers.cpp.txt");
/// Words of the two languages that a rule might use as the name of a variable.
const RESERVED: &str = "G P Int List as auto bool break case char class const continue def del do double elif else except \
    float global goto import int is lambda len long new pass raise return short sorted static sum switch sys this try \
    void while with yield";

struct Writer<'a> {
    variables: &'a [String],
    own: &'a str,
    is_cpp: bool,
}

pub(in super::super) fn python(expr: &Expr, names: Names) -> String {
    let variables = safe_names(names, PYTHON_HELPERS);
    let writer = Writer { variables: &variables, own: names.own(), is_cpp: false };
    let function = format!("def {}({}):\n{}", writer.own, variables.join(", "), writer.body(expr));
    let mut pieces = helpers(PYTHON_HELPERS, &function);
    if function.matches(&format!("{}(", writer.own)).count() > 1 {
        pieces.insert(0, "import sys\n\nsys.setrecursionlimit(100_000)".into());
    }
    pieces.push(function);
    pieces.join("\n\n\n")
}

pub(in super::super) fn cpp(expr: &Expr, names: Names) -> String {
    let variables = safe_names(names, CPP_HELPERS);
    let writer = Writer { variables: &variables, own: names.own(), is_cpp: true };
    // A stream cannot print 128 bits, so the result has them only if it may need them.
    let mut may_be_wide = expr.has(Op::NimProduct) || expr.has(Op::Power);
    expr.walk(&mut |node| may_be_wide |= node.as_op(Op::Multiply).is_some_and(|sides| sides[0].has_variable()));
    let result = match (names.is_condition, may_be_wide) {
        (true, _) => "bool",
        (false, true) => "Int",
        (false, false) => "long long",
    };
    let parameters = joined(variables.iter().map(|name| format!("Int {name}")), ", ");
    let function = format!("{result} {}({parameters}) {{\n{}}}\n", writer.own, writer.body(expr));
    let mut pieces = helpers(CPP_HELPERS, &function);
    let mut head = Vec::new();
    let needs_lists = function.contains("List") || pieces.iter().any(|piece| piece.contains("List"));
    if needs_lists || function.contains("std::") {
        head.push("#include <algorithm>\n#include <numeric>\n#include <vector>\n");
    }
    // The products of numbers near 10^18 need more than 64 bits.
    let is_wide = [Op::Multiply, Op::Power, Op::NimProduct, Op::Terms, Op::Zeckendorf, Op::ZeckendorfShift];
    head.push(if is_wide.iter().any(|&op| expr.has(op)) { "using Int = __int128;" } else { "using Int = long long;" });
    if needs_lists {
        head.push("using List = std::vector<Int>;");
    }
    pieces.insert(0, head.join("\n"));
    pieces.push(function);
    pieces.join("\n\n")
}

fn safe_names(names: Names, helpers: &str) -> Vec<String> {
    let is_taken = |name: &str| RESERVED.split(' ').any(|word| word == name) || helpers.contains(&format!(" {name}("));
    names.variables.iter().map(|name| if is_taken(name) { format!("{name}_") } else { name.clone() }).collect()
}

/// The helpers that `function` needs, at first hand or through one another.
fn helpers(all: &str, function: &str) -> Vec<String> {
    let (mut callers, mut needed) = (function.to_string(), Vec::new());
    for paragraph in all.trim_end().rsplit("\n\n") {
        let Some((label, code)) = paragraph.split_once('\n') else { continue };
        let call = format!("{}(", label.rsplit(' ').next().unwrap_or_default());
        let is_whole_name = |at: usize| !callers[..at].ends_with(|c: char| c.is_alphanumeric() || "_.:".contains(c));
        if callers.match_indices(&call).any(|(at, _)| is_whole_name(at)) {
            callers += code;
            needed.insert(0, code.to_string());
        }
    }
    needed
}

/// Whether it is plain from its form that it is not negative, so that C++ divides it as Python does.
fn is_natural(expr: &Expr) -> bool {
    match expr {
        Expr::Number(number) => *number >= 0,
        Expr::Apply(Op::Subtract | Op::Minus, _) => false,
        Expr::Apply(Op::Abs | Op::Remainder | Op::Isqrt | Op::Popcount | Op::Len | Op::Valuation | Op::Own, _) => true,
        _ => expr.operands().iter().all(is_natural),
    }
}

impl Writer<'_> {
    /// A call whose result is just passed on becomes a turn of a loop, since there may be millions.
    fn body(&self, expr: &Expr) -> String {
        let mut lines = Vec::new();
        let loops = self.statements(expr, &mut lines);
        if loops {
            lines = lines.iter().map(|line| format!("    {line}")).collect();
            lines.insert(0, if self.is_cpp { "while (true) {" } else { "while True:" }.into());
            lines.extend(self.is_cpp.then(|| "}".into()));
        }
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }

    /// Adds lines that return the value, and says whether one of them goes round the loop.
    fn statements(&self, expr: &Expr, lines: &mut Vec<String>) -> bool {
        let end = if self.is_cpp { ";" } else { "" };
        let (condition, then, otherwise) = match expr {
            Expr::Apply(Op::If, parts) => (parts[0].clone(), Some(&parts[1]), &parts[2]),
            Expr::Apply(Op::Or, parts) if parts[1].has(Op::Own) => (parts[0].clone(), None, &parts[1]),
            Expr::Apply(Op::And, parts) if parts[1].has(Op::Own) => (parts[0].clone().negated(), None, &parts[1]),
            Expr::Apply(Op::Own, arguments) if arguments.len() == 1 => {
                lines.push(format!("{} = {}{end}", self.variables[0], self.text(&arguments[0])));
                return true;
            }
            _ => {
                lines.push(format!("return {}{end}", self.text(expr)));
                return false;
            }
        };
        let mut inner = Vec::new();
        let loops = then.is_some_and(|then| self.statements(then, &mut inner));
        if then.is_none() {
            let words = if self.is_cpp { ["false", "true"] } else { ["False", "True"] };
            inner.push(format!("return {}{end}", words[usize::from(expr.as_op(Op::Or).is_some())]));
        } else if loops && !inner[inner.len() - 1].starts_with("return") {
            inner.push(format!("continue{end}"));
        }
        let condition = self.text(&condition);
        lines.push(if self.is_cpp { format!("if ({condition}) {{") } else { format!("if {condition}:") });
        lines.extend(inner.iter().map(|line| format!("    {line}")));
        lines.extend(self.is_cpp.then(|| "}".into()));
        self.statements(otherwise, lines) | loops
    }

    fn text(&self, expr: &Expr) -> String {
        self.written(expr).0
    }

    fn within(&self, expr: &Expr, needed: u8) -> String {
        bracketed(self.written(expr), needed)
    }

    fn all(&self, operands: &[Expr]) -> String {
        joined(operands.iter().map(|operand| self.text(operand)), ", ")
    }

    /// The text, and how tightly it binds. Operands of bitwise operators and of comparisons get enough brackets for
    /// either language.
    fn written(&self, expr: &Expr) -> (String, u8) {
        let (op, operands) = match expr {
            Expr::Number(number) => return (number.to_string(), if *number < 0 { SIGN } else { ATOM }),
            Expr::Large(number) => return (number.to_string(), SIGN),
            Expr::Variable(axis) => return (self.variables[*axis].clone(), ATOM),
            Expr::Apply(op, operands) => (*op, &operands[..]),
        };
        let own_way = if self.is_cpp { self.in_cpp(op, operands) } else { self.in_python(op, operands) };
        own_way.unwrap_or_else(|| match (op, operands, op.infix()) {
            (_, [a, b], Some((sign, binds))) => {
                let sign = match (op, self.is_cpp) {
                    (Op::And, true) => "&&",
                    (Op::Or, true) => "||",
                    (Op::Divide, false) => "//",
                    (Op::Power, _) => "**",
                    _ => sign.trim(),
                };
                let [left, right] = if op == Op::Or { [NOT, NOT] } else { op.needs(binds) };
                let left = if op == Op::Or && a.as_op(Op::Or).is_some() { 1 } else { left };
                (format!("{} {sign} {}", self.within(a, left), self.within(b, right)), binds)
            }
            (Op::Xor, [_, _, ..], _) => (joined(operands.iter().map(|each| self.within(each, SIGN)), " ^ "), SUM - 1),
            (Op::Xor, ..) => (format!("xor_all({})", self.all(operands)), ATOM),
            (Op::Minus, [a], _) => (format!("-{}", self.within(a, ATOM)), SIGN),
            (Op::Index, [list, index], _) => (format!("{}[{}]", self.within(list, ATOM), self.text(index)), ATOM),
            (Op::Own, ..) => (format!("{}({})", self.own, self.all(operands)), ATOM),
            _ => (format!("{}({})", op.name(), self.all(operands)), ATOM),
        })
    }

    fn in_python(&self, op: Op, operands: &[Expr]) -> Option<(String, u8)> {
        Some(match (op, operands) {
            (Op::If, [condition, then, otherwise]) => {
                let [then, condition] = [then, condition].map(|part| self.within(part, 1));
                (format!("{then} if {condition} else {}", self.text(otherwise)), CHOICE)
            }
            (Op::Not, [a]) => (format!("not {}", self.within(a, NOT)), NOT),
            (Op::List, [only]) => (format!("({},)", self.text(only)), ATOM),
            (Op::List, _) => (format!("({})", self.all(operands)), ATOM),
            _ => return None,
        })
    }

    fn in_cpp(&self, op: Op, operands: &[Expr]) -> Option<(String, u8)> {
        let call = |name: &str| (format!("{name}({})", self.all(operands)), ATOM);
        Some(match (op, operands) {
            (Op::If, [condition, then, otherwise]) => {
                let [condition, then] = [condition, then].map(|part| self.within(part, 1));
                (format!("{condition} ? {then} : {}", self.text(otherwise)), CHOICE)
            }
            (Op::Not, [a]) => (format!("!{}", self.within(a, ATOM)), SIGN),
            (Op::List, _) => (format!("List{{{}}}", self.all(operands)), ATOM),
            (Op::Index, [list, index]) if list.operands().iter().all(|entry| entry.number().is_some()) => {
                // A table is made once, and not at each call.
                let table = format!("static const Int table[] = {{{}}};", self.all(list.as_op(Op::List)?));
                (format!("[](Int place) {{ {table} return table[place]; }}({})", self.text(index)), ATOM)
            }
            (Op::In, [member, list]) if list.as_op(Op::List).is_some() => {
                let equal = |entry: &Expr| match (member.as_op(Op::List), entry.as_op(Op::List)) {
                    (Some(left), Some(right)) => {
                        left.iter().zip(right).fold(Expr::Number(1), |all, (a, b)| all.and(a.clone().equals(b.clone())))
                    }
                    _ => member.clone().equals(entry.clone()),
                };
                self.written(&list.operands().iter().map(equal).fold(Expr::Number(0), Expr::or))
            }
            (Op::In, _) => call("contains"),
            (Op::NotIn, _) => (format!("!{}", self.within(&Op::In.of(operands), COMPARISON + 1)), SIGN),
            (Op::Divide, [a, _]) if !is_natural(a) => call("floor_div"),
            (Op::Remainder, [a, _]) if !is_natural(a) => call("floor_mod"),
            (Op::Power, _) => call("power"),
            (Op::Abs, _) => call("absolute"),
            (Op::Gcd, _) => call("common_divisor"),
            (Op::Min, [_]) => call("least"),
            (Op::Max, [_]) => call("largest"),
            (Op::Min | Op::Max, _) => (format!("std::{}<Int>({{{}}})", op.name(), self.all(operands)), ATOM),
            _ => return None,
        })
    }
}
