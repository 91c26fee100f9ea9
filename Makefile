# `make help` lists the targets. Using gocl from Go needs none of them.

PREFIX ?= /usr/local
DRIVERS ?= pocl pocl-basic pocl5 pocl7 intel rusticl oclgrind pocl+intel \
	played-gpu played-integrated played-strict played-strict-integrated played-strict-nvidia played-apple played-amd
SYSTEMS ?= darwin-arm64 darwin-amd64 windows-amd64 linux-arm64
SANITIZERS ?= asan tsan
FUZZTIME ?= 30
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

# Where `make deps` puts Go, if the system has none that is new enough.
export PATH := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gocl-tools/go/bin:$(PATH)

GO_TEST = go test -count=1
RACE_TEST = CXX="'$(CURDIR)/.ci/unoptimized-g++'" GOEXPERIMENT=cgocheck2 $(GO_TEST) -race
NATIVE = $(MAKE) --no-print-directory -j$(JOBS) -f .ci/native.mk
LIBRARY = ./cshim ./gocl ./gocl/algo
PACKAGES ?= $(LIBRARY) ./gocl/internal/hosttest ./gocl/internal/differential
RACED ?= $(LIBRARY)
EMULATED ?= ./gocl ./gocl/algo ./gocl/cmd/gocl ./gocl/internal/doctor ./gocl/internal/child
BENCH = gocl/internal/bench
C_FILES = $(shell find cshim gocl examples -name '*.cc' -o -name '*.c' -o -name '*.h' -o -name '*.cl' | grep -v /testdata/)

.NOTPARALLEL:
.PHONY: help deps run test lint bench install race sanitize fuzz fuzz-engine soak test-drivers test-cluster \
	test-isolated test-builtin test-clblast test-bench conformance differential test-windows test-arm64 cross cross-check clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile

deps: ## Install what building and testing need (Debian, Ubuntu)
	@.ci/deps

run: ## Square four numbers on the best device
	go run ./examples/squares

test: ## Run the C, C++ and Go tests
	@$(NATIVE) check
	$(GO_TEST) ./...

lint: ## Check format and lint every language
	@.ci/deps clang-format-22 clang-tidy-22 shellcheck libclblast-dev
	clang-format-22 --dry-run --Werror $(C_FILES)
	shellcheck --external-sources --source-path=SCRIPTDIR $(filter-out %.mk %.map,$(wildcard .ci/*))
	.ci/check-includes
	go mod tidy -diff
	.ci/golangci-lint run
	! gofmt -l $(BENCH) | grep .
	@$(NATIVE) tidy

bench: ## Time gocl beside plain OpenCL and PyOpenCL, and algo beside CLBlast, NumPy and PyTorch
	go run -C $(BENCH) . $(ARGS)
	$(if $(ARGS),,go run -C $(BENCH) . -algo)

test-bench: ## Lint and test the benchmark, which is a module of its own
	go mod tidy -C $(BENCH) -diff
	cd $(BENCH) && '$(CURDIR)/.ci/golangci-lint' run && $(GO_TEST) ./...

install: ## Install libgocl.so, gocl.h and gocl.pc under PREFIX
	@$(NATIVE) install PREFIX='$(PREFIX)'

race: ## Run the library's Go tests with the race detector and full cgo pointer checks
	$(RACE_TEST) $(RACED) $(ARGS)
	$(RACE_TEST) ./gocl/internal/faulttest -run 'ForcedGC|Forgotten|MixedCalls'

sanitize: ## Run the C and C++ tests under ASan with UBSan, and TSan, on both memory paths
	@set -e; for variant in $(SANITIZERS); do for driver in pocl played-gpu; do \
		echo "==> $$variant on $$driver"; \
		.ci/with-driver $$driver $(NATIVE) check VARIANT=$$variant; \
	done; done

fuzz: fuzz-engine ## Fuzz each parser for FUZZTIME seconds
	@.ci/fuzz-go $(FUZZTIME)

fuzz-engine:
	@.ci/deps clang-22 libclang-rt-22-dev
	@$(NATIVE) fuzz VARIANT=fuzz FUZZTIME=$(FUZZTIME)

soak: ## Check that memory, handles, threads and files stay flat over a million calls
	$(GO_TEST) -timeout=0 -v ./gocl/internal/faulttest -long $(ARGS)

test-drivers: ## Install the DRIVERS and run the library's tests on each
	@failed=; for driver in $(DRIVERS); do \
		echo "==> $$driver"; \
		.ci/with-driver $$driver $(GO_TEST) -timeout=30m $(PACKAGES) $(ARGS) || failed="$$failed $$driver"; \
	done; [ -z "$$failed" ] || { echo "Failed on:$$failed"; exit 1; }

test-isolated: ## Run the tests of PACKAGES with every driver in a worker process
	GOCL_ISOLATE=1 $(GO_TEST) $(PACKAGES) $(ARGS)

test-cluster: ## Run jobs on two PoCL-Remote servers on loopback
	.ci/with-driver pocl7 $(GO_TEST) -v -tags cluster ./gocl/internal/clustertest

test-builtin: ## Run a built-in kernel, on PoCL 5
	.ci/with-driver pocl5 $(GO_TEST) -tags builtin ./gocl/internal/builtintest

test-clblast: ## Run the example that hands buffers to CLBlast
	@.ci/deps libclblast-dev
	$(GO_TEST) -tags clblast ./examples/clblast

conformance: ## Run piglit's OpenCL programs through the Go API
	$(GO_TEST) -timeout=0 -v -tags conformance ./gocl/internal/conformance $(ARGS)

differential: ## Compare the fast paths with the plain path on 100,000 generated calls
	$(GO_TEST) -timeout=0 -v ./gocl/internal/differential -cases 100000 $(ARGS)

test-windows: ## Run the tests of the library and the tool for Windows, under Wine
	.ci/with-compiler windows-amd64 .ci/with-wine $(MAKE) -s -j$(JOBS) -f .ci/wine.mk
	.ci/with-compiler windows-amd64 .ci/with-wine $(GO_TEST) -timeout=30m $(EMULATED) $(ARGS)

test-arm64: ## Run them for Linux on arm64, under QEMU
	.ci/with-compiler linux-arm64 .ci/with-qemu $(GO_TEST) -timeout=0 $(EMULATED) $(ARGS)

cross: ## Compile and link the library and the tool for each of SYSTEMS
	@set -e; for system in $(SYSTEMS); do \
		echo "==> $$system"; \
		.ci/with-compiler $$system go build -ldflags=-w -o build/cross/$$system/ $(LIBRARY) ./gocl/cmd/gocl; \
	done

cross-check: ## Only check that the engine compiles for each of SYSTEMS
	@set -e; for system in $(SYSTEMS); do \
		echo "==> $$system"; \
		.ci/with-compiler $$system sh -ec 'for unit in cshim/unit_*.cc; do \
			$$CXX -std=c++23 -Icshim -Icshim/engine $$CGO_CPPFLAGS $$CGO_CXXFLAGS $$SYNTAX_ONLY $$unit; done'; \
	done

clean: ## Remove build/
	rm -rf build
