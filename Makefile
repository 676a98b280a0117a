PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
BIN := $(VENV)/bin
CORE := $(wildcard core/*.* core/*/*) CMakeLists.txt
# Through python, not pip's own script: CMake would take another name for the interpreter as a reason to rebuild.
PIP := $(BIN)/python -m pip install
EXTRAS := bullet box2d assimp sdl
REQUIREMENTS := import sys, tomllib; \
    print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies'][sys.argv[1]])

.PHONY: demo test lint bench build clean

demo: $(VENV)/.extras build
	$(BIN)/pyengine demo racer --platform handheld

test: $(VENV)/.test $(VENV)/.extras build
	$(BIN)/pytest

lint: $(VENV)/.lint build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter-out %.h %.txt,$(CORE))
	$(BIN)/mypy pyengine platforms
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist .ci/stubtest.txt --ignore-unused-allowlist pyengine.core
	$(BIN)/lint-imports

bench: $(VENV)/.test $(VENV)/.bench $(VENV)/.extras build
	$(BIN)/pytest tests/benchmarks --benchmark-enable --benchmark-columns=median,iqr --benchmark-sort=name
	$(BIN)/python -m tools.bench $(BENCH)

build: $(VENV)/.built

# After an edit, only what changed is compiled again.
$(VENV)/.built: $(VENV)/.installed $(CORE)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(VENV)/.installed: pyproject.toml setup.py
	$(PYTHON) -m venv $(VENV)
	$(PIP) --quiet "setuptools>=77" "cython>=3.3,<3.4" "cmake>=3.25" ninja
	@echo "Compiling the core. This takes a few minutes, once."
	$(PIP) --quiet --no-build-isolation --editable .
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.installed
	$(PIP) --quiet $$($(BIN)/python -c "$(REQUIREMENTS)" $(subst .,,$(@F)))
	touch $@

# Only from wheels, and one at a time: where an extra has none, the rest goes on without it.
$(VENV)/.extras: $(VENV)/.installed
	for extra in $(EXTRAS); do \
	    $(PIP) --quiet --only-binary :all: $$($(BIN)/python -c "$(REQUIREMENTS)" $$extra) \
	        || echo "The extra '$$extra' has no wheel for this Python, so it is left out."; \
	done
	touch $@

clean:
	rm -rf build $(VENV) pyengine/core/*.so
