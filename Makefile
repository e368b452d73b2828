PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test test-external check headers schemas catalogue bench clean

## Run the main job on the bundled specs, and write a page of the results.
demo: $(INSTALLED)
	$(BIN)/syclspec conform --html build/report.html

## The tests, on this machine's devices.
test: $(INSTALLED)
	$(BIN)/pytest -n auto -m "not external"

## The tests that need other programs; .ci/install installs them.
test-external: $(INSTALLED)
	$(BIN)/pytest -n auto --dist loadfile -m external

## Style, types, the order of the stages, and our own specs and headers.
check: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/syclspec lint specs --compile
	$(BIN)/syclspec generate specs -o headers --target cpp --target python --check

## Regenerate headers/ after a change to specs/ or to the generator.
headers: $(INSTALLED)
	$(BIN)/syclspec generate specs -o headers --target cpp --target python

## Regenerate the packaged JSON Schemas after a change to the model.
schemas: $(INSTALLED)
	$(BIN)/python -m syclspec.schemas

## Regenerate the catalogue of core names: make catalogue SYCL_DOCS=path/to/SYCL-Docs
catalogue: $(INSTALLED)
	$(BIN)/python -m syclspec.extract.core_spec.catalogue $(SYCL_DOCS)/adoc/syclbase.adoc

## Every speed and mutation figure, each against its target.
bench: $(INSTALLED)
	$(BIN)/python -m compileall -q generator
	$(BIN)/python -m benchmarks

clean:
	rm -rf .venv build dist

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q generator
	touch $@
