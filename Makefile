# Paths are relative, so that the checkout may live in a folder whose name has a space.
PYTHON ?= python3
PY := .venv/bin/python
OUT ?= site
CONSTRAINTS ?= constraints.txt
export NO_MKDOCS_2_WARNING := 1
# `make serve PAGES=lessons/sarsa.md` and `make pages PAGES=...` leave every other page out.
serve pages: export RLNOTES_PAGES := $(PAGES)

.PHONY: serve test test-slow test-oldest setup build pages update mutate lint bench

serve: setup
	$(PY) -m mkdocs serve --dirty $(if $(PORT),--dev-addr 127.0.0.1:$(PORT))

test: setup
	$(PY) -m pytest -n auto --dist loadfile
	$(PY) -m mkdocs build --strict --site-dir "$(OUT)"

test-slow: build
	@command -v pdftotext >/dev/null || { echo "The slow tests need pdftotext, from poppler-utils."; exit 1; }
	RLNOTES_SITE="$(OUT)" $(PY) -m pytest -n auto --dist worksteal -m slow tests

# The package's own tests, with each library at the lowest version that pyproject.toml allows.
test-oldest:
	$(PYTHON) -m venv --clear .cache/oldest
	.cache/oldest/bin/python -m pip install --quiet pytest hypothesis \
		$$(sed -nE 's/^( +|gym = \[)"([a-z]+)>=([0-9.]+).*/\2==\3/p' pyproject.toml)
	.cache/oldest/bin/python -m pytest --noconftest \
		$(wildcard $(patsubst %,tests/test_%*.py,compiled experiments gym learners planning plot rules worlds))

build: setup
	$(PY) -m mkdocs build --strict --site-dir "$(OUT)"

pages: setup
	@test -n "$(PAGES)" || { echo "Name the pages: make pages PAGES=lessons/sarsa.md"; exit 1; }
	$(PY) -m mkdocs build --site-dir "$(OUT)"

update: .venv/.installed
	PYTHONPATH=docs $(PY) -m _tools.checks.update $(PAGES)
	$(if $(PAGES),,PYTHONPATH=docs $(PY) -m _tools.publish.picture)

mutate: .venv/.installed
	PYTHONPATH=docs $(PY) -m _tools.checks.mutate $(PAGES)

lint: setup
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	npm run lint

bench: build
	$(PY) -m pip install --quiet -c $(CONSTRAINTS) -e ".[bench]"
	$(PY) tests/benchmarks/run.py

setup: node_modules/.installed .venv/.installed docs/assets/vendor/python/index.json

docs/assets/vendor/python/index.json: node_modules/.installed docs/_tools/publish/vendor.py docs/_tools/publish/editor.js | .venv/.installed
	PYTHONPATH=docs $(PY) -m _tools.publish.vendor

.venv/.installed: pyproject.toml constraints.txt
	@test -x $(PY) || $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "rlnotes needs Python 3.11 or later. Install it, or name it: make PYTHON=python3.12"; exit 1; }
	@test -x $(PY) || $(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || \
		{ echo "rlnotes needs Python's venv module (python3-venv on Debian and Ubuntu)."; exit 1; }
	test -x $(PY) || $(PYTHON) -m venv .venv
	$(PY) -m pip install --quiet -c $(CONSTRAINTS) -e ".[dev]"
	@touch $@

node_modules/.installed: package.json package-lock.json
	@node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null || \
		{ echo "rlnotes needs Node 20 or later, as 'node' on PATH."; exit 1; }
	@command -v npm >/dev/null || { echo "rlnotes needs npm, which comes with Node."; exit 1; }
	npm install
	@touch $@
