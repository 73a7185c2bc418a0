"""Laws: guessed, written as functions, and assumed."""

import pickle
import shutil
import subprocess

import pytest

import grundy
from grundy import AssumptionWarning, InputError, Limits

RULE, LAW = "take 1..n/3", "n/3 if n%3==0 else G(n-n/3-1)"
SMALL = Limits(memory=2**21)
# A rule, the end of its table, and whether the P-positions are asked for.
GAMES = [
    (RULE, 2000, False),
    ("take 1..n/4", 5000, True),
    ("kayles", 200, False),
    ("n -> n/d for d in 2..6 if n>0", 20000, False),
    ("n -> n/d for d in divisors(n) if d>1", 1000, False),
    ("wythoff", 80, True),
    ("(n,m) -> (n-k,2*k) for k in 1..min(n,m)", 60, True),
]


@pytest.fixture(scope="module")
def guesses():
    return [grundy.guess(rule, to, losing=losing) for rule, to, losing in GAMES]


def table(guess):
    """Each position that is small enough, with its value, or with whether it loses."""
    values = grundy.values(guess.game, 40 if len(guess.variables) > 1 else 300)
    positions = [divmod(place, 41) if values.ndim > 1 else (place,) for place in range(values.size)]
    cells = values.ravel() == 0 if guess.asked == "losing" else values.ravel()
    return positions, [int(cell) for cell in cells]


def test_a_guess_predicts_and_shows_itself():
    found = grundy.guess(RULE, 2000)
    assert (found.status, found.law.checked_to, found.predict(3 * 10**30)) == ("observed", 2000, 10**30)
    assert "It is not proved" in found._repr_html_()
    assert pickle.loads(pickle.dumps(found)) == found
    assert grundy.guess("take 1..3", misere=True).predict(10**20 + 1) == "P"
    assert grundy.guess("nim $n $(2*n) $(3*n)", 500, losing=True).predict(2**70 + 5) == "P"


def test_without_a_law_there_are_views():
    found = grundy.guess("take squares if k<n+1", 300, limits=SMALL)
    assert not found and found.status == "unknown"
    assert found.views["Heaps by value"]["0"].startswith("0 2 5 7 10")
    assert "k&lt;n" in found._repr_html_()
    with pytest.raises(InputError, match="no law"):
        found.predict(5)


def test_the_python_functions_give_the_tables(guesses):
    for guess in guesses:
        names = {}
        exec(guess.law.python, names)  # noqa: S102 - the function is what is under test
        function = names["P" if guess.asked == "losing" else "G"]
        positions, cells = table(guess)
        assert [int(function(*position)) for position in positions] == cells, guess


@pytest.mark.skipif(not shutil.which("g++"), reason="it needs a C++ compiler")
def test_the_cpp_functions_give_the_tables(guesses, tmp_path):
    source, calls, expected = "#include <algorithm>\n#include <cstdio>\n#include <numeric>\n#include <vector>\n", "", []
    for place, guess in enumerate(guesses):
        source += f"namespace law{place} {{\n{guess.law.cpp}}}\n"
        arguments = "i / 41, i % 41" if len(guess.variables) > 1 else "i"
        cells = table(guess)[1]
        call = f"law{place}::{'P' if guess.asked == 'losing' else 'G'}({arguments})"
        calls += f'for (int i = 0; i < {len(cells)}; i++) std::printf("%d ", int({call}));\n'
        expected += cells
    (tmp_path / "laws.cpp").write_text(f"{source}int main() {{\n{calls}}}\n")
    subprocess.run(["g++", "-std=c++17", "-o", "laws", "laws.cpp"], cwd=tmp_path, check=True)
    printed = subprocess.run([tmp_path / "laws"], capture_output=True, check=True).stdout
    assert [int(word) for word in printed.split()] == expected


def test_an_assumed_answer_says_so():
    answer = grundy.solve(RULE, 3 * 10**17, assume=grundy.guess(RULE, 2000), limits=SMALL)
    assert (answer.value, len(answer.winning_moves)) == (10**17, 1)
    assert "not proved" in answer.assumed and "not proved" in answer._repr_html_()
    with pytest.warns(AssumptionWarning, match="not proved"):
        assert grundy.values(RULE, 3 * 10**12, start=3 * 10**12, assume=LAW, limits=SMALL).tolist() == [10**12]
    with pytest.warns(AssumptionWarning):
        assert grundy.losing(RULE, 100, assume=LAW, limits=SMALL) == grundy.losing(RULE, 100)
    with pytest.warns(AssumptionWarning):
        assert grundy.count(RULE, 2, range(50), assume=LAW, limits=SMALL) == grundy.count(RULE, 2, range(50))


def test_a_wrong_law_is_refused_and_any_can_be_compared():
    with pytest.raises(InputError, match="the value of 1 is 0, and it gives 1"):
        grundy.solve(RULE, 9, assume="n%3")
    assert grundy.compare(RULE, formula=LAW)
