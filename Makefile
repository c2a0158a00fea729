PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: check test browser lint font picture clean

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

# The font that pages carry: the letters and signs of Latin Modern Math, from Debian's fonts-lmodern or any TeX system.
MATH_FONT ?= /usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf
font: $(VENV)/installed-test
	$(BIN)/python -m pip install --quiet brotli
	$(BIN)/pyftsubset $(MATH_FONT) --output-file=proofcheck/report/html/fonts/math.woff2 --flavor=woff2 \
		--no-hinting --desubroutinize --layout-features=dtls --name-IDs=0 \
		--unicodes=20-17F,2C6-3F5,2010-214F,2190-21A6,21D0-21D4,2200-230B,23B4-23DF,25A0-25CA,266D-2AFF \
		--unicodes=1D400-1D56B,1D5A0-1D5D3,1D6A4-1D755,1D7CE-1D7E1

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q proofcheck lemmas
	touch $@
