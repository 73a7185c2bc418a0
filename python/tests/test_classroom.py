import functools
import itertools
import random
from pathlib import Path

import nbclient
import nbformat
import pytest

import grundy
from grundy import classroom
from grundy.classroom import check


def test_positions_are_classified_as_the_definition_says():
    dice = random.Random(1939)
    sets = [set(dice.sample(range(1, 30), dice.randrange(6))) for _ in range(120)]
    for amounts in [
        *sets,
        *itertools.combinations(range(1, 13), 2),
        range(1, 7),
        range(3, 9),
        range(2, 20, 3),
        range(0),
    ]:
        wins = []
        for n in range(90):
            wins.append(any(not wins[n - k] for k in amounts if k <= n))
        assert [classroom.classify_position(n, amounts) == "N" for n in range(90)] == wins, amounts
    assert classroom.classify_position(7 * 10**5000 + 2, [4, 3, 1]) == "P"
    assert classroom.classify_position(10**18, {1, 10**12}) == "NP"[10**18 % (10**12 + 1) % 2 == 0]
    with pytest.raises(ValueError):
        classroom.classify_position(3, {0, 1})


def test_the_best_move_wins_and_leaves_its_argument():
    for heaps in map(list, itertools.product(range(6), repeat=3)):
        before, moved = list(heaps), classroom.nim_best_move(heaps)
        wins = [str(move.to) for move in grundy.solve("nim", heaps).winning_moves]
        assert heaps == before and (str(grundy.Position("nim", moved)) == wins[0] if wins else moved is None)
    assert classroom.nim_value([]) == 0


def test_the_moves_give_the_values():
    game = grundy.Game(classroom.generate_moves)
    assert all(game.value(n) == classroom.grundy(n) == classroom.grundy_memo(n) for n in range(120))
    assert [classroom.generate_moves(n) for n in range(4)] == [[], [0], [1, 0], [2, [1, 1], 1]]


def test_a_right_function_passes_in_any_style():
    def generate_moves(n):
        return [[left, n - k - left] for k in (2, 1) for left in range(n - k + 1)]

    def nim_best_move(heaps):
        moved = classroom.nim_best_move(heaps[::-1])
        return moved and moved[::-1]

    def slow(n):
        return classroom.mex(slow(a) ^ slow(b) for a, b in generate_moves(n))

    assert check(generate_moves) and check(nim_best_move) and check(functools.cache(classroom.grundy))
    assert all(check(getattr(classroom, name)) for name in classroom.__all__[2:])
    report = check(slow, against=classroom.grundy, seconds=0.05)
    assert report and "ran out" in repr(report)


def in_place(heaps):
    moved = classroom.nim_best_move(heaps)
    heaps[:] = moved or heaps
    return moved


@pytest.mark.parametrize(
    "name, function, arguments, fault",
    [
        ("classify_position", lambda n, s: "NP"[n % (max(s) + 1) == 0], (1, {2}), "gives 'N', and should give 'P'"),
        ("nim_value", sum, ([1, 1],), "gives 2, and should give 0"),
        ("nim_best_move", in_place, ([1],), "changes its argument"),
        ("nim_best_move", lambda heaps: heaps, ([],), "should give None"),
        ("generate_moves", lambda n: [rest for rest in (n - 1, n - 2) if rest >= 0], (3,), "[2, [1, 1], 1]"),
        ("mex", lambda values: max(values) + 1, ([],), "raises ValueError"),
        ("grundy_memo", lambda n: min(n, 3), (4,), "gives 3, and should give 1"),
    ],
)
def test_a_wrong_function_fails_at_its_smallest_input(name, function, arguments, fault):
    report = check(function, against=name)
    assert not report and report.arguments == arguments and fault in repr(report)


def test_the_tutorial_runs_and_prints_what_it_shows():
    def printed(notebook):
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        return "".join(
            output.get("text") or output["data"].get("text/html", "")
            for output in outputs
            if output.get("name") != "stderr"
        )

    notebook = nbformat.read(Path(__file__).parents[2] / "docs/tutorial.ipynb", as_version=4)
    kept = printed(notebook)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    assert printed(notebook) == kept and "pin 6" in kept
