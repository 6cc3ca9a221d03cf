# Tests, benchmarks and linters. Included by the Makefile.

.PHONY: test check sweeps sanitize simulate torture fuzz coverage released interop bench
.PHONY: lint lint-page lint-ledger format

UNIT_SOURCES = $(wildcard tests/unit/test_*.c)
UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(UNIT_SOURCES))
RUN = BUILD=$(BUILD) $(PYTHON) -B

# cmocka gives every test a parameter that few of them need.
$(BUILD)/obj/tests/%.o: WARNINGS += -Wno-unused-parameter

$(BUILD)/tests/test_%: $(call objects,tests/unit/test_%.c tests/unit/support.c tests/unit/player.c $(LIBRARY))
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(call package_libs,$(BASE_PACKAGES) cmocka) -lm

# The simulation of fair play is the whole heavy program, under another main and with these
# functions replaced by those that are marked REPLACES in tests/unit/sim_*.c.
SIMULATED = time_now randombytes_buf fsync http_perform
SIMULATION = tests/unit/test_fairness.c tests/unit/support.c $(wildcard tests/unit/sim_*.c)

$(BUILD)/obj/cmd/main-renamed.o: cmd/main.c | libraries
	@mkdir -p $(@D)
	@$(COMPILE) -Dmain=product_main -Wno-missing-prototypes -MMD -MP -c -o $@ $<

$(BUILD)/tests/test_fairness: $(call objects,$(SIMULATION) cmd/main-renamed.c cmd/commands.c) \
		$(PAGE_PARTS) $(BUILD)/all.a
	@mkdir -p $(@D)
	@$(LINK) $(SIMULATED:%=-Wl,--wrap=%) -o $@ $^ \
		$(call package_libs,$(BASE_PACKAGES) $(POST_PACKAGES) cmocka) $(EDITOR_LIBS) -lm

# Loaded into the real program to make its system calls fail. It is never sanitized itself.
$(BUILD)/tests/faults.so: tests/cli/faults.c | libraries
	@mkdir -p $(@D)
	@$(CC) -std=c11 -O1 -fno-omit-frame-pointer -shared -fPIC -o $@ $< -ldl

# The sweeps are slow, so `test` runs only those that ONLY names.
SWEEPS ?= $(if $(ONLY),include,skip)

test check: all $(UNIT_TESTS) $(BUILD)/tests/faults.so
	@SWEEPS=$(SWEEPS) $(RUN) tests/run.py cli $(UNIT_TESTS)

sweeps: all $(BUILD)/tests/faults.so
	@SWEEPS=only $(RUN) tests/run.py cli

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

sanitize: libraries
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize CFLAGS="-O1 -g $(SANITIZERS)" \
		SWEEPS=include test

simulate: $(BUILD)/tests/test_convergence $(BUILD)/tests/test_fairness
	$(foreach program,$^,MATCHES=10000 $(program) &&) true

torture:
	@$(MAKE) --no-print-directory THOROUGH=1 ONLY=test_faults test

FUZZERS = $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS = 10

fuzz: libraries
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS="-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link" $(addprefix fuzz-,$(FUZZERS))

fuzz-%: $(BUILD)/fuzzers/%
	@sh tests/fuzz/run.sh $< $(FUZZ_SECONDS)

$(BUILD)/fuzzers/%: $(call objects,tests/fuzz/%.c tests/unit/player.c) $(BUILD)/all.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $(filter-out %.a,$^) $(BUILD)/all.a -Wl,--as-needed \
		$(call package_libs,$(BASE_PACKAGES) $(POST_PACKAGES)) -lm

# A paste is told from a command by the table, which brings in the whole program.
$(BUILD)/fuzzers/paste: $(call objects,cmd/commands.c) $(PAGE_PARTS)

coverage: libraries
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CFLAGS="-O1 --coverage" SWEEPS=include test
	@for folder in core store cmd; do \
		gcovr --filter $$folder/ --gcov-ignore-parse-errors $(BUILD)/coverage; done

# The released commits, whose programs tests/interop and the benchmarks run.
RELEASES = 06c1bb6 fcea693

released: all
	@for commit in $(RELEASES); do \
		MAKE="$(MAKE)" sh tests/interop/release.sh $$commit $(BUILD)/releases/$$commit || exit; done

interop: released
	@sh tests/interop/fetch.sh $(BUILD)/peers
	@$(RUN) tests/run.py interop

$(BUILD)/tests/selfplay: $(call objects,tests/bench/selfplay.c) $(BUILD)/all.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ -lm

bench: released $(BUILD)/tests/selfplay
	@sh tests/interop/fetch.sh $(BUILD)/peers ntfy
	@$(RUN) -m tests.bench

C_FILES = $(wildcard $(addsuffix /*.[ch],core/* store store/* cmd cmd/* cmd/transport/* tests/*))
SCRIPTS = .ci/run $(wildcard tests/*.sh tests/*/*.sh cmd/*/*.sh cmd/*/*.bash)

# Versions that run on Debian 12's Node.js.
PAGE_LINTERS = eslint@9.39.5 @eslint/js@9.39.5 globals@16.5.0 prettier@3.6.2 typescript@5.9.3
NODE_MODULES = $(BUILD)/linters/node_modules
PRETTIER = $(NODE_MODULES)/.bin/prettier --log-level warn --print-width 100 cmd/page/*.js tests/lint

$(NODE_MODULES)/.bin/tsc: | libraries
	npm install --silent --no-audit --no-fund --prefix $(BUILD)/linters $(PAGE_LINTERS)

# The joined script is checked too, since there all modules share their names.
lint-page: $(NODE_MODULES)/.bin/tsc $(BUILD)/page.js
	$(PRETTIER) --check
	NODE_PATH=$(NODE_MODULES) $(NODE_MODULES)/.bin/eslint --config tests/lint/eslint.config.mjs \
		cmd/page tests/lint $(BUILD)/page.js
	$(NODE_MODULES)/.bin/tsc --project tests/lint

# Only store/ changes a ledger: cmd/ must compile with headers in which a ledger is const.
LEDGER_HEADERS := store/match/stored_match.h store/match/ledger.h store/delivery/delivery.h
$(BUILD)/read-only/%.h: %.h
	@mkdir -p $(@D)
	@sed -E 's/^( +Ledger ledger;|(Guest|RouteState) \*[a-z_]+\()/const &/' $< > $@
	@! cmp -s $< $@

lint-ledger: libraries $(LEDGER_HEADERS:%=$(BUILD)/read-only/%)
	@gcc -I$(BUILD)/read-only $(LANGUAGE) -Werror -fsyntax-only $(filter cmd/%.c,$(C_FILES))

lint: libraries lint-page lint-ledger
	$(PYTHON) -B tests/layers.py
	@clang-format --dry-run --Werror $(C_FILES)
	$(MAKE) --no-print-directory BUILD=$(BUILD)/gcc CC=gcc CFLAGS="-O2 -Werror" all $(BUILD)/gcc/train
	$(MAKE) --no-print-directory BUILD=$(BUILD)/clang CC=clang CFLAGS="-O2 -Werror" all $(BUILD)/clang/train
	@printf '%s\n' $(filter %.c,$(C_FILES)) | \
		xargs -P 2 -I {} clang-tidy --quiet {} -- $(LANGUAGE) -fno-caret-diagnostics
	shellcheck $(SCRIPTS)
	mandoc -Tlint -Wwarning $(MANUALS)
	flake8 tests
	black --quiet --check --diff --line-length 100 tests

format: $(NODE_MODULES)/.bin/tsc
	$(PRETTIER) --write
	@clang-format -i $(C_FILES)
	black --quiet --line-length 100 tests

include tests/portable/portable.mk
