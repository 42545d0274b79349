# Needs Python 3.11 or later and nothing else. All that it installs goes into .tools/ and .venv/.
PYTHON ?= $(shell command -v python3.11 || echo python3)
PORT ?= 8000

UV_VERSION := 0.13.15
UV := .tools/uv/bin/uv
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python .venv --constraints requirements.lock --editable .
LLAMA := .tools/llama

.DELETE_ON_ERROR:
.PHONY: help serve install test lint format lock client llama

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-8s %s\n", $$1, $$2}' Makefile

serve: .venv/installed ## Run everything in one process, on PORT (8000)
	@exec $(BIN)/leafwise serve --port $(PORT)

install: .venv/installed ## Only install, to use .venv/bin/leafwise

test: .venv/installed-dev ## Run the tests; ARGS goes to pytest
	$(BIN)/pytest -ra $(ARGS)

lint: .venv/installed-dev ## Check style, types, imports and the Dockerfile
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/hadolint Dockerfile

format: .venv/installed-dev ## Fix what ruff can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

lock: $(UV) ## Pin what pyproject.toml asks for; ARGS=--upgrade also moves the existing pins
	$(UV) pip compile pyproject.toml --group dev --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.lock $(ARGS)

client: ## Regenerate the web app's API types from the gateway's routes
	$(BIN)/python scripts/openapi.py | frontend/node_modules/.bin/openapi-typescript \
		--default-non-nullable=false --output frontend/src/api/schema.ts

llama: $(LLAMA)/bin/llama-server $(LLAMA)/model.gguf ## Fetch llama.cpp and a tiny model for one test (needs micromamba)

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)

$(BIN)/python: | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv

.venv/installed: pyproject.toml requirements.lock | $(UV) $(BIN)/python
	$(INSTALL)
	@touch $@

.venv/installed-dev: .venv/installed | $(UV)
	$(INSTALL) --group dev
	@touch $@

$(LLAMA)/bin/llama-server:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(LLAMA) --channel conda-forge 'llama.cpp=*=cpu*'

$(LLAMA)/model.gguf: tests/support/tiny_model.py | $(LLAMA)/bin/llama-server .venv/installed-dev
	$(BIN)/python -P tests/support/tiny_model.py $@
