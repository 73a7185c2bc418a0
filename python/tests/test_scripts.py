import os
import shutil
import subprocess
from pathlib import Path

import pytest

NODE = shutil.which("node")


@pytest.mark.skipif(not NODE or os.name != "posix", reason="the scripts need bash and Node.js")
@pytest.mark.parametrize(
    "version, will_do",
    [
        ("18.20.8", False),
        ("20.18.3", False),
        ("20.19.0", True),
        ("21.7.3", False),
        ("22.11.0", False),
        ("22.12.0", True),
        ("24.0.0", True),
    ],
)
def test_the_scripts_accept_the_versions_of_node_that_vite_does(tmp_path, version, will_do):
    disguise = tmp_path / "disguise.cjs"
    disguise.write_text(f'Object.defineProperty(process.versions, "node", {{ value: "{version}" }});')
    checked = subprocess.run(
        ["bash", "-c", "source scripts/needs; need_node"],
        check=False,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "NODE_OPTIONS": f'--require "{disguise}"'},
        capture_output=True,
        text=True,
    )
    assert (checked.returncode == 0, "22.12" in checked.stderr) == (will_do, not will_do)
