# Each command sets up its own virtual environment, and again when setup.py changes.
PYTHON ?= python3
# The tests run in two processes, whose threads would only wait for each other.
ONE_THREAD = OMP_NUM_THREADS=1 TF_NUM_INTRAOP_THREADS=1 TF_NUM_INTEROP_THREADS=1
PYTEST = $(ONE_THREAD) .venv-test/bin/python -m pytest -q --numprocesses 2 --dist worksteal

MAKEFLAGS += --jobs=2
# Few of the installed modules are ever imported, so Python compiles them only then, and must keep the result.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-full lint format

demo: .venv-demo/ready
	.venv-demo/bin/postedit demo $(if $(DATA),--data "$(DATA)")

test: lint
	$(PYTEST) -m "not full"

# All of `test`, and the real presets, the real corpora, clusters and the installed wheel.
test-full: lint
	$(PYTEST)

lint: .venv-test/ready node_modules/ready
	.venv-test/bin/ruff check .
	.venv-test/bin/ruff format --check .
	npm run --silent lint
	.venv-test/bin/mypy

format: .venv-test/ready node_modules/ready
	.venv-test/bin/ruff format .
	npm run --silent format

node_modules/ready: package.json package-lock.json
	npm ci --silent
	touch $@

.venv-test/ready: EXTRAS = [test]
.venv-%/ready: setup.py
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python -m pip install --quiet uv
	.venv-$*/bin/python -m uv pip install --quiet --editable ".$(EXTRAS)"
	touch $@
