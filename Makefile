PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: check test lint clean

check: $(VENV)/installed-test
	$(BIN)/proofcheck check lemmas

# With SEED=7, the files and the tests in each run in that random order.
test: $(VENV)/installed-test
	$(BIN)/python -m pytest -n 2 --dist loadfile $(if $(SEED),--random-order-seed=$(SEED))

lint: $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q proofcheck lemmas
	touch $@
