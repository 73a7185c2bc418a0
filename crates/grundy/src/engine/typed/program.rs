//! A typed rule: its syntax tree, which prints as text that reads back, and its compiled form.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::machine::Routine;
use super::tree::Tree;
use super::{Binary, Expr};
use crate::base::words::joined;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Squares,
    Cubes,
    Primes,
    Fibonacci,
    Triangular,
    Powers,
}

impl Family {
    pub const NAMES: [(&str, Self); 6] = [
        ("squares", Self::Squares),
        ("cubes", Self::Cubes),
        ("primes", Self::Primes),
        ("fibonacci", Self::Fibonacci),
        ("triangular", Self::Triangular),
        ("powers", Self::Powers),
    ];
}

/// `E` is an expression, as typed or compiled.
#[derive(Clone, Debug)]
pub(crate) enum Item<E = Expr> {
    One(E),
    Range(E, E),
    Divisors(E),
    Family { family: Family, base: Option<E>, to: Option<E> },
}

impl<E> Item<E> {
    pub fn map<F, Failure>(&self, f: &mut impl FnMut(&E) -> Result<F, Failure>) -> Result<Item<F>, Failure> {
        Ok(match self {
            Self::One(only) => Item::One(f(only)?),
            Self::Range(least, most) => Item::Range(f(least)?, f(most)?),
            Self::Divisors(of) => Item::Divisors(f(of)?),
            Self::Family { family, base, to } => Item::Family {
                family: *family,
                base: base.as_ref().map(&mut *f).transpose()?,
                to: to.as_ref().map(f).transpose()?,
            },
        })
    }

    pub fn exprs(&self) -> impl Iterator<Item = &E> {
        let pair = match self {
            Self::One(only) | Self::Divisors(only) => [Some(only), None],
            Self::Range(least, most) => [Some(least), Some(most)],
            Self::Family { base, to, .. } => [base.as_ref(), to.as_ref()],
        };
        pair.into_iter().flatten()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Set<E = Expr> {
    pub items: Vec<Item<E>>,
    /// If there are any, every positive number that is in none of them belongs too. Only after `take`.
    pub all_but: Vec<Item<E>>,
}

impl<E> Set<E> {
    pub fn map<F, Failure>(&self, mut f: impl FnMut(&E) -> Result<F, Failure>) -> Result<Set<F>, Failure> {
        let mut each = |items: &[Item<E>]| items.iter().map(|item| item.map(&mut f)).collect::<Result<_, _>>();
        Ok(Set { items: each(&self.items)?, all_but: each(&self.all_but)? })
    }

    pub fn exprs(&self) -> impl Iterator<Item = &E> {
        self.items.iter().chain(&self.all_but).flat_map(Item::exprs)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub name: String,
    pub set: Set,
}

/// One kind of move. Its variables' slots are the position's coordinates, then its loops', then that of `each`.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    /// The coordinates of each part that it leaves.
    pub parts: Vec<Vec<Expr>>,
    /// If there is one, the only part is left once for each member.
    pub each: Option<Loop>,
    pub loops: Vec<Loop>,
    pub guard: Option<Expr>,
}

pub(crate) struct Program {
    /// The names of a position's coordinates.
    pub variables: Vec<String>,
    pub clauses: Vec<Clause>,
    /// Whether it was typed with `take`. Its one clause is then `n-k for k in …`, with k kept within 1..n.
    pub is_take: bool,
    /// For a rule that needs more than arithmetic on numbers. It then has no `clauses`.
    pub tree: Option<Arc<Tree>>,
    pub(super) routines: Vec<Routine>,
    text: String,
    words: String,
}

impl Program {
    pub fn arrow(variables: Vec<String>, clauses: Vec<Clause>) -> Self {
        let text = format!("{} -> {}", tuple(&variables), joined(&clauses, " | "));
        let routines = clauses.iter().map(|clause| Routine::new(clause, variables.len())).collect();
        Self { variables, clauses, is_take: false, tree: None, routines, text, words: String::new() }
    }

    pub fn of_tree(tree: Tree) -> Self {
        Self {
            variables: tree.variables.iter().map(|variable| variable.name.clone()).collect(),
            clauses: Vec::new(),
            is_take: tree.is_take,
            routines: Vec::new(),
            text: tree.text.clone(),
            words: tree.words.clone(),
            tree: Some(Arc::new(tree)),
        }
    }

    pub fn take(set: Set, guard: Option<Expr>) -> Self {
        let text = format!("take {set}{}", guard.as_ref().map(|guard| format!(" if {guard}")).unwrap_or_default());
        let [n, k] = [("n", 0), ("k", 1)].map(|(name, slot)| Box::new(Expr::Variable { name: name.into(), slot }));
        let parts = vec![vec![Expr::Binary(Binary::Subtract, n, k)]];
        let clause = Clause { parts, each: None, loops: vec![Loop { name: "k".into(), set }], guard };
        Self { is_take: true, text, ..Self::arrow(vec!["n".into()], vec![clause]) }
    }

    pub fn arity(&self) -> usize {
        self.variables.len()
    }

    /// Whether each move takes an amount from one heap, and the same amounts from every heap that has them.
    pub fn is_subtraction(&self) -> bool {
        self.arity() == 1
            && self.tree.is_none()
            && self.clauses.iter().all(|clause| {
                let ([part], None) = (&clause.parts[..], &clause.each) else { return false };
                let is_fixed = |item: &Item| match item {
                    // Every amount is at most n in any case.
                    Item::Range(least, most) if most.is_variable(0) => !least.uses(0),
                    Item::Family { base, to: Some(to), .. } if to.is_variable(0) => {
                        base.iter().all(|base| !base.uses(0))
                    }
                    _ => item.exprs().all(|expr| !expr.uses(0)),
                };
                let takes = match (&part[0], &clause.loops[..]) {
                    (Expr::Binary(Binary::Subtract, n, amount), []) => n.is_variable(0) && amount.number().is_some(),
                    (Expr::Binary(Binary::Subtract, n, amount), [Loop { set, .. }]) => {
                        n.is_variable(0) && amount.is_variable(1) && set.items.iter().chain(&set.all_but).all(is_fixed)
                    }
                    _ => false,
                };
                takes && clause.guard.iter().all(|guard| !guard.uses(0))
            })
    }

    /// The rule in words, so that a mistyped one shows.
    pub fn describe(&self) -> String {
        self.words.clone()
    }

    pub fn with_words(self, words: String) -> Self {
        Self { words, ..self }
    }
}

/// `7`, or `(10,6)`.
fn tuple(coordinates: &[impl fmt::Display]) -> String {
    if let [only] = coordinates { only.to_string() } else { format!("({})", joined(coordinates, ",")) }
}

/// Positions as a start is written, from their coordinates end to end.
pub(crate) fn written(coordinates: &[i64], arity: usize) -> impl Iterator<Item = String> {
    coordinates.chunks(arity).map(tuple)
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(only) => write!(f, "{only}"),
            Self::Range(least, most) => write!(f, "{least}..{most}"),
            Self::Divisors(of) => write!(f, "divisors({of})"),
            Self::Family { family, base, to } => {
                Family::NAMES
                    .iter()
                    .filter(|(_, known)| known == family)
                    .try_for_each(|(name, _)| f.write_str(name))?;
                base.iter().try_for_each(|base| write!(f, "({base})"))?;
                to.iter().try_for_each(|to| write!(f, " to {to}"))
            }
        }
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let others = (!self.all_but.is_empty()).then(|| format!("all but {}", joined(&self.all_but, ",")));
        f.write_str(&joined(self.items.iter().map(Item::to_string).chain(others), ","))
    }
}

impl fmt::Display for Loop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " for {} in {}", self.name, self.set)
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = joined(self.parts.iter().map(|part| tuple(part)), ", ");
        match (&self.each, self.parts.len()) {
            (Some(each), _) => write!(f, "[{parts}{each}]")?,
            (None, 1) => f.write_str(&parts)?,
            (None, _) => write!(f, "[{parts}]")?,
        }
        self.loops.iter().try_for_each(|each| write!(f, "{each}"))?;
        self.guard.iter().try_for_each(|guard| write!(f, " if {guard}"))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// Rules are equal when they print alike.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Program {}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
