use proptest::prelude::*;

use super::{Impartial, Options, Search};
use crate::engine::heap::naive::seeded;
use crate::{ErrorKind, Job};

/// Position n has the moves in place n, each to some earlier positions.
struct Listed {
    moves: Vec<Vec<Vec<usize>>>,
    has_keys: bool,
}

impl Impartial for Listed {
    type Position = usize;

    fn options(&self, &position: &usize, options: &mut Options<usize>) {
        self.moves[position].iter().for_each(|parts| options.add(parts.iter().copied()));
    }

    fn size(&self, &position: &usize) -> u32 {
        position as u32
    }

    fn key(&self, &position: &usize) -> Option<u64> {
        self.has_keys.then_some(position as u64)
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_games_agree_with_the_definition(
        (seed, len, most_moves) in (any::<u64>(), 1..4000usize, 1..150usize),
        (has_keys, threads, is_cramped) in (any::<bool>(), 1..4usize, any::<bool>()),
    ) {
        // Forgetting costs time as a power of the length of play, so a cramped game is short.
        let (mut dice, len) = (fastrand::Rng::with_seed(seed), if is_cramped { len % 300 + 1 } else { len });
        let (mut moves, mut values) = (vec![Vec::new()], vec![0u64]);
        for position in 1..len {
            let earlier = if is_cramped { position.div_ceil(4) } else { position };
            let listed: Vec<Vec<usize>> = (0..dice.usize(..=most_moves)).map(|_| (0..dice.usize(..4)).map(|_| dice.usize(..earlier)).collect()).collect();
            values.push(crate::mex(listed.iter().map(|parts| parts.iter().fold(0, |xor, &part| xor ^ values[part]))).to_u64().unwrap());
            moves.push(listed);
        }
        let mut search = Search::new(Listed { moves, has_keys }, Job::new().threads(threads).memory(if is_cramped { 8 << 10 } else { 1 << 30 }));
        for _ in 0..6 {
            let (sum, guess) = ([len - 1, dice.usize(..len), dice.usize(..len)], dice.u32(..24));
            let value = sum.iter().fold(0, |xor, &part| xor ^ values[part]);
            prop_assert_eq!(search.has_value(&sum, guess), Ok(value == u64::from(guess)));
            prop_assert_eq!(search.has_value(&sum, value as u32), Ok(true));
            prop_assert_eq!(search.value(&sum), Ok(value.into()));
        }
    }
}

#[test]
fn long_play_is_solved_and_endless_play_is_refused() {
    let chain = (0..50_001usize).map(|position| Vec::from_iter(position.checked_sub(1).map(|next| vec![next])));
    assert_eq!(
        Search::new(Listed { moves: chain.collect(), has_keys: true }, Job::new()).value(&[50_000]),
        Ok(0.into())
    );
    let circle = Listed { moves: vec![vec![vec![1]], vec![vec![0]]], has_keys: false };
    assert_eq!(Search::new(circle, Job::new()).value(&[0]).unwrap_err().kind(), ErrorKind::Size);
}
