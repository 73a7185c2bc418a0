"""The genus, certificates, the computer's move, and long work."""

import json
import multiprocessing

import pytest

import grundy
from grundy import InputError, LimitError, Limits


def test_the_genus_of_kayles():
    """The symbols are from Winning Ways, chapter 13."""
    found = grundy.genera("kayles", 6)
    assert [str(genus) for genus in found[1:]] == ["1^031", "2^20", "3^31", "1^031", "4^146", "3^31"]
    wild = grundy.genus("kayles", 5)
    assert (wild, wild.value, wild.tame) == (found[5], 4, False)
    assert [wild.exponent(heaps) for heaps in range(6)] == [1, 4, 6, 4, 6, 4]


def test_a_certificate_is_checked_as_text_or_as_a_file(tmp_path):
    certificate, path = grundy.period("kayles").certificate(), tmp_path / "kayles.json"
    path.write_text(certificate, encoding="utf-16")
    assert grundy.verify(certificate) == grundy.verify(path) and grundy.verify(path)
    assert grundy.verify(grundy.quotient("0.75").certificate)
    assert not grundy.verify(json.dumps({**json.loads(certificate), "rule": "0.07"}))
    with pytest.raises(grundy.FileError, match="nowhere"):
        grundy.verify(tmp_path / "nowhere")
    with pytest.raises(InputError, match="Path"):
        grundy.verify(str(path))
    with pytest.raises(TypeError, match="not proved"):
        grundy.verify(grundy.period("officers", 100).certificate())


def test_the_computer_wins_won_positions():
    for seed in range(10):
        for misere in (False, True):
            assert grundy.solve(grundy.choose("nim 1 1 5", seed=seed, misere=misere).to, misere=misere).outcome == "P"
    beginner = [grundy.choose("nim 9 30", level="beginner", seed=seed) for seed in range(40)]
    assert {grundy.solve(move.to).outcome for move in beginner} == {"N", "P"}
    assert beginner[7] == grundy.choose("nim", 9, 30, level="beginner", seed=7)
    assert grundy.choose("nim 0") is None
    with pytest.raises(InputError, match="beginner"):
        grundy.choose("nim 1", level="easy")


def test_winning_moves_are_counted_on_request():
    answer = grundy.solve("nim", [1] * 51, moves=2, count_moves=True)
    assert (len(answer.winning_moves), answer.winning_move_count) == (2, 51)
    assert grundy.solve("nim 1").winning_move_count is None


def threaded_value(heap):
    return grundy.solve("0.007", heap, moves=0, limits=Limits(threads=2)).value


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_starts_its_own_threads():
    threaded_value(20_000)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        in_child = pool.apply_async(threaded_value, (30_000,)).get(timeout=120)
        pool.apply_async(grundy.clear_cache).get(timeout=120)
    assert in_child == threaded_value(30_000)


def test_a_time_limit_says_how_long_the_work_needs():
    with pytest.raises(LimitError, match=r"at this pace it needs"):
        grundy.values("0.007", 10**8, limits=Limits(time=0.5))


def test_a_checkpoint_is_taken_up_by_a_later_call(tmp_path):
    path = tmp_path / "officers"
    with pytest.raises(LimitError):
        grundy.values("officers", 10**9, limits=Limits(time=0.2), checkpoint=path)
    saved = path.stat().st_size
    assert grundy.values("0.6", 300, checkpoint=str(path)).tolist() == grundy.values("0.6", 300).tolist()
    assert grundy.period("officers", 300, checkpoint=path).status == "unknown"
    assert path.stat().st_size >= saved > 300
    with pytest.raises(grundy.FileError, match="not for kayles"):
        grundy.period("kayles", checkpoint=path)


def test_a_search_goes_on_from_its_checkpoint(tmp_path):
    path = tmp_path / "cram"
    assert grundy.solve("cram 4x5", checkpoint=path) == grundy.solve("cram 4x5", checkpoint=path)
    assert grundy.solve("cram 4x5", checkpoint=path).value == 2 and path.stat().st_size > 1000
    for position, options in [("cram 2x3", {"misere": True}), ("nim 3", {})]:
        with pytest.raises(InputError, match="checkpoint"):
            grundy.solve(position, checkpoint=tmp_path / "never", **options)
    assert list(tmp_path.iterdir()) == [path]


def test_an_interrupted_call_saves_its_work(tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grundy.period("0.007", progress=interrupt, checkpoint=tmp_path / "run")
    assert (tmp_path / "run").stat().st_size > 200
