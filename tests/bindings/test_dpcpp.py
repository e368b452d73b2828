"""Modules of the bundled specs, on the real DPC++ and its CPU device."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import syclspec
from support import source_block, write_spec
from syclspec import bindings, bundled


@pytest.fixture(scope="module")
def bundled_module(generated_module):
    return lambda name: generated_module(next(bundled.SPECS.glob(f"*/{name}.*")))


def cache_sizes_of_first_cpu():
    sizes = {}
    for index in Path("/sys/devices/system/cpu/cpu0/cache").glob("index*"):
        if (index / "type").read_text().strip() != "Instruction":
            kibibytes = int((index / "size").read_text().strip().removesuffix("K"))
            sizes[int((index / "level").read_text())] = kibibytes * 1024
    return sizes


def test_cache_size_is_what_the_system_reports_with_no_variable_set(tmp_path):
    (spec,) = bundled.SPECS.glob("*/sycl_ext_oneapi_cache_size.*")
    syclspec.generate_files(spec, output=tmp_path, targets=["python"])
    program = (
        "import dpctl\n"
        "from sycl_ext_oneapi_cache_size import CacheLevel, cache_size\n"
        "print(*(cache_size(dpctl.SyclDevice('cpu'), level) for level in CacheLevel))\n"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path / "python",
        # An empty folder of vendors leaves only the driver that the module itself must find.
        env={k: v for k, v in os.environ.items() if not k.startswith("OCL_")}
        | {"OCL_ICD_VENDORS": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    reported = cache_sizes_of_first_cpu()
    assert reported[2] > 0
    assert done.stdout.split() == [str(reported.get(n, 0)) for n in (1, 2, 3, 4)], done.stderr


def test_num_compute_units(bundled_module, dpctl):
    module = bundled_module("sycl_ext_oneapi_num_compute_units")
    device = dpctl.SyclDevice("cpu")
    assert module.num_compute_units(device) == device.max_compute_units


def test_queue_empty_follows_the_queue(bundled_module, dpctl):
    module = bundled_module("sycl_ext_oneapi_queue_empty")
    queue = dpctl.SyclQueue("cpu", property="in_order")
    assert module.ext_oneapi_empty(queue) is True
    size = 2**26
    source, target = (dpctl.memory.MemoryUSMShared(size, queue=queue) for _ in range(2))

    def is_empty_during_a_copy():
        queue.memcpy_async(target, source, size)
        return module.ext_oneapi_empty(queue)

    assert not all(is_empty_during_a_copy() for _ in range(20))
    queue.wait()
    assert module.ext_oneapi_empty(queue) is True


def test_aspects_and_exceptions(generated_module, dpctl, tmp_path):
    synopsis = """
    namespace sycl {
    enum class aspect { ext_oneapi_is_composite, ext_oneapi_native_assert, ext_acme_absent };
    namespace ext::oneapi::experimental::info::device {
    struct composite_device { using return_type = sycl::device; };
    }
    }
    """
    module = generated_module(write_spec(tmp_path, source_block(synopsis)))
    device = dpctl.SyclDevice("cpu")
    assert module.has_aspect(device, module.Aspect.ext_oneapi_is_composite) is False
    assert not device.has_aspect_is_composite
    with pytest.raises(bindings.NotAvailableError, match="no enumerator ext_acme_absent"):
        module.has_aspect(device, module.Aspect.ext_acme_absent)
    with pytest.raises(bindings.SyclError) as raised:
        module.composite_device(device)
    assert raised.value.code == "invalid"


def test_a_function_in_a_header_of_its_own_is_found(generated_module, tmp_path):
    synopsis = "namespace sycl::ext::oneapi { int32_t dot_acc(int32_t a, int32_t b, int32_t c); }"
    module = generated_module(write_spec(tmp_path, source_block(synopsis)))
    assert module.dot_acc(0x0102, 0x0304, 100) == 1 * 3 + 2 * 4 + 100


def test_the_upstream_cache_size_is_not_available(generated_module, corpus_spec, dpctl):
    module = generated_module(corpus_spec("sycl_ext_oneapi_cache_size"))
    assert module.feature_version() == 0
    with pytest.raises(NotImplementedError, match="does not provide cache_size"):
        module.cache_size(dpctl.SyclDevice("cpu"), module.CacheLevel.L2)


def test_a_2d_copy_that_needs_a_kernel_raises_and_spoils_nothing(bundled_module, dpctl, queue):
    module = bundled_module("sycl_ext_oneapi_memcpy2d")
    source, target = (dpctl.memory.MemoryUSMShared(16, queue=queue) for _ in range(2))
    with pytest.raises(bindings.NotAvailableError, match="without a SYCL compiler"):
        module.ext_oneapi_memcpy2d(queue, target, 4, source, 4, 2, 2)
    source, target = np.arange(16, dtype=np.uint8), dpctl.memory.MemoryUSMHost(4, queue=queue)
    module.ext_oneapi_memcpy2d(queue, target, 2, source, 4, 2, 2, queue.submit_barrier()).wait()
    assert list(target.copy_to_host()) == [0, 1, 4, 5]
    with pytest.raises(ValueError, match="needs 6 bytes"):
        module.ext_oneapi_memcpy2d(queue, target, 2, source, 4, 2, 3)


def test_shortcuts_launch_dpctls_kernels(generated_module, dpctl, queue, tmp_path):
    synopsis = """
    namespace sycl::ext::oneapi::experimental {
    template <int Dimensions, typename... Args>
    void nd_launch(queue q, nd_range<Dimensions> r, const kernel& k, Args&&... args);
    }
    """
    module = generated_module(write_spec(tmp_path, source_block(synopsis)))
    code = "kernel void count(global int *p, int step) { p[get_global_id(0)] = step * get_global_id(0); }"  # noqa: E501
    kernel = dpctl.program.create_program_from_source(queue, code).get_sycl_kernel("count")
    memory = dpctl.memory.MemoryUSMShared(16, queue=queue)
    module.nd_launch(queue, (4, 2), kernel, memory, np.int32(3))
    queue.wait()
    assert list(np.frombuffer(memory, np.int32)) == [0, 3, 6, 9]
    for wrong in ((np.zeros(4, np.int32), np.int32(3)), (memory, 3), (memory,)):
        with pytest.raises(TypeError):
            module.nd_launch(queue, (4, 2), kernel, *wrong)


def test_importing_changes_no_variable_and_needs_no_other_stage():
    program = """
import os, subprocess, sys
listing = lambda: subprocess.run("env", capture_output=True).stdout
before = dict(os.environ), listing()
import syclspec.bindings.compiled_module
assert (dict(os.environ), listing()) == before
assert not {"syclspec.generate", "syclspec.validate"} & set(sys.modules)
"""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OCL_")}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
