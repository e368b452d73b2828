from pathlib import Path

import pytest

import syclspec

SETTINGS = """paths = ["specs"]
sycl-root = "impl"

[lint]
ignore = ["macro-name"]

[[errata]]
extension = "sycl_ext_acme_lanes"
name = "f"
scope = "sycl::ext::acme"
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        SETTINGS,
        "\ufeff" + SETTINGS,
        SETTINGS.replace("\n", " \t\r\n"),
        SETTINGS.replace("\n", "\r"),
    ],
)
def test_settings_as_people_save_them(content):
    Path("syclspec.toml").write_bytes(content.encode())
    config = syclspec.load_config()
    assert (config.paths, config.sycl_root) == ((Path("specs"),), Path("impl"))
    assert (config.lint.ignore, config.errata[0].scope) == (("macro-name",), "sycl::ext::acme")


def test_paths_are_relative_to_the_nearest_file(tmp_path, monkeypatch):
    Path("pyproject.toml").write_text('[tool.syclspec]\npaths = ["specs"]\n')
    Path("below").mkdir()
    Path("below/pyproject.toml").write_text("[tool.other]\nbroken =")
    monkeypatch.chdir("below")
    assert syclspec.load_config().paths == (tmp_path / "specs",)


def test_a_program_may_give_paths_as_strings():
    config = syclspec.Config(paths="specs", sycl_root="impl", defines=["A=1"])
    assert (config.paths, config.sycl_root) == ((Path("specs"),), Path("impl"))
    assert config.defines == ("A=1",)


def test_no_file_means_the_defaults():
    assert syclspec.load_config() == syclspec.Config()


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("sycl-root", "sycl_root", 2, "Did you mean `sycl-root`"),
        ("[lint]", "[Lint]", 4, "Did you mean `lint`"),
        ("ignore", "ignored", 5, "Did you mean `ignore`"),
        ('["macro-name"]', '"macro-name"', 5, "Write a list"),
        ('"impl"', "3", 2, "Expected a path"),
        ('"impl"', "“impl”", 2, "straight quotes"),
        ("scope =", "scop =", 10, "Did you mean `scope`"),
        ('extension = "sycl_ext_acme_lanes"', "", 7, "missing required field `extension`"),
        ('name = "f"', "", 7, "Give `name` with `scope`"),
        ("paths", "file", 1, "no setting `file`"),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(old, new, line, said):
    Path("syclspec.toml").write_text(SETTINGS.replace(old, new), encoding="utf-8")
    with pytest.raises(syclspec.SyclspecError, match=said) as caught:
        syclspec.load_config()
    assert (caught.value.file, caught.value.line) == ("syclspec.toml", line)
