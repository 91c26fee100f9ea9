# Builds of the C++ sources outside the go tool. The Makefile runs this from the root, in parallel.

VARIANT ?= release
OUT = build/$(VARIANT)
ABI = 0
VERSION = $(shell awk '/define GOCL_VERSION/ { printf "%d.%d.%d", $$3 / 10000, $$3 / 100 % 100, $$3 % 100 }' cshim/gocl.h)

WARNINGS = -Wall -Wextra
flags_release = -O2
flags_asan = -O0 -g1 -Werror -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all
flags_tsan = -O0 -g1 -Werror -fsanitize=thread
flags_fuzz = -O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FLAGS = $(flags_$(VARIANT)) $(WARNINGS) -pthread
LANGUAGE = -std=c++23 -Icshim -Icshim/engine
ifeq ($(VARIANT),fuzz)
CXX = clang++-22
endif
COMPILE = $(CXX) $(LANGUAGE) $(FLAGS) $(CXXFLAGS) -fPIC -fvisibility=hidden -MMD -MP -c -o $@

objects = $(patsubst cshim/%.cc,$(OUT)/%.o,$(wildcard $1))
ENGINE = $(call objects,cshim/unit_*.cc)

$(OUT)/%.o: cshim/%.cc
	@mkdir -p $(@D) && echo "CXX $@"
	@$(COMPILE) $<

-include $(wildcard $(OUT)/*.d $(OUT)/test/*.d $(OUT)/test/*/*.d)
.SECONDARY:
.PHONY: install check fuzz tidy

# ---- The library ----

# It is never unloaded: its threads and the driver's outlive dlclose.
$(OUT)/libgocl.so.$(ABI): $(ENGINE) .ci/exports.map
	@$(CXX) $(FLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),--version-script,.ci/exports.map,-z,nodelete $(ENGINE) -ldl -o $@

install: $(OUT)/libgocl.so.$(ABI)
	install -d '$(DESTDIR)$(PREFIX)/include' '$(DESTDIR)$(PREFIX)/lib/pkgconfig'
	install -m 644 cshim/gocl.h '$(DESTDIR)$(PREFIX)/include/'
	install -m 755 $< '$(DESTDIR)$(PREFIX)/lib/'
	ln -sf $(<F) '$(DESTDIR)$(PREFIX)/lib/libgocl.so'
	@printf '%s\n' 'prefix=$${pcfiledir}/../..' '' 'Name: gocl' 'Description: Run OpenCL kernels like functions' \
		'Version: $(VERSION)' 'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lgocl' \
		>'$(DESTDIR)$(PREFIX)/lib/pkgconfig/gocl.pc'

# ---- Tests ----

$(OUT)/test/%.o: flags_release = -O0

$(OUT)/libfaulty.so: $(call objects,cshim/test/faulty/*.cc)
	@$(CXX) $(FLAGS) -shared $^ -ldl -o $@

TESTS = $(sort $(shell find cshim/test -name '*_test.cc'))

# GoogleTest's headers take longer to compile than any test, so all the tests make one unit.
$(OUT)/test/all.o: $(TESTS)
	@mkdir -p $(@D) && echo "CXX $@"
	@printf '#include "%s"\n' $(TESTS) >$(@:.o=.cc)
	@$(COMPILE) -I. $(@:.o=.cc)

$(OUT)/engine_test: $(OUT)/test/all.o $(ENGINE)
	@$(CXX) $(FLAGS) $^ -lgtest_main -lgtest -ldl -o $@

$(OUT)/c99_host_test: LOADER = -l:libOpenCL.so.1
$(OUT)/c99_test $(OUT)/c99_host_test: $(OUT)/%: cshim/test/%.c $(OUT)/libgocl.so.$(ABI)
	@$(CC) -std=c99 -pedantic -Werror -Icshim $(FLAGS) $^ $(LOADER) -Wl,-rpath,'$$ORIGIN' -o $@

check: export GOCL_CACHE = off
# GCC 12's leak check crashes on the thread-local storage of a library opened at run time.
check: export ASAN_OPTIONS = intercept_tls_get_addr=0
check: export LSAN_OPTIONS = suppressions=cshim/test/lsan.supp:print_suppressions=0
check: export TSAN_OPTIONS = halt_on_error=1
check: $(OUT)/engine_test $(OUT)/c99_test $(OUT)/c99_host_test
	$(OUT)/engine_test --gtest_brief=1
	$(OUT)/c99_test
	POCL_DEVICES="pthread pthread" $(OUT)/c99_host_test
	@! nm -D --defined-only $(OUT)/libgocl.so.$(ABI) | grep -v ' gocl_' || { echo 'libgocl exports more than gocl_*'; exit 1; }

FUZZERS = $(patsubst cshim/test/fuzz/%.cc,%,$(wildcard cshim/test/fuzz/*.cc))

$(OUT)/%_fuzzer: $(OUT)/test/fuzz/%.o $(ENGINE)
	@$(CXX) $(FLAGS) -fsanitize=fuzzer $^ -ldl -o $@

fuzz: $(FUZZERS:%=fuzz-%)
fuzz-%: $(OUT)/%_fuzzer
	@mkdir -p $(OUT)/corpus/$*
	@$< -max_total_time=$(FUZZTIME) -timeout=10 -dict=cshim/test/fuzz/words.dict -artifact_prefix=$(OUT)/$*- \
		$(OUT)/corpus/$* 2>$(OUT)/$*.log || { tail -n 60 $(OUT)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(OUT)/$*.log)"

tidy: $(patsubst %,tidy-%,$(notdir $(wildcard cshim/unit_*.cc)))
tidy-%:
	clang-tidy-22 --quiet cshim/$* -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics
