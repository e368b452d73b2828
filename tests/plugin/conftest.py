import json
import os
import shutil
from pathlib import Path

import pytest

from support import run_syclspec, source_block, write_spec
from syclspec.config import Config
from syclspec.conformance.devices import find_devices
from syclspec.implementations.implementation import find_implementation

# A real extension, in as few words as the tests need.
INTERFACE = "\n'''\n".join(
    source_block(
        f"namespace sycl::ext::intel::info::device {{\n"
        f"struct {name} {{ using return_type = {type}; }};\n}}"
    )
    + clauses
    for name, type, clauses in [
        ("device_id", "uint32_t", "\n_Returns:_ A number.\n"),
        (
            "pci_address",
            "std::string",
            "\n_Preconditions:_ It has one.\n\n_Returns:_ An address.\n",
        ),
    ]
)


@pytest.fixture(scope="session")
def cpu():
    """Intel's CPU device, which pip installs."""
    devices = find_devices(find_implementation(Config()), "opencl:cpu")
    return next(d for d in devices if not d.name.startswith(("pthread", "cpu-")))


@pytest.fixture(scope="session")
def spec(tmp_path_factory):
    return write_spec(
        tmp_path_factory.mktemp("a spec"), INTERFACE, "sycl_ext_intel_device_info", range(1, 20)
    )


@pytest.fixture(scope="session")
def conform(spec, cpu):
    """Run the command on `spec`, and give the process and its JSON."""

    def run(*arguments, cwd=None, **variables):
        options = "--device", cpu.filter, "--format=json", "--no-bundled-suites"
        done = run_syclspec(
            "conform", spec, *options, *arguments, cwd=cwd, env=os.environ | variables
        )
        assert done.stdout, done.stderr
        return done, json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def trials(tmp_path_factory):
    """The sample suite, in a project whose pytest settings would ruin a run that read them."""
    project = tmp_path_factory.mktemp("my project")
    (project / "pytest.ini").write_text("[pytest]\naddopts = --exitfirst --no-such-option\n")
    (project / "conftest.py").write_text("raise SystemExit(3)\n")
    folder = project / "my suites"
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("samples") / "trials.py", folder / "test_trials.py")
    (folder / "answer.hpp").write_text("#include <unistd.h>\n#define ANSWER 42\n")
    (folder / "trial_helper.py").write_text("ANSWER = 42\n\ndef check_answer(x):\n    assert x\n")
    (folder / "conftest.py").write_text(
        "import pytest\n\n@pytest.fixture\ndef from_conftest():\n    return 42\n"
    )
    (folder / "test_unloadable.py").write_text('Suite("sycl_ext_intel_device_info"\n')
    (folder / "test_unrelated.py").write_text("raise SystemExit(4)\n")
    return folder
