# Short names for the CMake commands. On Debian and Ubuntu a target that needs packages first
# installs the missing ones; INSTALL_PACKAGES=no turns that off.
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,CMAKE OPTIONS,TARGETS)
define build
cmake -S . -B build/$(1) --log-level=WARNING $(2) $(CMAKE_FLAGS)
cmake --build build/$(1) --parallel $(JOBS) $(if $(3),--target $(3))
endef

.PHONY: all core amalgamation demo test test-platforms lint bench install package clean
.NOTPARALLEL:

all:
	@scripts/install-packages.sh build
	$(call build,release,-DCOBBLE_BUILD_SHARED=ON)

core:
	$(call build,core,-DCOBBLE_BUILD_ALL=OFF)

amalgamation:
	cmake -DOUT=build/cobble -P cmake/amalgamate.cmake

demo:
	@scripts/install-packages.sh build
	$(call build,release,,cobble_cli platformer)
	@scripts/demo.sh build/release/bin build/demo.png

test:
	@scripts/install-packages.sh build test
	$(call build,test,-DCMAKE_BUILD_TYPE=RelWithDebInfo -DCOBBLE_BUILD_TESTS=ON -DCOBBLE_SANITIZE=ON)
	ctest --test-dir build/test --parallel $(JOBS) --output-on-failure --no-tests=error

test-platforms:
	@scripts/install-packages.sh platforms
	tests/platforms/run.sh

lint:
	@scripts/install-packages.sh build test bench lint
	scripts/lint.sh

bench:
	@scripts/install-packages.sh build bench
	$(call build,bench,-DCOBBLE_BUILD_BENCH=ON)
	build/bench/bin/cobble-bench

install: all
	cmake --install build/release --prefix "$(PREFIX:~/%=$(HOME)/%)"

package: all
	@scripts/install-packages.sh package
	cd build/release && cpack -B .. && cpack -B .. --config CPackSourceConfig.cmake

clean:
	rm -rf build
