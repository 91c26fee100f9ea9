# The C and C++ tests for Windows. `make test-windows` runs this from the root, with MinGW as CC and CXX.

OUT = build/wine
GTEST = /usr/src/googletest/googletest
WARNINGS = -Wall -Wextra -Werror
BASE = $(addprefix cshim/engine/base/,error.cc file.cc os_windows.cc)
TESTS = $(addprefix cshim/test/base/,clock_test.cc os_windows_test.cc)
$(shell mkdir -p $(OUT))

.PHONY: check
check: $(OUT)/base_test.exe $(OUT)/hang.exe
	timeout 60 wine $(OUT)/base_test.exe --gtest_brief=1
	WINEDLLOVERRIDES=opencl=b .ci/with-driver pocl wine $(OUT)/hang.exe 2>&1 | grep 'works before a build, which succeeds'

$(OUT)/gtest.o:
	$(CXX) -std=c++23 -I$(GTEST) -I$(GTEST)/include -include $(GTEST)/src/gtest-all.cc -c $(GTEST)/src/gtest_main.cc -o $@

$(OUT)/tests.o: $(TESTS) $(wildcard cshim/engine/base/*)
	printf '#include "%s"\n' $(TESTS) $(BASE) | $(CXX) -std=c++23 $(WARNINGS) -Icshim -Icshim/engine \
		-isystem $(GTEST)/include $(CGO_CPPFLAGS) -DNOMINMAX -xc++ -c - -o $@

$(OUT)/base_test.exe: $(OUT)/tests.o $(OUT)/gtest.o
	$(CXX) -static $^ -Wl,--wrap=__imp_CreateWaitableTimerExW,--wrap=__imp_SetWaitableTimer -o $@

$(OUT)/hang.exe: cshim/test/wine/hang.c
	$(CC) -std=c23 $(WARNINGS) $(CGO_CPPFLAGS) $< -o $@
