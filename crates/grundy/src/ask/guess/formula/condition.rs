//! Builds conditions. Here the numbers 0 and 1 stand for false and true, and are simplified away.

use super::{Expr, Op};

/// A longer list of members is slow to search, so a table of flags is printed in its place.
const MOST_MEMBERS: usize = 64;

impl Expr {
    /// Whether its form shows that it is true or false, and not a value.
    pub fn is_condition(&self) -> bool {
        match self {
            Self::Apply(Op::If, operands) => operands[1..].iter().all(Self::is_condition),
            Self::Apply(Op::And | Op::Or, operands) => operands.iter().all(Self::is_condition),
            Self::Apply(Op::Not | Op::In | Op::NotIn | Op::Isprime | Op::Any | Op::All, _) => true,
            Self::Apply(op, _) => op.is_comparison(),
            _ => false,
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self.number(), other.number()) {
            (Some(0), _) | (_, Some(1)) => self,
            (Some(_), _) | (_, Some(0)) => other,
            _ => Op::And.of([self, other]),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self.number(), other.number()) {
            (Some(0), _) | (_, Some(1)) => other,
            (Some(_), _) | (_, Some(0)) => self,
            _ => Op::Or.of([self, other]),
        }
    }

    pub fn negated(self) -> Self {
        const OPPOSITES: [(Op, Op); 4] =
            [(Op::Equal, Op::Unequal), (Op::Less, Op::AtLeast), (Op::Greater, Op::AtMost), (Op::In, Op::NotIn)];
        let Self::Apply(op, operands) = &self else { return Self::Number((self.number() == Some(0)).into()) };
        for (one, other) in OPPOSITES {
            if *op == one || *op == other {
                return Self::Apply(if *op == one { other } else { one }, operands.clone());
            }
        }
        match (op, &operands[..]) {
            (Op::Not, [inner]) => inner.clone(),
            (Op::And, [a, b]) => a.clone().negated().or(b.clone().negated()),
            (Op::Or, [a, b]) => a.clone().negated().and(b.clone().negated()),
            _ => Op::Not.of([self]),
        }
    }

    /// Whether it is one of `members`, which are numbers or tuples.
    pub fn among(self, mut members: Vec<Self>) -> Self {
        match members.len() {
            0 => Self::Number(0),
            1 if members[0].number().is_some() => self.equals(members.remove(0)),
            _ => Op::In.of([self, Op::List.of(members)]),
        }
    }

    /// Whether `flags[self]` is set.
    pub fn flagged(self, flags: &[bool]) -> Self {
        let places = |wanted: bool| (0..).zip(flags).filter(move |(_, flag)| **flag == wanted).map(|(place, _)| place);
        let (set, clear): (Vec<i64>, Vec<i64>) = (places(true).collect(), places(false).collect());
        let members = |places: &[i64]| Vec::from_iter(places.iter().map(|&place| Self::Number(place)));
        if set.len() > 1 && clear.len() > 1 && set[set.len() - 1] < clear[0] {
            self.below(clear[0])
        } else if set.len() > 1 && clear.len() > 1 && clear[clear.len() - 1] < set[0] {
            self.below(set[0]).negated()
        } else if set.len().min(clear.len()) > MOST_MEMBERS {
            Op::Index.of([Self::list(flags.iter().map(|&flag| flag.into())), self]).equals(1)
        } else if set.len() <= clear.len() {
            self.among(members(&set))
        } else {
            self.among(members(&clear)).negated()
        }
    }

    /// `then if self else otherwise`, where the branches are conditions.
    pub fn choose_condition(self, then: Self, otherwise: Self) -> Self {
        match (then.number(), otherwise.number()) {
            (Some(0), _) => self.negated().and(otherwise),
            (Some(_), _) => self.or(otherwise),
            (_, Some(0)) => self.and(then),
            (_, Some(_)) => self.negated().or(then),
            _ => self.choose(then, otherwise),
        }
    }

    /// The condition that a law of values gives `wanted`. In it, a call of the law asks the same of another position.
    /// That is right only where a branch passes on what the call gives, so the result must be checked.
    pub fn giving(&self, wanted: i64) -> Self {
        match self {
            Self::Number(number) => Self::Number((*number == wanted).into()),
            Self::Apply(Op::Own, _) => self.clone(),
            Self::Apply(Op::If, operands) => {
                operands[0].clone().choose_condition(operands[1].giving(wanted), operands[2].giving(wanted))
            }
            Self::Apply(Op::Index, operands) if operands[0].as_op(Op::List).is_some() => {
                let flags = Vec::from_iter(operands[0].operands().iter().map(|entry| entry.number() == Some(wanted)));
                match &operands[1] {
                    own @ Self::Apply(Op::Own, _) if flags.get(wanted as usize) == Some(&true) => own.clone(),
                    own @ Self::Apply(Op::Own, _) if flags.contains(&true) => own.clone().negated(),
                    index => index.clone().flagged(&flags),
                }
            }
            Self::Apply(Op::Subtract, operands) if operands[0] == Self::Number(1) && operands[1].has(Op::Own) => {
                operands[1].giving(wanted).negated()
            }
            // A branch that adds to a smaller position's value is taken to pass the wanted one.
            _ if self.has(Op::Own) => Self::Number(0),
            _ => self.clone().equals(wanted),
        }
    }
}
