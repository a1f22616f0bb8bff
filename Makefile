PYTHON ?= python3
VENV ?= .venv
# Further requirements for a new venv, such as PINS='scrapy==2.13.4'.
PINS ?=
# A folder of real pages for make bench; see docs/performance.md.
CORPUS ?=

.PHONY: demo pick dev test quick lint lint-js lint-rust docs bench clean

demo: $(VENV)/.installed
	@$(VENV)/bin/python example_project/demo.py shop

pick: $(VENV)/.installed
	@$(VENV)/bin/python example_project/pick.py

dev: $(VENV)/.installed-dev

test: $(VENV)/.installed-dev
	$(VENV)/bin/python -m pytest

quick: $(VENV)/.installed-dev
	EXAMPLES=20 $(VENV)/bin/python -m pytest --quick -rfE

docs: $(VENV)/.installed-docs
	$(VENV)/bin/mkdocs build

lint: $(VENV)/.installed-dev
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

# The picker's front end. No other target needs Node.
lint-js: node_modules/.package-lock.json
	npm run --silent check

lint-rust:
	cargo fmt --manifest-path rust/Cargo.toml --check
	cargo clippy --manifest-path rust/Cargo.toml --all-targets -- -D warnings

# Each one runs, even if an earlier one misses its target.
bench: $(VENV)/.installed-bench
	@status=0; run() { echo; echo "== $$1"; $(VENV)/bin/python "$$@" || status=1; }; \
	run benchmarks/extraction.py $(if $(CORPUS),"$(CORPUS)"); \
	run benchmarks/json_speed.py $(if $(CORPUS),"$(CORPUS)"); \
	for name in crawl scaling large_page clue_store startup; do run benchmarks/$$name.py; done; \
	run benchmarks/picker.py $(if $(CORPUS),"$(CORPUS)"); \
	exit $$status

clean:
	rm -rf .venv build dist *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache node_modules
	rm -rf rust/target $(ENGINE).*so

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

# An install builds the Rust engine if it can. The old one goes first, since it may no longer fit the code.
ENGINE = scrapy_templates/template/engine/rust/_native
ENGINE_SUFFIX = $$($(VENV)/bin/python -c 'import sysconfig; print(sysconfig.get_config_var("EXT_SUFFIX"))')
BUILD_INPUTS = setup.cfg setup.py pyproject.toml rust/Cargo.toml $(wildcard rust/src/*.rs rust/src/*/*.rs)
INSTALL = @echo "Installing in $(VENV). With cargo, the first build takes a minute or two."; \
	rm -f $(ENGINE)$(ENGINE_SUFFIX); \
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check$(foreach pin,$(PINS), '$(pin)')

$(VENV)/.installed: $(BUILD_INPUTS) | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: $(BUILD_INPUTS) | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-bench: $(BUILD_INPUTS) | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable '.[bench]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-docs: $(BUILD_INPUTS) | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable '.[docs]'
	@touch $@ $(VENV)/.installed
