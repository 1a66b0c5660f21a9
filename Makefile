# A thin front for the CMake presets. `make help` lists the commands.
PRESET ?= linux
PROJECT ?=
ARGS ?=
CMAKE_ARGS ?=
SUBMISSION ?=
RUBRIC ?= submissions/rubric.toml

BUILD := $(if $(filter linux,$(PRESET)),build,build/$(PRESET))
RESULTS ?= $(BUILD)/results
PYTHON := scripts/python_package.sh $(BUILD)
WITH_TENSORLY := TENSOR_KERNELS=$(BUILD)/bin/tensor_kernels $$(scripts/python_with.sh "numpy pytest" tensorly)

DRIVER_1 := linreg
DRIVER_2 := stream_compaction
DRIVER_3 := robust_gd
DRIVER_4 := tasks
DRIVER_5 := tensor_kernels
PROJECTS := 1 2 3 4 5

CHOSEN := $(or $(PROJECT),$(PROJECTS))
$(if $(filter-out $(PROJECTS),$(CHOSEN)),$(error PROJECT is $(PROJECT); it must be one of: $(PROJECTS)))
DRIVERS := $(foreach number,$(CHOSEN),$(DRIVER_$(number)))

.PHONY: all run test grade bench bench-python gpu-check lint format docs dependencies configure drivers clean clobber help

all: configure ## Build everything
	@cmake --build --preset $(PRESET)

run: drivers ## Run the test drivers; PROJECT=2 picks one, ARGS="-N 2^20" passes flags, SUBMISSION=folder adds yours
	@scripts/run_drivers.sh $(BUILD)/bin "$(DRIVERS)" $(ARGS)

test: all ## Run the test suites; PRESET=cpu or PRESET=sanitize builds without CUDA
	@ctest --preset $(PRESET)
	@$(if $(PROJECT),,$(PYTHON) -m pytest -q)
	@$(if $(filter 5,$(CHOSEN)),$(WITH_TENSORLY) -m pytest -q Project5-TensorKernels/python/tests)

grade: configure ## Grade the folders in HANDINS=folder by RUBRIC=file, and write marks
	@python3 scripts/grade.py "$(HANDINS)" "$(RUBRIC)" --build $(BUILD) $(ARGS)

bench: drivers ## Write timing tables and plots to build/results, or to RESULTS=folder
	@for driver in $(DRIVERS); do \
	    $(BUILD)/bin/$$driver bench --block-sizes --out "$(RESULTS)" $(ARGS) || exit; done

bench-python: configure ## Time Python's usual libraries beside ours, and write JSON there too
	@mkdir -p "$(RESULTS)"
ifeq ($(PROJECT),)
	@$(PYTHON) -m gpulab.benchmark --json >$(BUILD)/gpulab.json
	@cp $(BUILD)/gpulab.json "$(RESULTS)"
	@$(PYTHON) -m cudalinreg.benchmark --json $(ARGS) >$(BUILD)/cudalinreg.json
	@cp $(BUILD)/cudalinreg.json "$(RESULTS)"
endif
ifneq ($(filter 5,$(CHOSEN)),)
	@$(firstword $(wildcard build/venv/bin/python) python3) Project5-TensorKernels/python/compare.py >$(BUILD)/tensor_peers.json
	@cp $(BUILD)/tensor_peers.json "$(RESULTS)"
	@$(WITH_TENSORLY) Project5-TensorKernels/python/compare_tensorly.py >$(BUILD)/tensorly.json
	@cp $(BUILD)/tensorly.json "$(RESULTS)"
endif

gpu-check: configure ## Run every test on a GPU, then compute-sanitizer, and write the record
	@cmake --build --preset $(PRESET) --target $(DRIVERS) test_submissions $(addsuffix _tests,common $(DRIVERS))
	@scripts/gpu_check.sh $(BUILD)/bin docs/results/gpu-check.txt "$(PROJECT)" $(DRIVERS)

lint: configure ## Run clang-format, clang-tidy, ruff and mypy
	@scripts/lint.sh $(BUILD)

format: ## Reformat the sources
	@scripts/lint.sh --format

docs: ## Rewrite the docs' tables from docs/results
	@python3 scripts/doc_tables.py

dependencies: ## Install missing Debian or Ubuntu packages
	@scripts/dependencies.sh $(CHOSEN)

configure: dependencies
	@cmake --preset $(PRESET) $(if $(SUBMISSION),-DGPULAB_SUBMISSION="$(SUBMISSION)") $(CMAKE_ARGS)

drivers: configure
	@cmake --build --preset $(PRESET) --target $(DRIVERS)

clean: ## Remove what was compiled
	@if [ -f $(BUILD)/build.ninja ]; then cmake --build --preset $(PRESET) --target clean; fi

clobber: ## Remove the build folder
	rm -rf build

help: ## List these commands
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 15
