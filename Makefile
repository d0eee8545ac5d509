PYTHON ?= python3
BIN := .venv/bin
# Or each of the many processes that we start would compile all our modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup test lint kernels test-slow benchmark simulate calibrate faults fuzz lock dev-setup

# Pass options in ARGS, as in `make run ARGS="--port 9000"`.
run: setup
	@exec $(BIN)/wyps up --demo $(ARGS)

setup:
	@$(PYTHON) deploy/install.py run
	@$(BIN)/wyps setup

dev-setup: setup
	@$(PYTHON) deploy/install.py test
	@$(BIN)/python -m tests.support.chromium
	@$(BIN)/python -m tests.support.programs

test: dev-setup
	@$(MAKE) --no-print-directory --jobs 2 lint kernels
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint
	$(BIN)/mypy
	$(BIN)/lint-imports

# Or both of pytest's processes would compile them.
kernels:
	@$(BIN)/python -c 'from wyps._engine.bots.player import warm_up; warm_up()'

test-slow: dev-setup
	$(BIN)/pytest -m slow $(ARGS)

benchmark: dev-setup
	$(BIN)/python -m tests.benchmarks $(ARGS)

simulate: dev-setup
	$(BIN)/python -m tests.simulation $(ARGS)

calibrate: dev-setup
	$(BIN)/python -m tests.cheating $(ARGS)

faults: dev-setup
	$(BIN)/python -m tests.faults $(ARGS)

fuzz: dev-setup
	$(BIN)/pytest tests/services -m '' -k fuzz -s \
		--hypothesis-profile thorough --hypothesis-seed 1 $(ARGS)

# Needs uv. Versions that are locked already stay, unless ARGS is --upgrade.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make lock" pyproject.toml
lock:
	$(LOCK) $(ARGS) --extra build --output-file deploy/requirements.txt
	$(LOCK) $(ARGS) --all-extras --constraint deploy/requirements.txt \
		--output-file deploy/requirements-dev.txt
