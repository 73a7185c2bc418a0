"""Parts of a rule's positions, and data in the forms that it comes in."""

import pickle

import pandas as pd
import pytest

import grundy
from grundy import Comparison, Count, InputError, LimitError, Limits, LosingSum, NotationWarning


def test_a_region_is_a_slice_of_the_whole_table():
    whole = grundy.values("wythoff", 9)
    assert (grundy.values("wythoff", 9, start=3) == whole[3:, 3:]).all()
    assert (grundy.values("wythoff", 9, within={"b": 4}) == whole[:, 4]).all()
    assert (grundy.values("wythoff", within={"a": range(2, 5), "b": "1..K"}, let={"K": 6}) == whole[2:5, 1:7]).all()
    assert grundy.values("wythoff", 9, where="a==b").tolist() == whole.diagonal().tolist()
    assert grundy.values("nim", 9, where="n>9").tolist() == []
    assert grundy.values("nim", 10**15 + 1, start=10**15).tolist() == [10**15, 10**15 + 1]


def test_losing_positions_are_listed_summed_and_counted():
    region = {"within": {"a": range(1, 5)}, "where": "a<b"}
    assert grundy.losing("wythoff", 20, **region) == [(1, 2), (3, 5), (4, 7)]
    assert grundy.sum_over_losing("wythoff", "a|b", 20, **region) == LosingSum(17, 3)
    assert grundy.count("wythoff", sizes=range(21), **region) == Count(3, 67)
    assert grundy.count("take 1..3", sizes=range(10), misere=True) == Count(3, 7)
    assert grundy.losing(lambda n: range(max(n - 3, 0), n), 9, start=2, misere=True) == [5, 9]


def test_a_period_along_one_coordinate_survives_a_pickle():
    found = grundy.period("wythoff", 60, within={"a": 1})
    for period in [found, pickle.loads(pickle.dumps(found))]:
        assert (period.status, period.period, period.saltus) == ("observed", 3, 3)
        assert period.repeating_values() == [1, 2, 0] and "a = 1" in period._repr_html_()


def test_data_is_compared_by_its_labels():
    series = pd.Series([1, 2, 0], index=[4, 5, 6])
    assert grundy.compare("take 1,2", series) == grundy.compare("take 1,2", {4: 1, 5: 2, 6: 0}) == Comparison(3)
    assert grundy.compare("take 1,2", pd.Series([0, 1, 2, 1])) == Comparison(3, 3, 0, 1)
    assert grundy.compare("take 1,2", pd.DataFrame({"heap": [3, 4], "value": [0, 1]})) == Comparison(2)
    assert grundy.compare("wythoff", [[0, 1, 2], [1, 2, 0]]) == Comparison(6)
    assert grundy.compare("wythoff", [0, 1, 1, 2, 2, 2, 3, 0, 0, 3], antidiagonals=True) == Comparison(10)
    assert grundy.compare("wythoff", [(1, 2), (3, 5)], losing=True)
    assert grundy.compare("take 1,2", formula="n%3==1", losing=True, misere=True)


def test_a_judges_input_is_text_or_a_file(tmp_path):
    (tmp_path / "in").write_bytes(b"2\r\n2\r\n3 3\r\n1\r\n7\r\n")
    assert list(map(str, grundy.read_contest(tmp_path / "in", "nim"))) == ["nim 3 3", "nim 7"]
    with pytest.raises(InputError, match="announces 3 cases"):
        grundy.read_contest("3\n2\n3 3\n", "nim")


@pytest.mark.parametrize(
    "question, hint",
    [
        (lambda: grundy.solve("misere nim 2 2"), "misere=True"),
        (lambda: grundy.period("wythoff", 9), 'within={"b": 1}'),
        (lambda: grundy.values("take 1..K", 9), "`let`"),
        (lambda: grundy.compare("nim", "kayles", misere=True), "losing=True"),
    ],
)
def test_a_hint_names_an_argument_and_no_flag(question, hint):
    with pytest.raises(InputError) as caught:
        question()
    assert hint in caught.value.hint and "--" not in caught.value.hint


def test_doubtful_words_warn():
    assert grundy.solve("take 1, 3 or 4", 7).value == 0
    with pytest.warns(NotationWarning, match="take squares"):
        grundy.values("take n^2", 5)
    with pytest.warns(NotationWarning, match="n==1 or n==2"):
        grundy.values("nim", 5, where="n==1 or 2")


@pytest.mark.parametrize("question", [grundy.values, grundy.losing])
def test_the_time_limit_ends_a_list_from_a_period(question):
    with pytest.raises(LimitError) as caught:
        question("take 1,2", 10**8, limits=Limits(time=0.01))
    assert caught.value.kind == "time"
