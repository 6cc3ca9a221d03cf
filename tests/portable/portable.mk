# `make portable`: other systems, processors and compilers. Included by tests.mk.

.PHONY: portable port-compile port-link port-probe

portable: libraries
	@sh tests/portable/fetch.sh $(BUILD)/portable
	@MAKE="$(MAKE)" PYTHON="$(PYTHON)" sh tests/portable/run.sh $(BUILD)/portable $(PORTS)

# The rest is for run.sh, which gives each port its compiler and a folder beside the sources.
ifdef FOREIGN

package_libs = $(BUILD)/foreign.a -Ltests/portable $(ICONV_LIBS)

port-compile: $(addprefix $(BUILD)/,page_frame.o page_style.o page_script.o) \
	$(call objects,$(LIBRARY) $(wildcard cmd/*.c cmd/*/*.c cmd/*/*/*.c) cmd/commands-light.c)

port-link: port-compile $(BUILD)/grasshopper

$(BUILD)/page_%.o: $(BUILD)/page_%.c
	@$(COMPILE) -c -o $@ $<

$(BUILD)/grasshopper $(UNIT_TESTS): | $(BUILD)/foreign.a

FOREIGN_SOURCES := $(addprefix $(FOREIGN)/,cjson/cJSON.c cmocka/src/cmocka.c utf8proc/utf8proc.c) \
	$(shell find $(FOREIGN)/libsodium/src -name '*.c')

$(BUILD)/foreign.a: $(patsubst $(FOREIGN)/%.c,$(BUILD)/foreign/%.o,$(FOREIGN_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

# In place of their own set-up: with nothing configured, each falls back on plain C.
$(BUILD)/foreign/%.o: $(FOREIGN)/%.c
	@mkdir -p $(@D)
	@$(CC) $(filter-out -Werror,$(CFLAGS)) -w -fPIE \
		-DCONFIGURED -DHAVE_SIGNAL_H -DHAVE_INTTYPES_H -DHAVE_SYS_RANDOM_H -D_UINTPTR_T_DEFINED \
		-I$(FOREIGN)/cmocka/include -I$(FOREIGN)/libsodium/src/libsodium/include/sodium \
		-idirafter $(FOREIGN)/../include/sodium -c -o $@ $<

# For a file with a fault that must be found.
port-probe:
	@$(COMPILE) -c -o $(BUILD)/probe.o $(BUILD)/probe.c

endif
