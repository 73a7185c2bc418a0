//! The trait that makes a game, for users and for the built-in games alike.

use crate::base::error::{Flow, Result};
use crate::base::job::Work;
use crate::base::nimber::Nimber;

/// The rough cycles that one move is taken to cost, so that a long listing still looks at the clock.
const EFFORT_OF_A_MOVE: u64 = 200;

/// The rules of an impartial game: what a position is, what the moves are, and what each leaves.
///
/// [`Game::new`](crate::Game::new) turns it into a game like any built-in one. Its positions then have winning moves,
/// sums, misère play, the working and a computer opponent. Play must always end.
///
/// ```
/// use grundy::{Flow, Game, Moves, Ruleset, Solver};
///
/// /// Take a divisor of the heap, but not all of it.
/// struct Divisors;
///
/// impl Ruleset for Divisors {
///     type Position = u32;
///     type Move = u32;
///
///     fn name(&self) -> String {
///         "divisors".into()
///     }
///
///     fn moves(&self, &heap: &u32, moves: &mut Moves<u32>) -> Flow {
///         (1..heap).filter(|taken| heap % taken == 0).try_for_each(|taken| moves.add(taken))
///     }
///
///     fn play(&self, heap: &u32, taken: &u32) -> u32 {
///         heap - taken
///     }
///
///     fn name_position(&self, heap: &u32) -> String {
///         heap.to_string()
///     }
///
///     fn name_move(&self, _: &u32, taken: &u32) -> String {
///         format!("take {taken}")
///     }
/// }
///
/// let sum = Game::new(Divisors).position(24) + "nim 1".parse()?;
/// let answer = Solver::default().solve(&sum)?;
/// assert_eq!(answer.winning_moves[0].to(), "divisors 22 + nim 1");
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Ruleset: Send + Sync + 'static {
    /// A position. A search is faster if positions that play alike are equal.
    type Position: Clone + Send + Sync + 'static;
    /// A move, which means something only beside the position that it is made from.
    type Move: Send + Sync + 'static;

    /// The game's name, with which each of its positions prints.
    fn name(&self) -> String;

    /// Adds each legal move. Pass on what [`Moves::add`] returns, so that a listing can end early.
    fn moves(&self, position: &Self::Position, moves: &mut Moves<Self::Move>) -> Flow;

    /// The position that a legal move leaves.
    fn play(&self, position: &Self::Position, made: &Self::Move) -> Self::Position;

    /// A position as text, without the game's name.
    fn name_position(&self, position: &Self::Position) -> String;

    /// A move as a player would type it. The moves of one position should have different names.
    fn name_move(&self, position: &Self::Position, made: &Self::Move) -> String;

    /// The rules in words, to follow "Rule:".
    fn describe(&self) -> String {
        format!("make any move of {}", self.name())
    }

    /// A move in words, beginning with a verb.
    fn describe_move(&self, position: &Self::Position, made: &Self::Move) -> String {
        format!("play {}", self.name_move(position, made))
    }

    /// The independent parts of a position: each move is in just one, and changes no other. Those without a move may be
    /// left out. Each is solved alone, which is what makes a large game feasible.
    fn components(&self, position: &Self::Position) -> Vec<Self::Position> {
        vec![position.clone()]
    }

    /// The nim-value of a component, where a theorem gives it. It is trusted, and spares a search in normal play.
    fn value(&self, _component: &Self::Position) -> Option<Nimber> {
        None
    }

    /// For the Python package alone: the value of a component, by a search of the ruleset's own. It tells `watch` how
    /// many positions and bytes it holds, and stops if that fails.
    #[doc(hidden)]
    fn search(&self, _: &Self::Position, _watch: &mut dyn FnMut(usize, u64) -> Result<()>) -> Result<Option<u64>> {
        Ok(None)
    }

    /// A position as lines for a terminal.
    fn draw(&self, position: &Self::Position) -> String {
        self.name_position(position)
    }

    /// The bytes that a position holds beyond its own size, as a `Vec` does, so that the memory limit holds.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// Receives the moves of a position, one at a time. See [`Ruleset::moves`].
pub struct Moves<'a, M> {
    pub(crate) work: &'a mut Work,
    pub(crate) found: &'a mut dyn FnMut(M) -> Flow,
}

impl<M> Moves<'_, M> {
    /// Adds a move. It fails when no more are wanted, or when a limit of the [`Job`](crate::Job) is reached.
    pub fn add(&mut self, made: M) -> Flow {
        self.work.spend(EFFORT_OF_A_MOVE)?;
        (self.found)(made)
    }
}

impl<M> std::fmt::Debug for Moves<'_, M> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Moves").finish_non_exhaustive()
    }
}
