PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint example views-doc freeze clients bench bench-loaders spark stress

demo: .venv/.run
	rm -rf demo
	mkdir demo && cp -R examples/logs demo/logs
	$(BIN)/bench load demo/logs --db demo/warehouse.duckdb
	$(BIN)/bench report --db demo/warehouse.duckdb --out demo/site

test: .venv/.dev
	$(BIN)/pytest -q -n auto -m "not spark"
	$(BIN)/pytest -q -m spark

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

example: .venv/.run
	rm -f warehouse.duckdb.example
	$(BIN)/bench load examples/logs --db warehouse.duckdb.example

views-doc: .venv/.run
	$(BIN)/python docs/views.py > docs/views.md

# At a release: from then on, these versions cannot change their meaning, and this format must open.
freeze: .venv/.run
	mkdir -p sql/released
	find sql/views sql/macros -name '*.sql' -exec cp -n {} sql/released \;
	$(BIN)/python tests/releases/keep.py

# Programs that open a warehouse without benchhouse. Their tests skip until these are installed.
CLIENT = $(BIN)/python -m pip install --quiet --upgrade --no-warn-conflicts --target .venv/clients
clients: | .venv/pyvenv.cfg
	for version in 1.1 1.4 1.5 2.0; do $(CLIENT)/duckdb-$$version "duckdb==$$version.*" pytz || exit; done
	$(CLIENT)/tools duckdb duckdb-cli adbc-driver-manager duckdb-engine 'sqlalchemy<2.1' pyarrow pytz

bench: .venv/.run
	$(BIN)/python benchmarks/speed.py

bench-loaders: .venv/.run
	$(BIN)/python benchmarks/loaders.py

# The Spark tests skip until this is installed, and Java 17 or later.
spark: .venv/.dev
	$(BIN)/python -m pip install --quiet --editable '.[spark]'

stress: .venv/.run
	$(BIN)/python benchmarks/stress.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.run
