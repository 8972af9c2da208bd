PYTHON ?= $(shell for p in python3 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
READY := .venv/installed
PEERS := .work/peers
DATA = $(or $(CORPUS),$(error Give the folder of the data as CORPUS=FOLDER; see docs/benchmarks.md))
NEWEST := .work/newest
# uv compiles no bytecode. If Python kept none either, every host and worker would start twice as slowly.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-newest test-replicas test-ollama build benchmark benchmark-cleaning benchmark-estimates train lock

demo: $(READY)
	@$(BIN)/python -m examples.demo $(if $(ONCE),--once)

test: lint
	$(BIN)/pytest $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-replicas: $(READY)
	$(BIN)/pytest -m replicas $(ARGS)

test-ollama: $(READY)
	$(BIN)/pytest -m ollama $(ARGS)

# What `pip install .` gets today, where the lock holds what Open WebUI pins.
test-newest: $(READY)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(NEWEST)
	$(BIN)/uv pip install --quiet --upgrade --python $(NEWEST) --editable ".[browser,pdf]" --group test
	$(NEWEST)/bin/pytest --ignore tests/host --ignore tests/ollama --ignore tests/defusing/test_renderer.py $(ARGS)

build: $(READY)
	$(BIN)/webpage-assistant build
	$(BIN)/python -m docs.valve_table

benchmark: $(READY) $(if $(ONLY),,benchmark-cleaning benchmark-estimates)
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

benchmark-cleaning: $(PEERS)/installed
	$(PEERS)/bin/python -m benchmarks.cleaning $(DATA) --readability-python .work/readability/bin/python

benchmark-estimates: $(PEERS)/installed
	$(PEERS)/bin/python -m benchmarks.estimates $(DATA)

train: $(PEERS)/installed
	$(PEERS)/bin/python -m training.train $(DATA)

# rs-trafilatura needs Python 3.12, and readability-lxml would replace chardet.
$(PEERS)/installed: $(READY)
	$(BIN)/uv venv --quiet --clear --python 3.12 $(PEERS)
	$(BIN)/uv pip install --quiet --python $(PEERS) --editable . --group train --group peers
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .work/readability
	$(BIN)/uv pip install --quiet --python .work/readability readability-lxml==0.9
	@touch $@

lock:
	$(BIN)/uv pip compile --quiet pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

$(READY): pyproject.toml requirements.lock
	@test -n "$(PYTHON)" || { echo "Python 3.11 or 3.12 is needed: Open WebUI runs on no other."; exit 1; }
	@echo "Setting up .venv…"
	@mkdir -p .work
	@test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet "$$(grep '^uv==' requirements.lock)"; }
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
	@touch $@
