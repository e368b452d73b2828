"""The output folder: what is written, what is stale, and what is never lost."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import syclspec
from core_sample import write_checkout
from support import run_syclspec, source_block, write_spec
from syclspec import Config, SyclspecError

EVERY_TARGET = ["cpp", "python", "tests", "cts"]
STUB = "python/sycl_ext_acme_lanes.pyi"


def interface(function="int lanes(const device& d);"):
    return source_block(f"namespace sycl::ext::acme {{\n{function}\n}}") + "\n_Returns:_ Lanes.\n"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def states(report):
    return {file.path: file.state for file in report.files if file.state != "current"}


@pytest.fixture
def specs(tmp_path):
    return write_spec(tmp_path / "specs", interface()).parent


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out dir"


@pytest.fixture
def generate(specs, out):
    def generate(paths=specs, config=None, **options):
        return syclspec.generate_files(paths, config, output=out, **options)

    return generate


def test_each_spec_gives_one_header_stub_and_test_module_that_name_it(generate, out):
    generate()
    for pattern in ("include/**/*.hpp", "python/*lanes*.pyi", "tests/test_*.py"):
        (file,) = out.glob(pattern)
        assert "lanes" in file.name
        assert "sycl_ext_acme_lanes.asciidoc" in file.read_text()
    assert not (out / "cts").exists()


def test_output_does_not_depend_on_the_place_the_process_or_the_line_ends(generate, specs, out):
    generate(targets=EVERY_TARGET)
    elsewhere = shutil.copytree(specs, specs.parent / "deep/er")
    (spec,) = elsewhere.iterdir()
    spec.write_text(spec.read_text(), encoding="utf-8-sig", newline="\r\n")
    options = [f"--target={target}" for target in EVERY_TARGET]
    assert run_syclspec("generate", spec.name, "-o", "o", *options, cwd=elsewhere).returncode == 0
    assert contents(elsewhere / "o") == contents(out)


def test_check_tells_stale_from_current_and_writes_nothing(generate, specs, out):
    assert syclspec.exit_status(generate(check=True)) == 1
    assert not out.exists()
    generate()
    assert syclspec.exit_status(generate(check=True)) == 0
    before = contents(out)
    write_spec(specs, interface("long lanes(const queue& q);"))
    done = run_syclspec("generate", specs, "-o", out, "--check")
    assert (done.returncode, contents(out)) == (1, before)
    assert f"stale     {out / STUB}" in done.stdout
    assert states(generate())[STUB] == "updated"


def test_an_edited_file_is_kept_until_it_is_forced(generate, specs, out):
    generate()
    edited = (out / STUB).read_text() + "def mine() -> None: ...\n"
    (out / STUB).write_text(edited)
    write_spec(specs, interface("int lanes(const queue& q);"))
    report = generate()
    assert (syclspec.exit_status(report), (out / STUB).read_text()) == (2, edited)
    assert "--force" in syclspec.format_report(report)
    assert "SyclQueue" not in edited and "sycl::queue" in (out / STUB[:-1]).read_text()
    assert syclspec.exit_status(generate(check=True)) == 1
    assert states(generate(force=True)) == {STUB: "updated"}


def test_a_file_that_was_there_before_is_kept(generate, out):
    (out / "python").mkdir(parents=True)
    (out / STUB).write_text("mine\n")
    assert states(generate())[STUB] == "edited"
    assert (out / STUB).read_text() == "mine\n"


def test_a_checkout_with_crlf_is_current_and_stays_crlf(generate, specs, out):
    generate()
    for name, content in contents(out).items():
        (out / name).write_bytes(content.replace(b"\n", b"\r\n"))
    assert states(generate(check=True)) == {}
    write_spec(specs, interface("int lanes(const queue& q);"))
    assert states(generate())[STUB] == "updated"
    assert b"\n" not in (out / STUB).read_bytes().replace(b"\r\n", b"")


def test_leftovers_are_reported_and_pruned_except_for_edited_ones(generate, specs, out):
    gone = write_spec(specs, interface(), "sycl_ext_acme_old")
    generate()
    tests = out / "tests/test_sycl_ext_acme_old.py"
    tests.write_text(tests.read_text().replace("untested()\n", "assert device.name\n"))
    gone.unlink()
    assert states(generate(specs / "sycl_ext_acme_lanes.asciidoc")) == {}
    assert set(states(generate()).values()) == {"leftover"}
    assert syclspec.exit_status(generate(check=True)) == 1
    generate(prune=True, force=True)
    assert [name for name in contents(out) if "old" in name and "json" not in name] == [
        "tests/test_sycl_ext_acme_old.py"
    ]
    tests.unlink()
    assert syclspec.exit_status(generate(check=True)) == 0


def test_a_file_that_its_spec_no_longer_gives_is_removed(generate, specs, out):
    write_spec(specs, source_block("namespace sycl { class queue { void ext_acme_touch(); }; }"))
    generate()
    (fragment,) = out.rglob("*.inc")
    write_spec(specs, interface())
    generate(targets=["python"])
    assert fragment.exists()
    assert states(generate())[fragment.relative_to(out).as_posix()] == "removed"
    assert not fragment.exists()


def test_a_bad_spec_hides_no_other_and_loses_no_output(generate, specs, out):
    broken = write_spec(specs, interface(), "sycl_ext_acme_broken")
    generate()
    broken.write_bytes(b"\xff\xfe")
    (out / STUB).unlink()
    report = generate(prune=True)
    assert (syclspec.exit_status(report), states(report)) == (2, {STUB: "created"})
    assert (out / "python/sycl_ext_acme_broken.pyi").exists()


def test_two_specs_that_would_write_one_file_are_both_refused(generate, specs, out):
    write_spec(specs / "proposed", interface())
    write_spec(specs, interface(), "sycl_ext_acme_other")
    report = generate()
    assert ["would both write" in fault.message for fault in report.unreadable] == [True, True]
    assert {file.extension for file in report.files} == {"", "sycl_ext_acme_other"}


@pytest.mark.parametrize("title", ["../../escape", "sycl_ext_a/../../../b", "dpctl", "sycl_" * 99])
def test_a_title_cannot_choose_where_files_go(generate, specs, out, tmp_path, title):
    (spec,) = specs.iterdir()
    spec.write_text(spec.read_text().replace("= sycl_ext_acme_lanes", f"= {title}"))
    report = generate(targets=EVERY_TARGET)
    assert report.files or report.unreadable
    assert {name.partition("/")[0] for name in contents(tmp_path)} <= {"specs", out.name}
    assert all(
        file.path.startswith("python/sycl_")
        for file in report.files
        if file.extension and file.path.startswith("python/")
    )


def test_a_record_cannot_name_a_file_outside_the_output(generate, out):
    generate()
    record = out / ".syclspec/sycl_ext_acme_lanes.json"
    record.write_text(json.dumps({"files": {"python/../../precious": "0"}}))
    (fault,) = generate().unreadable
    assert "is no generated file" in fault.message


def test_a_users_template_can_build_on_ours(generate, out, tmp_path):
    template = '# For {{ extension.vendor }}.\n{% include "default/stub.pyi.j2" %}'
    (tmp_path / "stub.pyi.j2").write_text(template, encoding="utf-8-sig", newline="\r\n")
    generate(config=Config(templates=tmp_path))
    assert (out / STUB).read_bytes().startswith(b'# For acme.\n"""')
    assert "def lanes(" in (out / STUB).read_text()


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("stub.pyi.j2", "\n{% if %}", 2, "not valid Jinja"),
        ("stub.pyi.j2", "\n\n{{ extension.colour }}", 3, "no attribute 'colour'"),
        ("stub.pyi.j2", "{{ 1 // 0 }}", 1, "by zero"),
        ("stub.pyi.j2", '{% include "absent" %}', 1, "no template 'absent'"),
        ("stub.pyi.j2", '{% include "stub.pyi.j2" %}', 1, "uses itself"),
        ("stubs.pyi.j2", "", None, "overrides no template"),
        ("tests.py.j2", "def (", None, "not valid Python"),
    ],
)
def test_a_broken_template_is_an_error_at_its_line(
    generate, out, tmp_path, name, text, line, cause
):
    (tmp_path / name).write_text(text)
    with pytest.raises(SyclspecError, match=cause) as raised:
        generate(config=Config(templates=tmp_path))
    assert (raised.value.file, raised.value.line) == (str(tmp_path / name), line)
    assert not out.exists()


def test_an_output_that_is_a_file_is_refused(specs, out):
    out.write_text("mine")
    done = run_syclspec("generate", specs, "-o", out)
    assert (done.returncode, done.stdout) == (2, "")
    assert "not a folder" in done.stderr


@pytest.mark.parametrize(
    "loss", ["include::gone.adoc[]\n", "////\n", interface("int lanes(int) @@ -> ;")]
)
def test_a_spec_that_lost_api_keeps_its_output_and_stops_no_other(generate, specs, out, loss):
    generate()
    before = contents(out)
    write_spec(specs, f"{loss}\n{interface('long wider();')}")
    write_spec(specs, interface("int other();"), "sycl_ext_acme_other")
    for option in ("--check", "--force", "--prune"):
        done = run_syclspec("generate", specs, "-o", out, option)
        assert done.returncode == 2
        assert "sycl_ext_acme_lanes.asciidoc:" in done.stderr
    assert contents(out).items() > before.items()


def test_a_baseline_entry_gets_an_old_spec_past_its_loss(generate, specs, out, tmp_path):
    write_spec(specs, f"include::gone.adoc[]\n\n{interface()}")
    baseline = tmp_path / "baseline.json"
    run_syclspec("lint", specs, "--baseline", baseline, "--update-baseline")
    assert generate().incomplete and not out.exists()
    assert syclspec.exit_status(generate(config=Config(baseline=baseline))) == 0
    assert "def lanes(" in (out / STUB).read_text()


def test_a_full_disk_gets_a_message_and_damages_nothing(generate, specs, out):
    generate()
    before = contents(out)
    write_spec(specs, interface("long wider();"))
    command = 'trap "" XFSZ; ulimit -f 0; exec "$@"'
    arguments = [sys.executable, "-B", "-m", "syclspec", "generate", specs, "-o", out]
    done = subprocess.run(["bash", "-c", command, "-", *arguments], capture_output=True, text=True)
    assert done.returncode == 2
    assert "Cannot write the file: File too large" in done.stderr
    assert contents(out) == before


def test_a_file_name_that_is_not_utf8_is_no_traceback(specs, out):
    (spec,) = specs.iterdir()
    spec.rename(specs / os.fsdecode(b"sycl_caf\xe9.adoc"))
    done = run_syclspec("generate", specs, "-o", out, "--format", "json")
    assert done.returncode in (0, 2)
    assert "Traceback" not in done.stderr


def test_the_core_specification_is_refused(generate, out, tmp_path):
    write_checkout(tmp_path / "docs")
    report = generate(tmp_path / "docs/adoc/syclbase.adoc")
    assert "does not support the core specification" in report.unreadable[0].message
    assert syclspec.exit_status(report) == 2 and not out.exists()


def test_a_standard_that_sycl_cannot_use_is_refused(generate):
    with pytest.raises(SyclspecError, match="not a C\\+\\+ standard"):
        generate(config=Config(std="c++11"))
