# Needs only Python 3.11 or newer and make. What it sets up goes into .venv/, .nvim/ and .tools/.

PYTHON ?= python3
SERIES ?= 0.9 0.10 0.11 0.12

# Tests and benchmarks must not reach the editor whose terminal they run in.
unexport NVIM

BIN := .venv/bin
VENV := .venv/.installed
PYTEST = $(BIN)/python -m pytest -n auto $(if $(K),-k "$(K)")

# Where PYTHONDONTWRITEBYTECODE is set, each run of the command would compile it anew.
COMPILE = $(BIN)/python -m compileall -q neovain

# Starts a recipe: names a usable Neovim in NEOVAIN_NVIM, fetching one only if there is none.
WITH_NVIM = export NEOVAIN_NVIM="$${NEOVAIN_NVIM:-$$($(PRINT_USABLE_NVIM))}"; \
	if [ -z "$$NEOVAIN_NVIM" ]; then \
		NEOVAIN_NVIM="$$PWD/.nvim/default/bin/nvim"; \
		$(BIN)/neovain setup --into .nvim/default >/dev/null || exit; \
	fi;
PRINT_USABLE_NVIM = $(BIN)/python -c \
	'from neovain.nvim.installed import first_usable as f; n = f(); print(n.program if n else "")'
# Starts a recipe: puts the language servers on PATH, fetching those that are not there.
WITH_SERVERS = PATH="$$($(BIN)/python scripts/tools.py typescript go gopls clangd)" || exit;

.PHONY: help demo test test-rust test-versions lint check-wheels bench bench-sizes sweep false-alarms site clean

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile

demo: $(VENV) ## edit a sample file in a temporary folder
	@$(WITH_NVIM) PATH="$$PWD/$(BIN):$$PATH"; \
	folder=$$(mktemp -d) && trap 'rm -r "$$folder"' EXIT && cd "$$folder" && \
	printf 'def load(path):\n    return open(path).read()\n\n\nprint(load("a.txt"))\n' >app.py && \
	set -- app.py '@^def load' 'wciwread_file<Esc>' ':%s/\<load(/read_file(/g' && \
	printf '\n$$ neovain' && printf " '%s'" "$$@" && echo && neovain "$$@" && \
	printf '\n$$ cat app.py\n' && cat app.py

test: $(VENV) ## run the tests; K=word picks some by name
	@$(COMPILE)
	@$(WITH_NVIM) $(WITH_SERVERS) $(PYTEST)

test-rust: $(VENV) ## test Rust's references; needs rustc, rust-analyzer and rust-src
	@$(WITH_NVIM) $(PYTEST) tests/references/rust

test-versions: $(VENV) ## run the tests on each supported Neovim; SERIES=0.9 picks one
	@$(WITH_SERVERS) for series in $(SERIES); do \
		export NEOVAIN_NVIM="$$PWD/.nvim/$$series/bin/nvim"; \
		$(BIN)/neovain setup --version $$series --into .nvim/$$series && \
		$(PYTEST) -m "not network" || failed="$$failed $$series"; \
	done; \
	[ -z "$$failed" ] || { echo "failed on Neovim$$failed" >&2; exit 1; }

.PHONY: test-hosts bench-agents
test-hosts: $(VENV) ## test with real agent programs and a scripted model; K=word picks some
	@$(COMPILE)
	@PYTHONPATH=benchmarks $(BIN)/python -m agents.programs
	@$(WITH_NVIM) $(PYTEST) tests/real_agents

bench-agents: $(VENV) ## run agents on the benchmark tasks; ARGS=--help lists the options
	@$(WITH_NVIM) PYTHONPATH=benchmarks $(BIN)/python -m agents $(ARGS)

lint: $(VENV) ## check style, types, the order of imports between layers, and licences
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	printf '%s\n' linux darwin win32 | xargs -P 3 -I % $(BIN)/mypy --platform % --cache-dir .mypy_cache/%
	$(BIN)/lint-imports
	$(BIN)/python scripts/check_licences.py

check-wheels: $(VENV) ## check that each dependency has wheels for every supported machine
	$(BIN)/python scripts/check_wheels.py

# The tables that time the check for dangling names turn it on by themselves.
bench: export NEOVAIN_REFERENCES = 0
bench: $(VENV) ## measure speed
	@$(WITH_NVIM) $(BIN)/python benchmarks/speed.py && $(BIN)/python benchmarks/mcp_speed.py
	@$(WITH_NVIM) $(BIN)/python benchmarks/scale.py
	@$(WITH_NVIM) $(BIN)/python benchmarks/screen_speed.py
	@$(WITH_NVIM) $(BIN)/python benchmarks/hook_speed.py
	@$(WITH_NVIM) $(BIN)/python benchmarks/editor_speed.py
	@$(WITH_NVIM) $(BIN)/python benchmarks/review_speed.py

bench-sizes: $(VENV) ## measure the size of each way to edit, into docs/tokens.md
	@$(WITH_NVIM) $(BIN)/python benchmarks/sizes.py

.PHONY: bench-refactoring bench-everyday
bench-refactoring: $(VENV) ## refactor real projects, judged by their tests; ARGS=--help lists the options
	@$(WITH_NVIM) $(WITH_SERVERS) PYTHONPATH=benchmarks $(BIN)/python -m refactoring $(ARGS)

bench-everyday: $(VENV) ## replay a model's everyday edits, with neovain and with sed
	@$(WITH_NVIM) $(WITH_SERVERS) PATH="$$PWD/$(BIN):$$PATH" PYTHONPATH=benchmarks $(BIN)/python -m everyday $(ARGS)

sweep: $(VENV) ## check the verbs on real packages; ARGS='--sample 50 FOLDER' narrows it
	@$(WITH_NVIM) PYTHONPATH=benchmarks $(BIN)/python -m sweep $(ARGS)

false-alarms: $(VENV) ## measure the syntax check on real edits; ARGS=--help lists the options
	@$(BIN)/python benchmarks/false_alarms.py $(ARGS)

site: $(VENV) ## build the website into site/public/
	@rm -rf site/public
	@$(WITH_NVIM) $(BIN)/python site/build.py site/public

clean: ## remove what the other targets set up
	rm -rf .venv .nvim .tools .hosts site/public

$(VENV): pyproject.toml
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "neovain needs Python 3.11 or newer; found: $$("$(PYTHON)" --version 2>&1)"; \
		echo "install one, and name it if need be: make PYTHON=python3.12 $(MAKECMDGOALS)"; \
		exit 1; } >&2
	@"$(PYTHON)" -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "$(PYTHON) cannot make a virtual environment: it lacks venv or ensurepip"; \
		echo "on Debian and Ubuntu: sudo apt install python3-venv"; \
		exit 1; } >&2
	test -x $(BIN)/pip || "$(PYTHON)" -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
