import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

OPEN_THE_CPU = """
import sys
sys.prefix = sys.argv[1]
from syclspec.implementations.devices import load_cpu_driver
load_cpu_driver()
import os
assert os.system('test -z "$OCL_ICD_FILENAMES"') == 0
import dpctl
devices = dpctl.get_devices("opencl", "cpu")
print(dpctl.SyclQueue(next(d for d in devices if "Intel" in d.sycl_platform.name)).backend)
"""


@pytest.fixture(scope="module")
def prefix_with_a_space(tmp_path_factory):
    libraries = tmp_path_factory.mktemp("env") / "my env/lib"
    libraries.mkdir(parents=True)
    for path in Path(sys.prefix, "lib").iterdir():
        (shutil.copy if path.name == "libintelocl.so" else os.symlink)(path, libraries / path.name)
    yield libraries.parent
    shutil.rmtree(libraries)


@pytest.mark.parametrize("cache", ["cache", "my cache"])
def test_the_driver_opens_from_a_path_with_a_space(prefix_with_a_space, tmp_path, cache):
    settings = {"SYCLSPEC_CACHE_DIR": tmp_path / cache, "TMPDIR": tmp_path, "OCL_ICD_FILENAMES": ""}
    command = [sys.executable, "-c", OPEN_THE_CPU, prefix_with_a_space]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert "opencl" in done.stdout, done.stderr
