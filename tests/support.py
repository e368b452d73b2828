"""What tests of several stages share."""

import os
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]


def run_syclspec(*arguments, cwd=None, env=None):
    """Run the command as a user would."""
    command = [sys.executable, "-m", "syclspec", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


def run_pytest(folder, *arguments, **variables):
    command = [sys.executable, "-m", "pytest", *map(str, arguments)]
    environment = os.environ | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def spec_text(interface, name="sycl_ext_acme_lanes", versions=(1,)):
    """A small, complete oneAPI-style spec whose Interface section is the given AsciiDoc."""
    rows = "".join(f"\n|{version}\n|Version {version}.\n" for version in versions)
    return f"""= {name}

== Notice

A made-up extension.

== Contact

Use the issue tracker.

== Dependencies

This extension is written against SYCL 2020 revision 9.

== Status

This extension is implemented and fully supported.

== Overview

A small addition to SYCL.

== Specification

=== Feature test macro

An implementation must predefine the macro `{name.upper()}` to one of these values.

[%header,cols="1,5"]
|===
|Value
|Description
{rows}|===

=== Interface

{interface}
"""


def write_spec(folder, interface, name="sycl_ext_acme_lanes", versions=(1,)):
    """Write `spec_text` into `folder`, and give the file's path."""
    path = folder / f"{name}.asciidoc"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(spec_text(interface, name, versions))
    return path


def source_block(code):
    return f"[source,c++]\n----\n{code.strip()}\n----\n"
