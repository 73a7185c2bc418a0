//! The things that a typed move could say. Which of them it does say depends on the moves that there are.

use super::tokens::{Token, tokens};
use crate::base::error::Result;
use crate::engine::typed::tree::Tree;
use crate::engine::typed::{Program, flattened};
use crate::games::typed::parts::sorted;
use crate::syntax::{Amount, Phrase, Scanner, one_position};

const VERBS: [&str; 15] = [
    "move", "split", "choose", "take", "remove", "delete", "pick", "play", "go", "from", "the", "token", "vertex",
    "node", "edge",
];
const ARROWS: [&str; 6] = ["to", "into", "leaving", "->", "=>", "→"];
const SEPARATORS: [&str; 4] = [",", ";", "-", "and"];
/// Any arrow after so many is a name, or a mistake.
const MOST_ARROWS: usize = 3;

/// A move fits if it agrees with all that is said.
#[derive(Clone, Default)]
pub(super) struct Said<'a> {
    /// The part that it is made in.
    pub from: Option<Vec<i64>>,
    /// The parts that it leaves, in rising order.
    pub left: Option<Vec<i64>>,
    /// Values of its loops, each perhaps after its name.
    pub choices: Vec<(Option<&'a str>, &'a str)>,
    /// Whether those are all its loops, in their order.
    pub is_in_order: bool,
    pub edit: Option<Edit>,
}

/// What happens to the numbers of one variable.
#[derive(Clone, Default)]
pub(super) struct Edit {
    /// The entry of a list that changes, counted from 0.
    pub entry: Option<usize>,
    pub gone: Option<Vec<i64>>,
    pub came: Option<Vec<i64>>,
    pub taken: Option<i64>,
}

/// The meanings of a move, from the most exact. Those of one rank are equally likely.
#[derive(Default)]
pub(super) struct Meanings<'a> {
    /// The part, counted from 1, after `heap 2:`.
    pub place: Option<usize>,
    pub ranks: [Vec<Said<'a>>; 4],
}

/// The ranks.
const EXACT: usize = 0;
const ALL_CHOICES: usize = 1;
const SOME_CHOICES: usize = 2;
const EDIT: usize = 3;

struct Reader<'a, 'r> {
    program: &'r Program,
    tree: &'r Tree,
    text: &'a str,
    meanings: Meanings<'a>,
}

pub(super) fn meanings<'a>(program: &Program, tree: &Tree, text: &'a str) -> Result<Meanings<'a>> {
    let all = tokens(text)?;
    let (mut reader, mut tokens) = (Reader { program, tree, text, meanings: Meanings::default() }, trimmed(&all));
    if let [noun, number, colon, rest @ ..] = tokens
        && noun.is(&["heap", "piece"])
        && colon.is(&[":"])
    {
        (reader.meanings.place, tokens) = (Some(number.text.parse().unwrap_or(0)), rest);
    }
    // Any verb may be a vertex or a word too, so the move is read both with and without it.
    let verbs = tokens.iter().take(4).take_while(|token| token.is(&VERBS)).count();
    for skipped in 0..=verbs {
        reader.read(&tokens[skipped..], skipped > 0);
    }
    if tree.has_list() {
        reader.read_as_heaps(tokens);
    }
    Ok(reader.meanings)
}

/// Without commas at its ends.
fn trimmed<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    if tokens.first().is_some_and(|first| first.is(&[","])) {
        tokens = &tokens[1..];
    }
    match tokens {
        [rest @ .., last] if last.is(&[","]) => rest,
        _ => tokens,
    }
}

fn choices<'a>(mut tokens: &[Token<'a>]) -> Option<Vec<(Option<&'a str>, &'a str)>> {
    let mut choices = Vec::new();
    loop {
        tokens = match tokens {
            [] => return (!choices.is_empty()).then_some(choices),
            [name, equals, value, rest @ ..] if equals.is(&["="]) => {
                choices.push((Some(name.text), value.text));
                rest
            }
            [separator, rest @ ..] if separator.is(&SEPARATORS) && !choices.is_empty() => rest,
            [value, rest @ ..] => {
                choices.push((None, value.text));
                rest
            }
        };
    }
}

impl<'a> Reader<'a, '_> {
    fn add(&mut self, rank: usize, said: Said<'a>) {
        self.meanings.ranks[rank].push(said);
    }

    fn text_of(&self, tokens: &[Token]) -> Option<&'a str> {
        Some(&self.text[tokens.first()?.span.start..tokens.last()?.span.end])
    }

    /// Flat positions in rising order.
    fn positions(&self, tokens: &[Token]) -> Option<Vec<i64>> {
        if matches!(tokens, [only] if only.is(&["nothing", "[]"])) {
            return Some(Vec::new());
        }
        let (mut scanner, mut flat) = (Scanner::new(self.text_of(tokens)?).ok()?, Vec::new());
        while scanner.peek().is_some() {
            flat.extend(flattened(&one_position(&mut scanner, self.tree).ok()?));
            scanner.symbol(",");
            scanner.symbol("and ");
            scanner.next_token();
        }
        Some(sorted(self.program, &flat))
    }

    /// Numbers, or vertices by their names.
    fn numbers(&self, tokens: &[Token]) -> Option<Vec<i64>> {
        let number = |token: &Token| {
            let graph = self.tree.graph.as_ref();
            let vertex = graph.and_then(|graph| Some(graph.number(graph.graph.names.find(token.text)?)));
            vertex.or_else(|| token.text.parse().ok())
        };
        let numbers: Vec<i64> =
            tokens.iter().filter(|token| !token.is(&SEPARATORS)).map(number).collect::<Option<_>>()?;
        (!numbers.is_empty()).then_some(numbers)
    }

    fn read(&mut self, tokens: &[Token<'a>], has_verb: bool) {
        for arrow in (0..tokens.len()).filter(|&place| tokens[place].is(&ARROWS)).take(MOST_ARROWS) {
            self.read_with_arrow(trimmed(&tokens[..arrow]), &tokens[arrow + 1..]);
        }
        match tokens {
            [all] if has_verb && all.is(&["all"]) => self.add(EXACT, Said { left: Some(vec![]), ..Said::default() }),
            [all, of, rest @ ..] if all.is(&["all"]) && of.is(&["of"]) => {
                if let from @ Some(_) = self.positions(rest) {
                    self.add(EXACT, Said { from, left: Some(Vec::new()), ..Said::default() });
                }
            }
            _ => {}
        }
        // Without brackets, `4` in a set is the member to choose, and not all that is left.
        let is_bracketed = tokens.first().is_some_and(|first| first.text.starts_with(['(', '[', '{']));
        if !has_verb
            && (is_bracketed || !self.tree.has_set())
            && let left @ Some(_) = self.positions(tokens)
        {
            self.add(ALL_CHOICES, Said { left, ..Said::default() });
        }
        self.read_choices(tokens, None);
        if !self.tree.has_list()
            && let gone @ Some(_) = self.numbers(tokens)
        {
            self.add(EDIT, Said { edit: Some(Edit { gone, ..Edit::default() }), ..Said::default() });
        }
    }

    fn read_with_arrow(&mut self, before: &[Token<'a>], after: &[Token<'a>]) {
        if let left @ Some(_) = self.positions(after) {
            let from = self.positions(before);
            if from.is_some() || before.is_empty() {
                self.add(EXACT, Said { from, left: left.clone(), ..Said::default() });
            }
            self.read_choices(before, left);
        }
        let (gone, came) = (self.numbers(before), self.numbers(after));
        if came.is_some() && (gone.is_some() || before.is_empty()) {
            self.add(EDIT, Said { edit: Some(Edit { gone, came, ..Edit::default() }), ..Said::default() });
        }
    }

    /// Reads the values of loops, perhaps with `in` and the part after them.
    fn read_choices(&mut self, tokens: &[Token<'a>], left: Option<Vec<i64>>) {
        let within = tokens.iter().rposition(|token| token.is(&["in"]));
        let from = within.and_then(|within| self.positions(&tokens[within + 1..]));
        let Some(choices) = choices(&tokens[..within.filter(|_| from.is_some()).unwrap_or(tokens.len())]) else {
            return;
        };
        // Beside a list bare numbers are entries, and before an arrow they are what changes.
        let are_named = choices.iter().all(|(name, _)| name.is_some());
        if are_named || (left.is_none() && !self.tree.has_list()) {
            let said = Said { from, left, choices, ..Said::default() };
            self.add(if are_named { EXACT } else { ALL_CHOICES }, Said { is_in_order: true, ..said.clone() });
            self.add(SOME_CHOICES, said);
        }
    }

    /// Reads what people say of heaps, such as `take 3 from heap 2`.
    fn read_as_heaps(&mut self, tokens: &[Token]) {
        let Some(Ok(mut phrase)) = self.text_of(tokens).map(|text| Phrase::read(text, "")) else { return };
        let small = |number: &num_bigint::BigUint| i64::try_from(number).unwrap_or(-1);
        // A lone number may be an amount, as well as the list that is left.
        let is_bare = matches!(tokens, [only] if only.text.starts_with(|c: char| c.is_ascii_digit()));
        if is_bare {
            phrase.taken = phrase.numbers.pop().map(|amount| Amount::Exactly(amount.number));
        }
        let mut edit = Edit {
            entry: phrase.heap.as_ref().map(|heap| (small(&heap.number) as usize).wrapping_sub(1)),
            gone: phrase.size.as_ref().map(|size| vec![small(&size.number)]),
            came: (!phrase.left.is_empty()).then(|| phrase.left.iter().map(small).collect()),
            taken: None,
        };
        match &phrase.taken {
            Some(Amount::Exactly(taken)) => edit.taken = Some(small(taken)),
            Some(Amount::All) => edit.came = Some(Vec::new()),
            None => {}
        }
        if phrase.numbers.is_empty() && phrase.noun.is_none() && (edit.came.is_some() || edit.taken.is_some()) {
            self.add(if is_bare { ALL_CHOICES } else { EDIT }, Said { edit: Some(edit), ..Said::default() });
        }
    }
}
