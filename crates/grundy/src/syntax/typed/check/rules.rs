//! Checks whole rules: that each move leaves positions of the rule's own kind.

use super::expressions::unary;
use super::{Checker, adapt, arithmetic, mismatch, node, vertices};
use crate::base::error::Result;
use crate::base::words::brief;
use crate::engine::typed::tree::{self, Kind, Node, Op, Part, Tree, Type, Variable};
use crate::engine::typed::{Binary, Comparison, Item, Unary};
use crate::syntax::Parser;
use crate::syntax::ast::{Ast, Clause, Form};
use crate::syntax::typed::{Move, Outline, take, wrong_arity};

/// Among this many `set` variables, every choice of those that hold pairs is tried.
const MOST_SETS_TRIED: usize = 4;

/// The tree has no text and no words yet.
pub(in crate::syntax::typed) fn rule(rule: &Outline, parser: &Parser) -> Result<Tree> {
    let typed = Vec::from_iter(rule.variables.iter().map(|(kind, _)| *kind));
    let sets = Vec::from_iter((0..typed.len()).filter(|&place| typed[place] == Kind::Set).take(MOST_SETS_TRIED));
    // `set s` does not say what s holds. It holds numbers, unless the rule makes sense only with pairs.
    let attempt = |choice: usize| {
        let mut kinds = typed.clone();
        for (bit, &place) in sets.iter().enumerate() {
            if choice >> bit & 1 == 1 {
                kinds[place] = Kind::Pairs;
            }
        }
        let mut checker = Checker::new(parser, rule.graph.is_some());
        checker.rule(rule, &kinds).map_err(|error| (checker.nodes, error))
    };
    let mut furthest = match attempt(0) {
        Ok(tree) => return Ok(tree),
        Err(failure) => failure,
    };
    for choice in 1..1 << sets.len() {
        match attempt(choice) {
            Ok(tree) => return Ok(tree),
            Err(failure) if failure.0 > furthest.0 => furthest = failure,
            Err(_) => {}
        }
    }
    Err(furthest.1)
}

/// `take` as the arrow rule `n -> n-k for k in … if 1<=k<=n if …`. The tree has no text and no words yet.
pub(in crate::syntax::typed) fn take(take: &take::Outline, parser: &Parser) -> Result<Tree> {
    let mut checker = Checker::on_numbers(&["n".into()], parser);
    let heap = node(Type::Number, Op::Slot(0));
    let mut moves = Vec::new();
    for (items, excludes) in [(&take.listed, false), (&take.excluded, true)] {
        if items.is_empty() {
            continue;
        }
        let set = checker.set(items, Some(&heap))?;
        let (slot, amount) = checker.slot(&Type::Number);
        checker.names[slot] = "k".into();
        let mut clauses = if excludes {
            let every = node(set.ty.clone(), Op::Numbers(vec![Item::Range(Node::number(1), heap.clone())]));
            let (kept, excluded) = checker.slot(&set.ty);
            let is_excluded = node(Type::Number, Op::Member(amount.clone().into(), excluded.into()));
            vec![
                tree::Clause::Let(kept, set),
                tree::Clause::For(slot, every),
                tree::Clause::If(unary(Unary::Not, is_excluded)),
            ]
        } else if matches!(&set.op, Op::Numbers(all) if all.iter().all(|item| matches!(item, Item::Range(..) | Item::Family { .. })))
        {
            vec![tree::Clause::For(slot, set)]
        } else {
            let links = vec![(Comparison::AtMost, amount.clone()), (Comparison::AtMost, heap.clone())];
            vec![
                tree::Clause::For(slot, set),
                tree::Clause::If(node(Type::Number, Op::Chain(Node::number(1).into(), links))),
            ]
        };
        if let Some(guard) = &take.guard {
            checker.scope.push(("k".into(), slot));
            clauses.push(tree::Clause::If(checker.condition(guard)?));
            checker.scope.pop();
        }
        let rest = Part { clauses: Vec::new(), coordinates: vec![arithmetic(Binary::Subtract, heap.clone(), amount)] };
        moves.push(tree::Move { clauses, parts: vec![rest] });
    }
    let variables = vec![Variable { name: "n".into(), kind: Kind::Number, holds_vertices: false }];
    Ok(Tree { is_take: true, ..checker.tree(variables, moves) })
}

impl Checker<'_> {
    fn tree(&self, variables: Vec<Variable>, moves: Vec<tree::Move>) -> Tree {
        let (text, words) = (String::new(), String::new());
        let (slots, names, vertex_slots) = (self.slots.clone(), self.names.clone(), vec![false; self.slots.len()]);
        Tree { variables, slots, names, vertex_slots, moves, is_loopy: false, is_take: false, graph: None, text, words }
    }

    fn rule(&mut self, rule: &Outline, kinds: &[Kind]) -> Result<Tree> {
        let mut variables = Vec::new();
        for ((_, name), &kind) in rule.variables.iter().zip(kinds) {
            self.define(name, &kind.ty(), 0)?;
            variables.push(Variable { name: name.text.clone(), kind, holds_vertices: false });
        }
        let mut moves = Vec::new();
        for (place, typed) in rule.moves.iter().enumerate() {
            let next = rule.moves.get(place + 1).filter(|_| typed.clauses.is_empty());
            self.next_names = next
                .iter()
                .flat_map(|next| &next.clauses)
                .flat_map(Clause::names)
                .map(|name| name.text.clone())
                .collect();
            moves.push(self.one_move(typed, kinds)?);
            self.scope.truncate(kinds.len());
        }
        let mut tree = Tree { is_loopy: rule.is_loopy, graph: rule.graph.clone(), ..self.tree(variables, moves) };
        if tree.graph.is_some() {
            vertices::mark(&mut tree);
        }
        Ok(tree)
    }

    fn one_move(&mut self, typed: &Move, kinds: &[Kind]) -> Result<tree::Move> {
        let clauses = self.clauses(&typed.clauses, 0)?;
        let each = self.clauses(&typed.each, 0)?;
        let mut parts = Vec::new();
        for part in &typed.parts {
            let mut clauses = each.clone();
            let coordinates = match kinds {
                [only] => vec![self.lone_coordinate(part, *only, typed.has_square_brackets, &mut clauses)?],
                _ if is_tuple(part) => self.coordinates(part, kinds)?,
                _ => self.unpacked(part, kinds, &mut clauses)?,
            };
            parts.push(Part { clauses, coordinates });
        }
        Ok(tree::Move { clauses, parts })
    }

    /// A list of sets, such as `parts(s)`, is one part for each, which adds a clause.
    fn lone_coordinate(
        &mut self,
        typed: &Ast,
        kind: Kind,
        is_in_brackets: bool,
        clauses: &mut Vec<tree::Clause>,
    ) -> Result<Node> {
        let (found, wanted) = (self.check(typed)?, kind.ty());
        if let Form::Tuple(members) = &typed.form
            && members.len() > 1
            && matches!(kind, Kind::Number | Kind::Word | Kind::Set | Kind::Pairs)
        {
            let error = wrong_arity(typed.span.clone(), members.len(), 1);
            return Err(error.with_hint("independent parts go in square brackets, as in `[a, n-a]`"));
        } else if matches!(kind, Kind::Set | Kind::Pairs) && found.ty == Type::list(wanted.clone()) {
            let (slot, each) = self.slot(&wanted);
            clauses.push(tree::Clause::For(slot, found));
            return Ok(each);
        } else if is_in_brackets && found.ty == Type::Number && kind != Kind::Number {
            let error = mismatch(typed, &wanted, &found.ty);
            return Err(error
                .with_hint("square brackets hold independent parts; a list goes in round ones, and a set in braces"));
        }
        self.fitted(typed, found, kind)
    }

    /// The value as a variable of this kind holds it.
    fn fitted(&mut self, typed: &Ast, mut found: Node, kind: Kind) -> Result<Node> {
        let wanted = kind.ty();
        if adapt(&mut found, &wanted) {
            return Ok(found);
        }
        let has_same_members = found.ty.member() == wanted.member();
        let hint = match (&wanted, &found.ty) {
            (Type::Set(_), Type::List(_)) if has_same_members => return Ok(self.collected(found, Type::set)),
            (Type::List(_), Type::Set(_)) if has_same_members => return Ok(node(wanted, Op::Sorted(found.into()))),
            (Type::Word, Type::List(_))
                if has_same_members && !matches!(typed.form, Form::Tuple(_) | Form::Name(_)) =>
            {
                return Ok(node(wanted, Op::Join(found.into())));
            }
            (Type::Number, _) if matches!(typed.form, Form::Generator { .. }) => {
                "independent parts go in square brackets".into()
            }
            (Type::Number, Type::Set(_)) if matches!(typed.form, Form::Set(_)) => "write `|` between moves".into(),
            (Type::Number, Type::List(_)) if matches!(typed.form, Form::Name(_)) => {
                format!("for one part for each of its members, write `[x for x in {}]`", brief(typed))
            }
            (_, Type::List(member)) if **member == wanted => "independent parts go in square brackets".into(),
            (Type::Number, _) => {
                format!("loop over it with `for`, or give the variable a kind, as in `{} -> …`", example(&found.ty))
            }
            (Type::List(_), Type::Number) => {
                "a move gives the whole list, such as `put(h,i,x)`; a list of one is `(x,)`".into()
            }
            (Type::Set(_), Type::Number) => "a move gives the whole set, such as `s - {x}`".into(),
            _ => format!("a move leaves a position of the rule's own kind, and not `{}`", brief(typed)),
        };
        Err(mismatch(typed, &wanted, &found.ty).with_hint(hint))
    }

    /// Of a tuple, or of a conditional that chooses among tuples.
    fn coordinates(&mut self, typed: &Ast, kinds: &[Kind]) -> Result<Vec<Node>> {
        let mut all = Vec::new();
        if let Form::If { then, condition, otherwise } = &typed.form {
            let (then, test, otherwise) =
                (self.coordinates(then, kinds)?, self.condition(condition)?, self.coordinates(otherwise, kinds)?);
            for (then, otherwise) in then.into_iter().zip(otherwise) {
                let condition = self.copy(&test, &condition.span)?.into();
                all.push(node(then.ty.clone(), Op::If { condition, then: then.into(), otherwise: otherwise.into() }));
            }
            return Ok(all);
        }
        let members = typed.operands();
        if members.len() != kinds.len() {
            return Err(wrong_arity(typed.span.clone(), members.len(), kinds.len()));
        }
        for (member, &kind) in members.into_iter().zip(kinds) {
            let found = self.check(member)?;
            all.push(self.fitted(member, found, kind)?);
        }
        Ok(all)
    }

    /// Of a list that stands for a tuple, such as `sorted((a-k,b))`. Taking it apart adds a clause.
    fn unpacked(&mut self, typed: &Ast, kinds: &[Kind], clauses: &mut Vec<tree::Clause>) -> Result<Vec<Node>> {
        let found = self.check(typed)?;
        let Type::List(member) = &found.ty else { return Err(wrong_arity(typed.span.clone(), 1, kinds.len())) };
        if kinds.iter().any(|kind| kind.ty() != **member) {
            return Err(wrong_arity(typed.span.clone(), 1, kinds.len()));
        }
        let (slots, coordinates) = kinds.iter().map(|_| self.slot(member)).unzip();
        clauses.push(tree::Clause::Unpack(slots, found));
        Ok(coordinates)
    }
}

fn is_tuple(typed: &Ast) -> bool {
    match &typed.form {
        Form::If { then, otherwise, .. } => is_tuple(then) && is_tuple(otherwise),
        form => matches!(form, Form::Tuple(_)),
    }
}

fn example(ty: &Type) -> &'static str {
    match ty {
        Type::Word => "word s",
        Type::Set(_) => "set s",
        _ => "list h",
    }
}
