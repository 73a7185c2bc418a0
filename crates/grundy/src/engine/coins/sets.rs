//! Lists the sets of coins that a rule lets a move turn. A set is in falling order, so its top comes first.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use super::Turning;
use crate::base::error::{Error, Flow, Halt, Result};
use crate::base::job::Work;
use crate::base::words::{joined, shortened};
use crate::engine::typed::{Interpreter, Machine, Visitor};

type Found<'a> = dyn FnMut(&[usize], &mut Work) -> Flow + 'a;

/// Asks only for the sets whose coins' values have a certain xor.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// The value of each coin, from a coin 0 that is worth 0.
    pub values: &'a [u64],
    pub xor: u64,
}

impl Wanted<'_> {
    fn admits(self, coins: &[usize]) -> bool {
        coins.iter().fold(0, |xor, &coin| xor ^ self.values[coin]) == self.xor
    }
}

pub(crate) struct Sets {
    turning: Turning,
    /// What runs a typed rule, made on first use: the first if it needs only arithmetic, and otherwise the second.
    machine: Option<Machine>,
    interpreter: Option<Interpreter>,
}

impl Sets {
    pub fn new(turning: &Turning) -> Self {
        Self { turning: turning.clone(), machine: None, interpreter: None }
    }

    /// Whether the sets with a wanted xor are found without listing the others.
    pub fn can_aim(&self) -> bool {
        self.turning == Turning::Ruler || self.turning.sizes().is_some()
    }

    /// Reports each set with this top once.
    pub fn each(&mut self, top: usize, wanted: Option<Wanted>, work: &mut Work, found: &mut Found) -> Flow {
        match (wanted, self.turning.sizes()) {
            (_, Some(sizes)) => return of_sizes(top, sizes, wanted, work, found),
            (Some(wanted), _) if self.turning == Turning::Ruler => return run_with_xor(top, wanted.xor, work, found),
            _ => {}
        }
        let may_repeat = matches!(self.turning, Turning::Typed(_));
        let (mut seen, mut bytes) = (HashSet::<Box<[usize]>, FixedState>::default(), 0);
        self.each_with_repeats(top, work, &mut |coins, work| {
            if wanted.is_some_and(|wanted| !wanted.admits(coins)) {
                return Ok(());
            }
            if may_repeat {
                if !seen.insert(coins.into()) {
                    return Ok(());
                }
                bytes += 64 + size_of_val(coins) as u64;
                work.afford(bytes)?;
            }
            found(coins, work)
        })
    }

    /// Reports each set with this top. A typed rule may name one more than once.
    pub fn each_with_repeats(&mut self, top: usize, work: &mut Work, found: &mut Found) -> Flow {
        let mut report = |coins: &[usize], work: &mut Work| {
            work.spend(10 + 3 * coins.len() as u64)?;
            found(coins, work)
        };
        match &self.turning {
            Turning::Ruler => {
                let mut coins = Vec::new();
                for lowest in (1..=top).rev() {
                    coins.push(lowest);
                    report(&coins, work)?;
                }
                Ok(())
            }
            Turning::Turnips => (1..=(top - 1) / 2).try_for_each(|gap| report(&[top, top - gap, top - 2 * gap], work)),
            Turning::Grunt => (1..top / 2).try_for_each(|gap| report(&[top, top - gap, 1 + gap, 1], work)),
            Turning::Sym => symmetric(top, work, &mut report),
            Turning::Typed(program) => {
                let mut named = Named { turning: &self.turning, top, coins: Vec::new(), work, found: &mut report };
                // A tree is interpreted, since each part must come just as it was named.
                match &program.tree {
                    Some(tree) => {
                        let interpreter = self.interpreter.get_or_insert_with(|| Interpreter::new(tree));
                        interpreter.moves(tree, &[top as i64], &mut named)
                    }
                    None => {
                        self.machine.get_or_insert_with(|| Machine::new(program)).options(&[top as i64], &mut named)
                    }
                }
            }
            by_size => of_sizes(top, by_size.sizes().unwrap_or_default(), None, work, &mut report),
        }
    }

    /// Whether these coins, of which there is at least one, may be turned together.
    pub fn allows(&mut self, coins: &[usize], work: &mut Work) -> Result<bool> {
        let (top, lowest) = (coins[0], coins[coins.len() - 1]);
        match (&self.turning, self.turning.sizes()) {
            (_, Some((fewest, most))) => Ok((fewest..=most).contains(&coins.len())),
            (Turning::Ruler, _) => Ok(top - lowest + 1 == coins.len()),
            (Turning::Sym, _) => Ok(coins.iter().zip(coins.iter().rev()).all(|(a, b)| a + b == top + lowest)),
            _ => Halt::was_enough(self.each_with_repeats(top, work, &mut |set, _| {
                if set == coins { Err(Halt::Enough) } else { Ok(()) }
            })),
        }
    }
}

/// Checks the coins that a typed rule names, and passes them on with the top.
struct Named<'a> {
    turning: &'a Turning,
    top: usize,
    coins: Vec<usize>,
    work: &'a mut Work,
    found: &'a mut Found<'a>,
}

impl Named<'_> {
    #[cold]
    fn fault(&self, others: &[i64], fault: String, hint: &str) -> Halt {
        let (rule, others) = (shortened(self.turning, 100), shortened(joined(others, ", "), 40));
        Error::illegal(format!("at coin {}, `{rule}` gives [{others}], which {fault}", self.top)).with_hint(hint).into()
    }
}

impl Visitor for Named<'_> {
    fn work(&mut self) -> &mut Work {
        self.work
    }

    fn option(&mut self, others: &[i64]) -> Flow {
        if others.iter().any(|&coin| coin < 1) {
            return Ok(());
        }
        if let Some(coin) = others.iter().find(|&&coin| coin >= self.top as i64) {
            let hint = "coin n is always turned, and the brackets list only the other coins, from 1 to n-1";
            return Err(self.fault(others, format!("names coin {coin}, and that is not to its left"), hint));
        }
        self.coins.clear();
        self.coins.push(self.top);
        self.coins.extend(others.iter().map(|&coin| coin as usize));
        self.coins[1..].sort_unstable_by(|a, b| b.cmp(a));
        if let Some(pair) = self.coins.windows(2).find(|pair| pair[0] == pair[1]) {
            let hint = "keep the coins apart with a condition, such as `if a<b`";
            return Err(self.fault(others, format!("names coin {} twice", pair[0]), hint));
        }
        (self.found)(&self.coins, self.work)
    }
}

/// The one run of Ruler that ends at `top` and has this xor, if there is one.
fn run_with_xor(top: usize, xor: u64, work: &mut Work, found: &mut Found) -> Flow {
    // The values of coins 1 to n xor to the Gray code of n.
    let gray = xor ^ (top ^ top >> 1) as u64;
    let before = (0..64).fold(0, |before, shift| before ^ gray >> shift);
    if before >= top as u64 {
        return Ok(());
    }
    work.spend(top as u64 - before)?;
    found(&Vec::from_iter((before as usize + 1..=top).rev()), work)
}

/// For each lowest coin, every choice among the mirrored pairs between the ends, and the middle coin.
fn symmetric(top: usize, work: &mut Work, found: &mut Found) -> Flow {
    let mut coins = Vec::new();
    for lowest in (1..=top).rev() {
        // Bit k of a choice stands for the pair that is k from the ends. No run lasts through 2^63 choices.
        let pairs = (top - lowest) / 2 + 1;
        for choice in (1..=u64::MAX >> 64usize.saturating_sub(pairs)).step_by(2) {
            coins.clear();
            let mut left = choice;
            while left != 0 {
                coins.push(top - left.trailing_zeros() as usize);
                left &= left - 1;
            }
            for place in (0..coins.len()).rev() {
                let mirrored = top + lowest - coins[place];
                if mirrored != coins[place] {
                    coins.push(mirrored);
                }
            }
            found(&coins, work)?;
        }
    }
    Ok(())
}

/// Backtracks through the sets of `fewest` to `most` coins. In these games the values never fall.
fn of_sizes(
    top: usize,
    (fewest, most): (usize, usize),
    wanted: Option<Wanted>,
    work: &mut Work,
    found: &mut Found,
) -> Flow {
    let value = |coin: usize| wanted.map_or(0, |wanted| wanted.values[coin]);
    let mut coins = vec![top];
    // What the coins that are still to be chosen must xor to.
    let mut missing = wanted.map_or(0, |wanted| wanted.xor) ^ value(top);
    // The next coin is chosen below this one. It is the last of `coins` only while the set is new.
    let mut below = top;
    loop {
        work.spend(30)?;
        if below == coins[coins.len() - 1] && missing == 0 && coins.len() >= fewest {
            found(&coins, work)?;
        }
        let next = match (most - coins.len(), wanted) {
            (0, _) => 0,
            (_, None) => below - 1,
            (room, Some(wanted)) => next_coin(&wanted.values[..below], missing, room),
        };
        if next > 0 {
            coins.push(next);
            below = next;
        } else if coins.len() == 1 {
            return Ok(());
        } else {
            below = coins.pop().unwrap_or(top);
        }
        missing ^= value(below);
    }
}

/// The highest coin with which `room` coins at most might xor to `missing`, or 0.
fn next_coin(values: &[u64], missing: u64, room: usize) -> usize {
    if room == 1 {
        let last = values.partition_point(|&value| value <= missing) - 1;
        return if values[last] == missing { last } else { 0 };
    }
    let last = values.len() - 1;
    if values[last].leading_zeros() <= missing.leading_zeros() { last } else { 0 }
}
