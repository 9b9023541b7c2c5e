PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint example

demo: .venv/.run
	rm -rf demo
	mkdir demo && cp -R examples/logs demo/logs
	$(BIN)/bench load demo/logs --db demo/warehouse.duckdb
	$(BIN)/bench report --db demo/warehouse.duckdb --out demo/site

test: .venv/.dev
	$(BIN)/pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

example: .venv/.run
	rm -f warehouse.duckdb.example
	$(BIN)/bench load examples/logs --db warehouse.duckdb.example

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.run
