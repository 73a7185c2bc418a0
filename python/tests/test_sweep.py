import subprocess
import sys
from collections import Counter

import pytest

import grundy


def test_names_take_ranges_sets_and_any_other_values():
    found = grundy.sweep("nim $a $b $c", {"a": range(1, 4), "b": "a..3", "c": [5, 0]}, where="a+b!=4")
    places = [(a, b, c) for a in range(1, 4) for b in range(a, 4) for c in (5, 0) if a + b != 4]
    assert [tuple(row.at[name] for name in "abc") for row in found] == places
    assert found.values == [a ^ b ^ c for a, b, c in places]
    assert found.tally() == Counter(found.values)
    assert grundy.sweep("nim $a $b", {"a,b": [(1, 2), (3, 3)]}).values == [3, 0]
    assert grundy.sweep("nim $p", {"p": "primes to 7"}).values == [2, 3, 5, 7]
    assert grundy.sweep("node-kayles graph6 $g", {"g": [b"Bw\n", b"Bg\n"]}).values == [1, 2]


def test_misere_play_is_tallied_by_outcome():
    assert grundy.sweep("nim $a $b", {"a,b": "0..3"}, misere=True).tally() == {"N": 12, "P": 4}


def test_a_failure_gets_a_row_and_a_faulty_template_an_error():
    found = grundy.sweep("nim $(6/n)", {"n": range(3)})
    assert found.values == [None, 6, 3] and "division by zero" in found[0].error
    frame = found.to_pandas()
    assert list(frame["n"]) == [0, 1, 2] and list(frame["value"].isna()) == [True, False, False]
    with pytest.raises(grundy.InputError, match="kayls"):
        grundy.sweep("kayls $n", {"n": range(3)})
    with pytest.raises(grundy.InputError, match="has no values"):
        grundy.sweep("nim $m", {"n": range(3)})


def test_users_text_stays_text_in_a_notebook():
    assert "<b>" not in grundy.sweep("$p", {"p": ["nim 1", "<b>"]})._repr_html_()


@pytest.mark.parametrize("name", ["sweep.csv", "sweep.jsonl"])
def test_the_file_is_the_commands_own(tmp_path, name):
    path = tmp_path / name
    first = grundy.sweep("kayles $n", {"n": range(5)}, output=path)
    words = [sys.executable, "-m", "grundy", "sweep", "kayles $n", "--for", "n=0..7", "--output", path]
    assert "5 were done before" in subprocess.run(words, capture_output=True, text=True, check=True).stdout
    loaded = grundy.load_sweep(path)
    assert loaded[:5] == first and loaded.values == [0, 1, 2, 3, 1, 4, 3, 2]
