PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint stubs

demo: .venv/all.installed
	$(BIN)/neverwho demo

test: .venv/dev.installed
	$(BIN)/pytest $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint protos
	$(BIN)/python scripts/stubs.py --check
	$(BIN)/python scripts/reference.py --check

# After a change to a proto or a setting.
stubs: .venv/dev.installed
	$(BIN)/python scripts/stubs.py
	$(BIN)/python scripts/reference.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "neverwho needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[$*]'
	@touch $@
