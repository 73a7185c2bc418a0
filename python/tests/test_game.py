import traceback

import pytest

import grundy
from grundy import Game


def kayles(n):
    for rest in (n - 1, n - 2):
        yield from ([left, rest - left] for left in range(rest + 1))


def test_splits_give_the_values_of_the_named_game():
    assert grundy.values(kayles, 150).tolist() == grundy.values("kayles", 150).tolist()
    assert grundy.compare(kayles, "kayles", 90) and grundy.compare("0.77", Game(kayles), 90)
    assert grundy.compare(kayles, "0.07").first_difference == 1
    assert grundy.losing(lambda n: [n - k for k in (1, 2) if k <= n], 7) == [0, 3, 6]


def test_a_sum_has_every_winning_move():
    answer = Game(kayles).solve(1, 11)
    assert (answer.outcome, answer.value, answer.winning_moves) == ("N", 7, [[1, 3, 7], [1, 7, 3]])
    assert Game(kayles).solve([4, 1]) == grundy.GameAnswer("P", 0, [])


def test_a_position_is_anything_hashable():
    @Game
    def wythoff(position):
        a, b = position
        for k in range(1, max(a, b) + 1):
            yield from (option for option in [(a - k, b), (a, b - k), (a - k, b - k)] if min(option) >= 0)

    assert [[wythoff.value((a, b)) for b in range(9)] for a in range(9)] == grundy.values("wythoff", 8).tolist()
    assert Game(lambda word: [None] if word else None).value("x") == 1
    assert Game(lambda n: [[]] * n).value(3) == 1
    with pytest.raises(TypeError, match="hashable"):
        Game(lambda n: [{n - 1}]).value(1)


def test_play_may_be_deep_and_each_position_is_asked_once():
    asked = []

    @Game
    def countdown(n):
        asked.append(n)
        return [n - k for k in (1, 2) if k <= n]

    assert countdown.value(200_000) == 2 and countdown.value(100) == 1
    assert len(asked) == len(set(asked)) == 200_001


@pytest.mark.parametrize("kind", [KeyError, TypeError, StopIteration, KeyboardInterrupt])
@pytest.mark.parametrize("is_lazy", [False, True])
def test_an_exception_arrives_intact_and_spoils_nothing(kind, is_lazy):
    error, fails = kind("mine"), [True]

    def faulty(n):
        if n == 3 and fails:
            raise error
        return kayles(n)

    def lazy(n):
        yield from faulty(n)

    game = Game(lazy if is_lazy else faulty)
    with pytest.raises(BaseException) as caught:
        game.value(9)
    # Python itself wraps a StopIteration that leaves a generator.
    arrived = caught.value.__cause__ if is_lazy and kind is StopIteration else caught.value
    assert arrived is error and traceback.extract_tb(error.__traceback__)[-1].name == "faulty"
    fails.clear()
    assert game.value(9) == 4


def test_play_that_never_ends_is_refused():
    with pytest.raises(grundy.InputError, match="0 -> 1 -> 2 -> 0"):
        Game(lambda n: [(n + 1) % 3]).value(0)
    with pytest.raises(grundy.LimitError, match="most_positions"):
        Game(lambda n: [n + 1], most_positions=1000).value(0)
