"""The server in a real editor, set up as docs/editors.md says."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import REPOSITORY, source_block, write_spec

pytestmark = pytest.mark.external

BASE = (
    source_block("namespace sycl::ext::acme {\nenum class tier { low };\n}")
    + "\n[[tiers]]\nA `tier`."
)
LANES = (
    source_block("namespace sycl::ext::acme {\nint lane_count(const device& dev, tier level);\n}")
    + "\n_Returns:_ The lanes (é😀中) of `dev`, by link:sycl_ext_acme_base.asciidoc#tiers[tier].\n"
    + "\n_Throws:_ An `exception` with `errc::invalid` if `dev` does not have `aspect::fp64`.\n"
)


def test_an_authors_session(tmp_path):
    nvim = os.environ.get("SYCLSPEC_NVIM") or shutil.which("nvim")
    if not nvim:
        pytest.skip("needs Neovim 0.11 or later, on PATH or in SYCLSPEC_NVIM")
    write_spec(tmp_path / "supported", BASE, "sycl_ext_acme_base")
    write_spec(tmp_path / "supported", LANES)
    manual = (REPOSITORY / "docs/editors.md").read_text()
    (tmp_path / "init.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        **{f"XDG_{kind}_HOME": str(tmp_path / ".nvim") for kind in ("STATE", "DATA", "CONFIG")},
    }
    command = [
        nvim,
        "--headless",
        "-n",
        "-u",
        "init.lua",
        "-l",
        Path(__file__).with_name("session.lua"),
    ]
    run = subprocess.run(
        command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    assert seen.pop("fixed").startswith("_Returns:_ The lanes")
    assert "sycl::ext::acme::lane_count" in seen.pop("hover")
    assert "Specification" in seen.pop("outline")
    assert "feature_not_supported" in seen.pop("completion")
    assert seen == {
        "label": "Retruns",
        "parameter": "devise",
        "compiled": "devise",
        "definition": "tier",
        "neighbour": "sycl_ext_acme_base.asciidoc#tiers",
    }
