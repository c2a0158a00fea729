PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CHROMIUM ?= chromium
# Each target installs the extra that it needs. With EXTRAS=test,lint,browser, one installation serves them all.
installed = $(VENV)/installed-$(or $(EXTRAS),$1)

.PHONY: check install test browser lint font picture clean

check: $(call installed,test)
	$(BIN)/proofcheck check lemmas

install: $(call installed,test)

# With SEED=7, the files and the tests in each run in that random order.
test: $(call installed,test)
	$(BIN)/python -m pytest -n 2 --dist loadfile $(if $(SEED),--random-order-seed=$(SEED))

browser: $(call installed,browser)
	CHROMIUM=$(CHROMIUM) $(BIN)/python -m pytest tests/browser/test_pages.py

lint: $(call installed,lint)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The picture in the README. The check ends with status 1, since the example has a slip.
picture: $(call installed,test)
	mkdir -p build
	$(BIN)/python -m proofcheck check examples/paper.tex --html build/page.html || test $$? = 1
	$(CHROMIUM) --headless --hide-scrollbars --disable-background-networking $$(test $$(id -u) = 0 && echo --no-sandbox) \
		--window-size=900,1155 --force-device-scale-factor=1.5 --screenshot=build/page.png build/page.html
	$(BIN)/python -c "from PIL import Image; Image.open('build/page.png').convert('RGB').quantize(128).save('docs/page.png', optimize=True)"

# The font that pages carry: the letters and signs of Latin Modern Math, from Debian's fonts-lmodern or any TeX system.
MATH_FONT ?= /usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf
font: $(call installed,test)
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
