"""Reading pauses the garbage collector, and leaves it as the caller had it."""

import gc

import pytest

import syclspec


@pytest.fixture
def collections():
    started = []

    def record(phase, _):
        if phase == "start":
            started.append(phase)

    gc.callbacks.append(record)
    yield started
    gc.callbacks.remove(record)
    gc.enable()


def test_a_long_spec_is_not_walked_again_and_again(read, collections):
    functions = "".join(f"int f{n}(int a);\n" for n in range(1000))
    extension = read(f"```c++\nnamespace sycl::ext::acme {{\n{functions}}}\n```")
    assert len(collections) <= 3  # before and after, at most
    assert len(extension.declarations) == 1000


@pytest.mark.parametrize("enabled", [True, False])
def test_the_callers_setting_survives_a_refusal(tmp_path, collections, enabled):
    if not enabled:
        gc.disable()
    with pytest.raises(syclspec.SyclspecError):
        syclspec.load(tmp_path / "sycl_ext_acme_absent.adoc")
    assert gc.isenabled() == enabled
