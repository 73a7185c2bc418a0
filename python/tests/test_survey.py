import os
import signal
import subprocess
import sys

import pandas
import pytest
from distributed import Client, LocalCluster

import grundy


def command(*words):
    return subprocess.run([sys.executable, "-m", "grundy", *words], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", ["survey.csv", "survey.jsonl"])
def test_the_file_is_the_commands_own(tmp_path, name):
    ours, theirs = tmp_path / f"ours-{name}", tmp_path / f"theirs-{name}"
    found = grundy.survey("0.??", 3000, output=ours)
    command("survey", "0.??", "--to", "3000", "--output", theirs)
    assert ours.read_bytes() == theirs.read_bytes() and grundy.load_survey(ours, theirs) == found
    assert "64 were done before" in command("survey", "0.??", "--to", "3000", "--output", ours).stdout
    computed = []
    assert len(grundy.survey("?.??", 3000, output=theirs, progress=lambda done, _: computed.append(done))) == 128
    assert computed == list(range(65, 129))


def test_results_load_into_pandas_without_loss():
    found = grundy.survey(["kayles", grundy.Rule("0.10"), "take 1..10^30", "0.6", "=oops", "wythoff"], 1000)
    assert [row.status for row in found] == ["proved"] * 3 + ["unknown", "failed", "failed"]
    assert found[".100"] is found[1] and "&#x27;=oops" in found._repr_html_()
    frame = found.to_pandas().set_index("rule")
    assert frame.period["take 1.." + str(10**30)] == 10**30 + 1
    assert frame.preperiod["kayles"] == 71 and frame.preperiod["0.6"] is pandas.NA and frame.preperiod.dtype == "Int64"


def test_patterns_and_budgets():
    assert [row.rule for row in grundy.survey("take 1,?", amounts=range(1, 5))] == ["take 1,2", "take 1,3", "take 1,4"]
    assert grundy.survey("0.06", limits=grundy.Limits(time=0.1))[0].stopped_by == "time"
    with pytest.raises(grundy.InputError, match="amounts=range"):
        grundy.survey("take ?")
    with pytest.raises(grundy.InputError):
        grundy.survey("0.?x")


def test_a_survey_that_is_stopped_keeps_its_results_and_frees_its_file(tmp_path):
    path = tmp_path / "survey.csv"

    def stop(done, _total):
        if done == 10:
            assert len(grundy.load_survey(path)) == 10
            with pytest.raises(grundy.FileError, match="another process"):
                grundy.survey("0.1", output=path)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grundy.survey("0.??", 3000, output=path, progress=stop)
    assert len(grundy.load_survey(path)) == 10
    assert grundy.survey("0.??", 3000, output=path) == grundy.survey("0.??", 3000)


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, local_directory=str(tmp_path), **options) as cluster, Client(cluster) as client:
        workers, unfinished = client.run(os.getpid), []

        def kill_one(done, _total):
            if done == 20:
                unfinished.extend(client.processing().items())
                os.kill(workers[max(unfinished, key=lambda item: len(item[1]))[0]], signal.SIGKILL)

        found = grundy.survey("0.?6?", 30_000, client=client, output=tmp_path / "cluster.csv", progress=kill_one)
        assert len(set(workers.values()) - {os.getpid()}) == 2 and any(tasks for _, tasks in unfinished)
        assert len(set(workers.values()) & set(client.run(os.getpid, on_error="ignore").values())) == 1
    assert found == grundy.survey("0.?6?", 30_000, output=tmp_path / "local.csv")
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()
