PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
BIN := $(VENV)/bin
CORE := $(wildcard core/*.py core/*/*.* core/*/*/*.*) CMakeLists.txt
# Through python, not pip's own script: CMake would take another name for the interpreter as a reason to rebuild.
PIP := $(BIN)/python -m pip install
EXTRAS := bullet box2d assimp sdl
TESTS ?= tests/core tests/math tests/render/test_retro.py tests/grids tests/hostile
# Python is not built with ASan, so its runtime is loaded first; so is C++'s, for the physics engines' exceptions.
SANITIZERS := LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so.6)" \
    PYTHONMALLOC=malloc UBSAN_OPTIONS=print_stacktrace=1 \
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=64:malloc_context_size=8
REQUIREMENTS := import sys, tomllib; \
    print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies'][sys.argv[1]])

.PHONY: demo test sanitized sanitize cross-test web-test install-test lint reference costs bench build clean

demo: $(VENV)/.extras build
	$(BIN)/pyengine demo racer --platform handheld

test: $(VENV)/.test $(VENV)/.extras $(VENV)/.build build
	$(BIN)/pytest --numprocesses=auto

# A second copy of the engine, whose core is checked, is put together in build/sanitized.
sanitized: build
	$(BIN)/cmake -S . -B build/sanitize -GNinja -DPYENGINE_SANITIZE=ON -DPYENGINE_C_FOLDER=$(abspath build/c)
	$(BIN)/cmake --build build/sanitize
	rm -rf build/sanitized
	$(BIN)/python setup.py --quiet build_py --build-lib build/sanitized
	$(BIN)/cmake --install build/sanitize --prefix build/sanitized > /dev/null

sanitize: $(VENV)/.test $(VENV)/.extras sanitized
	cd build/sanitized && PYTHONPATH=$$PWD $(SANITIZERS) pytest --numprocesses=auto --capture=sys $(abspath $(TESTS))

cross-test: $(VENV)/.build $(VENV)/.lint build
	$(BIN)/python -m tools.cross $(TARGETS)

web-test: $(VENV)/.test $(VENV)/.extras $(VENV)/.build build
	$(BIN)/pytest --capture=no tools/web_test

install-test: $(VENV)/.build build
	$(BIN)/python -m tools.install_test $(PYTHONS)

lint: $(VENV)/.lint build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter-out %.h %.py %.txt,$(CORE))
	$(BIN)/mypy pyengine platforms
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist .ci/stubtest.txt --ignore-unused-allowlist pyengine.core
	$(BIN)/lint-imports
	for system in linux macos windows; do $(BIN)/cibuildwheel --platform $$system --print-build-identifiers || exit; done

reference: $(VENV)/.test build
	$(BIN)/python -m tools.reference

costs: $(VENV)/.build build
	$(BIN)/python -m tools.costs

bench: $(VENV)/.test $(VENV)/.bench $(VENV)/.extras build
	$(BIN)/python -m tools.bench $(BENCH)
	$(BIN)/pytest tests/benchmarks --benchmark-enable --benchmark-columns=median,iqr --benchmark-sort=name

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

$(VENV)/.test $(VENV)/.lint $(VENV)/.build $(VENV)/.bench: $(VENV)/.installed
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
	rm -rf build $(VENV) pyengine/core/*.so pyengine/core/*/*.so
