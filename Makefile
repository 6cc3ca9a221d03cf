# `make deps demo` on a fresh machine; CONTRIBUTING.md explains the other targets.

# GNU make sees a variable that is never used. The make of the BSDs sees a rule, and then stops.
define other-make:
.error This needs GNU make: install gmake, and run that instead
endef

prefix ?= /usr/local
bindir ?= $(prefix)/bin
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
# The program finds its helper relative to itself.
helperdir = $(bindir)/../libexec/grasshopper

# The default of link.page, for a packager who has published what `grasshopper link --page` prints.
# It is remembered, so that a later `make install` does not build it out again.
LINK_PAGE ?= $(shell cat $(BUILD)/link-page 2>/dev/null)

SYSTEM := $(shell uname -s)
WORD_BITS := $(shell getconf LONG_BIT 2>/dev/null)

# macOS and the BSDs declare all that they have, unless a standard is named. Linux is the reverse.
ifeq ($(filter Darwin %BSD DragonFly,$(SYSTEM)),)
FEATURES = -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE
STACK_PROBES = -fstack-clash-protection
# Else a 32-bit glibc knows no time after 2038, and cannot list the folders of a large disk.
FEATURES += $(if $(filter 32,$(WORD_BITS)),-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64)
endif
# The linker of macOS does the equal of these unasked, and refuses to be asked.
ifneq ($(SYSTEM),Darwin)
HARDENING = -pie -Wl,-z,relro,-z,now
endif

BUILD ?= build
CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 $(STACK_PROBES)
PKG_CONFIG ?= pkg-config
PYTHON ?= python3

BASE_PACKAGES = libcjson libsodium libutf8proc
POST_PACKAGES = libcurl gmime-3.0 libxml-2.0 pangocairo libedit libqrencode zlib libcrypto

# These two have libedit in their base, where pkg-config may not know of it.
ifneq ($(filter NetBSD OpenBSD,$(SYSTEM)),)
POST_PACKAGES := $(filter-out libedit,$(POST_PACKAGES))
EDITOR_LIBS = -ledit -ltermcap
endif

# macOS and OpenBSD keep iconv outside libc. On FreeBSD a package's iconv.h may hide the system's,
# and this macro makes it name the functions of libc.
ICONV_LIBS = $(if $(filter Darwin OpenBSD,$(SYSTEM)),-liconv)
FEATURES += $(if $(filter FreeBSD DragonFly,$(SYSTEM)),-DLIBICONV_PLUG)

# These expand in recipes, so that they see what `make deps` installed earlier in the same run.
package_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))
package_libs = $(shell $(PKG_CONFIG) --libs $(1)) $(ICONV_LIBS)

# Constants are enumerators here. Those are ints in C, and only C++ frowns on them beside a float.
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers -Wno-enum-float-conversion
LANGUAGE = -std=c11 $(FEATURES) -I. $(call package_flags,$(BASE_PACKAGES) $(POST_PACKAGES))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -pthread -fPIE -fstack-protector-strong $(CPPFLAGS) $(CFLAGS) $(TUNING)
LINK = $(CC) -pthread $(HARDENING) $(CFLAGS) $(LDFLAGS)

# Both programs are linked from one archive, and each takes what its table of commands leads to.
# cmd/cli/app.h says why there are two.
LIBRARY = $(wildcard core/*/*.c store/*.c store/*/*.c)
COMMANDS = $(filter-out cmd/main.c cmd/commands.c cmd/train/%,$(wildcard cmd/*.c cmd/*/*.c cmd/*/*/*.c))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

PAGE_PARTS = $(addprefix $(BUILD)/page_,frame.c style.c script.c)

PROGRAMS = $(BUILD)/grasshopper $(BUILD)/grasshopper-post
MANUALS = $(wildcard man/*.[1-9])

.PHONY: FORCE all deps libraries demo train install uninstall dist deb clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAMS)

$(BUILD)/grasshopper: $(call objects,cmd/main.c cmd/commands-light.c) $(BUILD)/all.a
	@echo "  LD $@"
	@$(LINK) -o $@ $^ $(call package_libs,$(BASE_PACKAGES)) -lm $(LDLIBS)

$(BUILD)/grasshopper-post: $(call objects,cmd/main.c cmd/commands.c) $(PAGE_PARTS) $(BUILD)/all.a
	@echo "  LD $@"
	@$(LINK) -o $@ $^ $(call package_libs,$(BASE_PACKAGES) $(POST_PACKAGES)) $(EDITOR_LIBS) -lm $(LDLIBS)

# Made afresh and by appending, since files in different folders share names.
$(BUILD)/all.a: $(call objects,$(LIBRARY) $(COMMANDS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c | libraries
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%-light.o: %.c | libraries
	@mkdir -p $(@D)
	@$(COMPILE) -DLIGHT_PROGRAM -MMD -MP -c -o $@ $<

# The page's modules become one script: each after those that it imports.
$(BUILD)/page.order: $(wildcard cmd/page/*.js)
	@mkdir -p $(@D)
	@grep '^import ' $(sort $^) | sed 's,^\([^:]*\):.*"\./\(.*\)";,cmd/page/\2 \1,' | tsort >$@

$(BUILD)/page.js: $(BUILD)/page.order
	@echo '"use strict";' >$@
	@sed -e '/^import /d' -e 's/^export //' $$(cat $<) >>$@

# Each byte is written as a character, which fits whether char has a sign or not.
$(BUILD)/page_frame.c: cmd/page/page.html
$(BUILD)/page_style.c: cmd/page/page.css
$(BUILD)/page_script.c: $(BUILD)/page.js
$(PAGE_PARTS):
	@mkdir -p $(@D)
	@{ echo 'const char $(basename $(@F))[] = {'; \
		od -An -v -to1 $< | sed "s/[0-7][0-7]*/'\\\\&',/g"; echo '0};'; } >$@

# So that a change of it is noticed.
$(BUILD)/link-page: FORCE
	@mkdir -p $(@D)
	@echo '$(LINK_PAGE)' | cmp -s - $@ || echo '$(LINK_PAGE)' >$@

$(call objects,store/setting_spec.c): $(BUILD)/link-page
$(call objects,store/setting_spec.c): TUNING = $(if $(LINK_PAGE),-DLINK_PAGE='"$(LINK_PAGE)"')

# The network's loops are written for the compiler to turn into vector code.
$(call objects,core/engine/network.c core/engine/kernel.c): TUNING = -ftree-vectorize

# The trainer runs only where it is built, so it may use all that this processor has.
$(BUILD)/train: $(wildcard $(addsuffix /*.[ch],cmd/train core/base core/rules core/match core/engine))
	@mkdir -p $(@D)
	@echo "  LD $@"
	@$(CC) -std=c11 $(FEATURES) -I. $(WARNINGS) $(CFLAGS) -O3 -flto -march=native -ffast-math -pthread -o $@ \
		$(filter %.c,$^) -lm

SEED = 1
ROUNDS = 270
train: $(BUILD)/train
	$< $(SEED) $(ROUNDS) >$(BUILD)/weights.inc
	mv $(BUILD)/weights.inc core/engine/weights.inc

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

# `deps` also installs for the other goals of the same run, as in `make deps lint`.
deps:
	@sh tests/deps.sh build test $(filter interop lint bench fuzz coverage portable deb,$(MAKECMDGOALS))

libraries: $(filter deps,$(MAKECMDGOALS))
	@$(PKG_CONFIG) --print-errors --exists $(BASE_PACKAGES) $(POST_PACKAGES) 'libcurl >= 7.87' || \
		{ echo "Libraries are missing or too old: run '$(notdir $(MAKE_COMMAND)) deps'." >&2; exit 1; }

demo: all
	@sh tests/demo.sh $(BUILD)/grasshopper

installed_manual = "$(DESTDIR)$(mandir)/man$(subst .,,$(suffix $(1)))/$(notdir $(1))"

COMPLETIONS = grasshopper.bash:bash-completion/completions/grasshopper \
	_grasshopper:zsh/site-functions/_grasshopper grasshopper.fish:fish/vendor_completions.d/grasshopper.fish
completion = cmd/completion/$(firstword $(subst :, ,$(1)))
installed_completion = "$(DESTDIR)$(datadir)/$(lastword $(subst :, ,$(1)))"

# $(call put,MODE,FILE,"PLACE"). Not every install has -D.
define put
@echo '  INSTALL' $(3)
@umask 022 && mkdir -p "$$(dirname $(3))" && install -m $(1) $(2) $(3)

endef

install: all
	$(call put,755,$(BUILD)/grasshopper,"$(DESTDIR)$(bindir)/grasshopper")
	$(call put,755,$(BUILD)/grasshopper-post,"$(DESTDIR)$(helperdir)/grasshopper-post")
	$(foreach page,$(MANUALS),$(call put,644,$(page),$(call installed_manual,$(page))))
	$(foreach pair,$(COMPLETIONS),$(call put,644,$(call completion,$(pair)),$(call installed_completion,$(pair))))

uninstall:
	rm -f "$(DESTDIR)$(bindir)/grasshopper" "$(DESTDIR)$(helperdir)/grasshopper-post"
	rm -f $(foreach page,$(MANUALS),$(call installed_manual,$(page)))
	rm -f $(foreach pair,$(COMPLETIONS),$(call installed_completion,$(pair)))
	if [ -d "$(DESTDIR)$(helperdir)" ]; then rmdir "$(DESTDIR)$(helperdir)"; fi

VERSION = $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' core/base/version.h)
DISTRIBUTED = Makefile README.md CHANGELOG.md CONTRIBUTING.md cmd core store man tests .ci .clang-format .clang-tidy .flake8

dist:
	sh cmd/package/dist.sh $(BUILD) grasshopper-$(VERSION) $(DISTRIBUTED)

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install prefix=/usr DESTDIR=$(BUILD)/deb/debian/grasshopper
	sh cmd/package/deb.sh $(BUILD)/deb $(VERSION)

clean:
	rm -rf $(BUILD)

include tests/tests.mk
