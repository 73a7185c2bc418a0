import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import grundy
from grundy import InputError, Limits, Nimber, Position, Rule


class Index:
    """An integer that is nothing but `__index__`."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_an_answer_names_moves_that_can_be_played():
    answer = grundy.solve("kayles row 1011111111111")
    assert (answer.outcome, answer.value, answer.more_moves) == ("N", 7, False)
    assert [str(move) for move in answer.winning_moves] == ["pin 6", "pin 10"]
    for move in answer.winning_moves:
        assert answer.position.play(move) == answer.position.play(move.name) == move.to
        assert grundy.solve(move.to).outcome == "P"
    assert grundy.solve("nim 1 1 1", moves=0).more_moves
    assert len(grundy.solve("nim", [1] * 51, moves=None).winning_moves) == 51


def test_misere_play_and_draws():
    assert (grundy.solve("nim 1 1 1", misere=True).outcome, grundy.solve("nim 1 1 1").outcome) == ("P", "N")
    drawn = grundy.solve("digraph edges a-b b-a at a")
    assert (drawn.outcome, drawn.value, drawn.drawing_move.origin) == ("D", None, drawn.position)


def test_positions_are_values():
    position = Position("Nim(3, 4)") + "kayles 5"
    assert position == "nim 3 4" + Position("kayles 5") == sum([Position("nim", 3, 4), Rule("kayles")(5)])
    assert len({position, Position(str(position)), Position("nim 3")}) == 2
    assert eval(repr(position)) == position
    with pytest.raises(TypeError):
        position + 3
    for thing in [position, Rule("take K", let={"K": 3}), grundy.solve(position), position.moves()[0], Nimber(2**70)]:
        assert pickle.loads(pickle.dumps(thing)) == thing == copy.deepcopy(thing)
        assert hash(copy.copy(thing)) == hash(thing)
        assert b"grundy._" not in pickle.dumps(thing)


def test_moves_give_the_mex():
    for text in ["kayles 7", "cram 2x3 + nim 2", "wythoff 3 5", "node-kayles petersen"]:
        position = Position(text)
        assert grundy.mex(grundy.solve(move.to).value for move in position.moves()) == grundy.solve(text).value
    assert len(Position("nim 10^30").moves(3)) == 3
    with pytest.raises(grundy.LimitError):
        Position("nim 10^30").moves()
    with pytest.raises(InputError, match="only 4 remain"):
        Position("nim 3 4").play("take 5 from heap 2")
    with pytest.raises(InputError, match="another position"):
        Position("nim 3 4").play(Position("nim 9").moves()[0])


@pytest.mark.parametrize("kind", [int, np.uint8, np.int64, Index, Nimber, float, str, np.array])
def test_any_integer_will_do(kind):
    assert grundy.solve("nim", kind(11), [kind(7), kind(5)], moves=kind(1)).value == 9
    assert grundy.values("kayles", kind(3)).tolist() == [0, 1, 2, 3]
    assert grundy.period("kayles", kind(250), limits=Limits(threads=kind(1))).period == 12
    assert Nimber(kind(6)).sqrt() == 4


def test_integers_have_any_size():
    huge = 10**5000
    answer = grundy.solve("nim", huge, 1)
    assert answer.value == huge + 1 and "5001 digits" in repr(answer)
    assert Position("nim", np.array([3, 4])) == Position("nim", (3, 4)) == Position("nim 3 4")
    assert str(Position("(a,b) -> (a-1,b) | (a,b-1)", (1, 2), (3, 4))).endswith("from (1,2) (3,4)")
    for bad, error in [(-1, InputError), (2.5, InputError), (1e30, InputError), (None, TypeError)]:
        with pytest.raises(error):
            grundy.solve("nim", bad)


def test_an_error_keeps_its_message_and_its_pointer():
    with pytest.raises(ValueError) as caught:
        grundy.solve("cram 2×2 + kayls 5")
    for error in [caught.value, pickle.loads(pickle.dumps(caught.value))]:
        assert (type(error), error.kind, error.text[slice(*error.span)]) == (InputError, "input", "kayls")
        assert str(error).splitlines() == [
            "there is no game named `kayls`",
            "  cram 2×2 + kayls 5",
            "             ^^^^^",
            "hint: did you mean `kayles`?",
        ]
    with pytest.raises(TypeError, match='a code is text, as in "0.77"'):
        grundy.period(0.77)
    with pytest.raises(grundy.FileError):
        grundy.solve("node-kayles file nowhere.txt")
    with pytest.raises(grundy.LimitError, match=r"Limits\(time=") as caught:
        grundy.solve("officers 10^30", limits=Limits(time=0.05))
    assert caught.value.kind == "time"


def test_a_doubtful_spelling_warns_at_the_caller():
    with pytest.warns(grundy.NotationWarning, match="row") as caught:
        grundy.solve("kayles 1011111111111")
    assert [warning.filename for warning in caught] == [__file__]


def test_nimbers_are_a_field():
    numbers = [Nimber(value) for value in [0, 1, 2, 3, 7, 12, 255, 2**64 + 5]]
    for a in numbers:
        assert a.sqrt() ** 2 == a == -a and a + a == a - a == 0 and a**0 == 1 and a**3 == a * a * a
        for b in numbers:
            assert a + b == int(a) ^ int(b) and a * b == b * a
            assert all(a * (b + c) == a * b + a * c and (a * b) * c == a * (b * c) for c in numbers)
            assert not b or (a / b * b == a and b**-2 * b * b == 1)
    assert (Nimber(8) * 8, np.int64(2) * Nimber(2), f"{Nimber(5):b}") == (13, Nimber(3), "101")
    assert sorted([Nimber(3), 1]) == [1, 3] and {Nimber(3): "x"}[3] == "x"
    with pytest.raises(ZeroDivisionError):
        1 / Nimber(0)
    with pytest.raises(TypeError):
        Nimber(1) + 0.5


@pytest.mark.parametrize(
    "text",
    [
        "nim 3 200 + kayles 2 3 + kayles row 101 + treblecross row .X..",
        "cram board ..#/... + chomp rows 3 1 + ruler HTH + ruler by ruler HT/TH",
        "welter 1 4 + staircase 0 2 + wythoff 2 3 + hackenbush path 4 + digraph edges a-b b-c at a a",
        "take 1..n/2 if k<n and n>1 from 9",
        "hackenbush edges 0-0 0-1 0-1",
        "kayles 10^30",
        "nim 0",
    ],
)
def test_what_a_notebook_shows_is_well_formed(text):
    for thing in [Position(text), grundy.solve(text), grundy.explain(text)]:
        words = "".join(ElementTree.fromstring(thing._repr_html_()).itertext())
        assert text[:8] in words
    assert "k<n" not in text or "k<n" in words


def test_an_explanation_comes_in_each_markup():
    working = grundy.explain("nim 11 7 5")
    assert "11 xor 7 xor 5 = 9" in working.text and r"11 \oplus 7" in working.latex
    assert "11 ⊕ 7 ⊕ 5 = 9" in working.html and "11 ⊕ 7 ⊕ 5 = 9" in working.markdown
