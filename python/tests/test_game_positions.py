"""A game from a function, where it meets the rest of the package."""

import copy
import functools
import pickle
import random
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest

import grundy
from grundy import Game, InputError, LimitError, Limits, Position


def kayles(n):
    """Knock down one pin, or two that are adjacent.

    This paragraph is not among the rules.
    """
    for rest in (n - 1, n - 2):
        yield from ([left, rest - left] for left in range(rest + 1))


# Each spells the numbers 0 to 11 as different positions, which the core numbers in different ways.
SPELLINGS = [
    int,
    str,
    lambda n: -n,
    lambda n: 2**63 - 5 + n,
    lambda n: (0,) * n,
    lambda n: (1,) * (22 + n),
    lambda n: (n // 4 << 27, n % 4 << 27),
    lambda n: (n, -1),
    lambda n: ((n,), None),
    lambda n: frozenset(range(n)),
    lambda n: [0, (), (0,), (0, 0), "", 1, (1,), (0, 1), (1, 0), 2**57, (2**57,), 2**64][n],
]


@pytest.mark.parametrize("spell", SPELLINGS)
def test_random_games_agree_with_the_definitions(spell):
    for seed in range(12):
        check_a_random_game(random.Random(seed), spell)


def check_a_random_game(dice, spell):
    def option(n):
        split = dice.randrange(n)
        return dice.choice([[], [n - 1], [split], [split, n - 1 - split]])

    options = [[option(n) for _ in range(dice.randrange(5) if n else 0)] for n in range(12)]
    numbers = {spell(n): n for n in range(12)}

    def function(position):
        for parts in options[numbers[position]]:
            yield spell(parts[0]) if len(parts) == 1 else [spell(part) for part in parts]

    def after(parts):
        return [(*parts[:i], *left, *parts[i + 1 :]) for i, part in enumerate(parts) for left in options[part]]

    @functools.cache
    def value(parts):
        return grundy.mex(value(tuple(sorted(left))) for left in after(parts))

    @functools.cache
    def wins_misere(parts):
        return not after(parts) or not all(wins_misere(tuple(sorted(left))) for left in after(parts))

    game = Game(function)
    for parts in [(11,), (10,), (3, 7), (6, 6), *((n,) for n in range(10))]:
        spelled = [spell(part) for part in parts]
        assert game.outcome(*spelled) == Game(function).outcome(*spelled) == "NP"[value(parts) == 0]
        assert game.value(*spelled) == value(parts)
        answer = grundy.solve(game.position(*spelled), moves=None)
        reached = {tuple(sorted(numbers[part] for part in game.parts(move.to))) for move in answer.winning_moves}
        assert (answer.value, reached) == (
            value(parts),
            {tuple(sorted(left)) for left in after(parts) if not value(left)},
        )
        assert grundy.solve(game.position(*spelled), misere=True).outcome == "PN"[wins_misere(parts)]


def test_large_values_and_foreign_integers():
    assert [Game(range).value(n) for n in (63, 64, 65, 128, 300)] == [63, 64, 65, 128, 300]
    kinds = set()
    game = Game(lambda n: kinds.add(type(n)) or np.arange(n, dtype=np.uint8))
    assert game.value(np.int64(9)) == 9 and kinds == {int}
    assert game.position(np.int64(9)) == game.position(9)


def test_an_outcome_stops_at_the_first_winning_move():
    asked = []
    game = Game(lambda n: asked.append(n) or range(n))
    assert game.outcome(10**9) == "N" and asked == [10**9, 0]
    assert (game.outcome(5), game.value(5), game.outcome(5, 5), game.outcome()) == ("N", 5, "P", "P")


@pytest.mark.parametrize("misere", [False, True])
def test_it_plays_like_the_named_game_in_a_sum(misere):
    game = Game(kayles)
    for n in range(11):
        ours = grundy.solve(game.position(n) + "nim 4", moves=None, misere=misere, count_moves=True)
        named = grundy.solve(f"kayles {n} + nim 4", moves=None, misere=misere)
        assert (ours.outcome, ours.value) == (named.outcome, named.value)
        assert ours.winning_move_count == len(ours.winning_moves) == len(named.winning_moves)
        assert grundy.genus(game.position(n)) == grundy.genus("kayles", n)


def test_its_positions_can_be_played_drawn_and_explained():
    game = Game(kayles)
    position = "nim 2" + game.position(3, 3)
    assert (str(position), repr(position)) == ("nim 2 + kayles 3 3", "<Position nim 2 + kayles 3 3>")
    moves = position.moves()
    assert len({move.name for move in moves}) == len(moves) == 8
    assert all(position.play(move.name) == position.play(move) == move.to for move in moves)
    assert game.position(5).play("5 to 1 3") == game.position(1, 3) == game.position([1, 3])
    assert "3 3" in position.draw() and ElementTree.fromstring(grundy.solve(position)._repr_html_()) is not None
    working = grundy.explain(game.position(4)).text
    assert "one pin, or two that are adjacent." in working and "paragraph" not in working and "mex" in working
    turns = 0
    while move := grundy.choose(position):
        position, turns = move.to, turns + 1
    assert turns % 2 == 1


def test_a_game_is_not_mistaken_for_another_of_its_name():
    def nim(n):
        return [n - 1] * (n > 0)

    game, other = Game(nim), Game(nim)
    position = game.position(4)
    assert str(position) == "nim 4" and grundy.solve(position).value == 0
    assert len({position, game.position(4), other.position(4), Position("nim 4"), copy.deepcopy(position)}) == 3
    assert game.parts(other.position(1) + position + "nim 7" + game.position(2)) == [4, 2]
    for misuse in [pickle.dumps, grundy.Rule, lambda position: Position(position, 3), lambda _: grundy.solve(game, 4)]:
        with pytest.raises(TypeError, match="Game"):
            misuse(position)


def test_a_game_can_be_pickled_and_extended():
    game = Game(kayles)
    assert grundy.solve(game.position(9)).value == pickle.loads(pickle.dumps(game)).value(9) == 4

    class Unsplit(Game):
        def options(self, position):
            return (option for option in super().options(position) if 0 in option)

    assert Unsplit(kayles).value(9) == 0


QUESTIONS = [
    lambda game, start: game.value(start),
    lambda game, start: grundy.solve(game.position(start) + "nim 1"),
    lambda game, start: grundy.solve(game.position(start) + "nim 1", misere=True),
    lambda game, start: grundy.explain(game.position(start)),
    lambda game, start: grundy.choose(game.position(start)),
    lambda game, start: grundy.genus(game.position(start)),
]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("kind", [KeyError, StopIteration, KeyboardInterrupt])
def test_an_exception_passes_through_the_library(question, kind):
    error, fails = kind("mine"), [True]

    def faulty(n):
        if n == 3 and fails:
            raise error
        return kayles(n)

    game = Game(faulty)
    with pytest.raises(kind) as caught:
        question(game, 6)
    assert caught.value is error and traceback.extract_tb(error.__traceback__)[-1].name == "faulty"
    fails.clear()
    assert question(game, 6) and game.value(6) == 3


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_sorted_list_is_named_as_the_mistake(question):
    def nim(heaps):
        for i, heap in enumerate(heaps):
            for left in range(heap):
                yield sorted((*heaps[:i], left, *heaps[i + 1 :]))

    with pytest.raises(InputError, match=r"the list \[0, 2\], which is a split(?s:.*)tuple\(sorted") as caught:
        question(Game(nim), (1, 2))
    assert isinstance(caught.value, TypeError) and "not iterable" in str(caught.value.__cause__)


def test_a_tuple_may_truly_split_into_numbers():
    assert (
        Game(lambda position: [list(position)] if isinstance(position, tuple) else range(position)).value((2, 2)) == 1
    )


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_cycle_is_refused_by_every_question(question):
    with pytest.raises(InputError, match="for ever|never end"):
        question(Game(lambda n: [(n + 1) % 3]), 0)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("limits, kind", [(Limits(time=0.02), "time"), (Limits(memory=10**6), "memory")])
def test_limits_hold(misere, limits, kind):
    with pytest.raises(LimitError) as caught:
        grundy.solve(Game(lambda n: [n + 1]).position(0), misere=misere, limits=limits)
    assert caught.value.kind == kind


def test_deep_play_needs_no_stack():
    countdown = Game(lambda n: [n - 1] * (n > 0))
    assert [grundy.solve(countdown.position(20_001), misere=misere).outcome for misere in (False, True)] == ["N", "P"]


def test_the_function_may_ask_its_own_game():
    @Game
    def greedy(n):
        return [left for left in range(n) if left % 2 or greedy.value(left) < 2]

    values = []
    for _ in range(30):
        values.append(grundy.mex(value for left, value in enumerate(values) if left % 2 or value < 2))
    assert greedy.value(29) == values[29] > 2


@pytest.mark.parametrize("spell", [int, str])
def test_threads_can_share_a_game(spell):
    game = Game(lambda row: ([spell(left), spell(right)] for left, right in kayles(int(row))))
    sizes, interval = range(100, 124), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as threads:
            by_value = threads.map(lambda n: game.value(spell(n)), sizes[::2])
            by_solve = threads.map(lambda n: grundy.solve(game.position(spell(n)), moves=0).value, sizes[1::2])
            found = [*by_value, *by_solve]
    finally:
        sys.setswitchinterval(interval)
    assert found == grundy.values("kayles", 124)[[*sizes[::2], *sizes[1::2]]].tolist()
