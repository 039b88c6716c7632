# Everything is built into $(BUILD). Sources are found by directory, so a new file needs no edit here.

VERSION := 0.1.0
PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= share/zsh/site-functions
BUILD ?= build
DEB_DIR ?= $(BUILD)
CFLAGS ?= -O2 -g

# msgpack-c took its pkg-config name in 6.0.
MSGPACK = $(shell pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
LIBRARIES = liburcu-memb $(MSGPACK) libbsd libseccomp jansson libconfig libzstd libgit2 slirp \
	openssl yara zlib ncursesw vterm libcurl

# Each asks pkg-config once, at its first use, so `make deps` works before anything is installed.
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := $(filter-out -D_XOPEN_SOURCE% -D_DEFAULT_SOURCE,\
	$(shell pkg-config --cflags $(LIBRARIES))))$(LIBRARY_CFLAGS)
LIBRARY_LIBS = $(eval LIBRARY_LIBS := $(shell pkg-config --libs $(LIBRARIES)) -lresolv -lm)$(LIBRARY_LIBS)

LANGUAGE = -std=gnu11 -I. -D_GNU_SOURCE -DVERSION='"$(VERSION)"' $(LIBRARY_CFLAGS)
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wundef -Wwrite-strings -Wno-missing-field-initializers
HARDENING := -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong \
	-fstack-clash-protection -fcf-protection -fPIE
SANITIZERS := -U_FORTIFY_SOURCE -fsanitize=address,undefined -fno-sanitize-recover=all

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) -pthread -pie -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed $(LDFLAGS)

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

SHARED := base wire shm policy workspace
PROCESSES := tracer analyzer ui
BINARIES := $(addprefix $(BUILD)/bin/,shadow-os shadow-tracer shadow-analyzer \
	shadow-gateway shadow-ui shadow-diff)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/programs/*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard bench/*.c))

.PHONY: all deps demo install uninstall deb test unit-tests test-programs bench bench-programs lint \
	sanitized test-vm fuzz fuzzers format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BINARIES)

# An archive gives each process only the objects, and so only the libraries, that it uses.
$(BUILD)/bin/shadow-os: $(call objects,ui/cli ui/decode ui/trace $(wildcard ui/*.c)) $(BUILD)/shared.a
$(BUILD)/bin/shadow-ui: $(call objects,ui/dashboard ui/assistant ui/decode ui/invocation.c) $(BUILD)/shared.a
$(BUILD)/bin/shadow-diff: $(call objects,ui/diff $(wildcard ui/*.c)) $(BUILD)/shared.a
$(BUILD)/bin/shadow-tracer: $(call objects,tracer/sandbox $(wildcard tracer/*.c)) $(BUILD)/shared.a
$(BUILD)/bin/shadow-gateway: $(call objects,tracer/gateway) $(BUILD)/shared.a
$(BUILD)/bin/shadow-analyzer: $(call objects,analyzer) $(BUILD)/shared.a
$(BINARIES): $(LINKED_IN:%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	@echo "  LINK $@"
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/shared.a: $(call objects,$(SHARED))
$(BUILD)/processes.a: $(filter-out %/main.o,$(call objects,$(PROCESSES)))
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC   $<"
	@$(COMPILE) -c -o $@ $<

# The compiler does not list the files that EMBED() reads.
$(BUILD)/obj/policy/rules.o: policy/rules.json
$(BUILD)/obj/analyzer/collect/signatures.o: analyzer/collect/starter.yar
$(call objects,analyzer/report): $(wildcard analyzer/report/*.css)

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/processes.a $(BUILD)/shared.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS) $$(pkg-config --libs cmocka)

$(TEST_PROGRAMS) $(BENCH_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/shared.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS)

$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/processes.a $(BUILD)/shared.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS)

deps:
	@scripts/install-packages

# In `make -j deps test`, the packages come first.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo: all
	@examples/demo $(BUILD)/bin/shadow-os

install: all
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(BINARIES)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/shadow-os" README.md CHANGELOG.md LICENSE
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/shadow-os/docs" docs/*
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/shadow-os/examples" examples/install.sh
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/shadow-os/examples/policies" examples/policies/*
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/man/man5" man/*.5
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/man/man1" man/*.1
	install -D -m 644 packaging/completion.bash \
		"$(DESTDIR)$(PREFIX)/share/bash-completion/completions/shadow-os"
	install -D -m 644 packaging/completion.zsh "$(DESTDIR)$(PREFIX)/$(ZSH_COMPLETIONS)/_shadow-os"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/shadow-os" packaging/apparmor-profile
	sed -i 's|@BINDIR@|$(PREFIX)/bin|' "$(DESTDIR)$(PREFIX)/share/shadow-os/apparmor-profile"

uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -rf $(BINARIES:$(BUILD)/%=%) share/doc/shadow-os \
		share/shadow-os share/man/man1/shadow-os.1 share/man/man5/shadow_policy.5 \
		share/bash-completion/completions/shadow-os $(ZSH_COMPLETIONS)/_shadow-os

deb: all
	@packaging/build-deb $(VERSION) "$(DEB_DIR)" $(MAKE) --old-file=all install

unit-tests: $(UNIT_TESTS)
test-programs: $(TEST_PROGRAMS)
bench-programs: $(BENCH_PROGRAMS)

sanitized:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS="$(CFLAGS) -O1 $(SANITIZERS)" \
		LINKED_IN=tests/sanitizer_options.c all unit-tests

test: all unit-tests sanitized test-programs
	@tests/run $(BUILD)

test-vm: all test-programs
	@tests/vm $(BUILD) $(FILES)

FUZZ_SECONDS ?= 60

fuzz:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS="$(CFLAGS) $(SANITIZERS) -fsanitize=fuzzer-no-link" fuzzers

fuzzers: $(FUZZERS)
	@tests/fuzz/run $(FUZZ_SECONDS) $^

bench: all bench-programs
	@bench/run $(BUILD)

C_FILES = $(shell find $(SHARED) $(PROCESSES) tests bench -name '*.[ch]')
SCRIPTS = $(shell grep -rlE '^.!/(usr/)?bin/(env )?(bats|bash|sh)|^. shellcheck shell=' \
	.ci scripts packaging examples tests bench)

# How far clang's analyzer follows the paths of one function. Its own default is three times this.
ANALYZER_STEPS ?= 75000

lint:
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck -x $(SCRIPTS)
	@echo clang-tidy
	@printf '%s\n' $(filter %.c,$(C_FILES)) | \
		xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- $(LANGUAGE) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
