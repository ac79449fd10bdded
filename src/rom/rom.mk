# What glow64 adds to libdragon's n64.mk. src/build runs it in the cache, in folders of links: see src/build/rom/kit.h.
BUILD_DIR = build
SOURCE_DIR = .
N64_INST = libdragon
N64_GCCPREFIX = toolchain
N64_MKDFS_ROOT = filesystem
LIBDRAGON_PREVIEW = 2
include $(N64_INST)/include/n64.mk

# Compression would take longer than all the rest of a small build.
N64_ROM_ELFCOMPRESS = 0

# The host's arithmetic. And int32_t is long here, so formats that suit the host must not be errors.
N64_C_AND_CXX_FLAGS += -fno-fast-math -fno-math-errno -ffp-contract=off -fsigned-char -fwrapv -fno-strict-aliasing -Wno-error
# Early processors can get the second of two adjacent multiplications wrong.
N64_C_AND_CXX_FLAGS += -mfix4300 -fdiagnostics-color=never
# Variables that are read before they are set have the same value on every branch, and on the host.
N64_C_AND_CXX_FLAGS += -ftrivial-auto-var-init=pattern
# include/math.h must come before newlib's.
N64_CFLAGS := -Iinclude $(N64_CFLAGS) -Iglow64/include -std=gnu17 -Werror=implicit-function-declaration
N64_CXXFLAGS += -Iglow64/include

# Outside a ROM's own rule, n64.mk leaves these unset.
%.o: CC = $(N64_CC)
# Filling each local array with a pattern first would only cost time.
%.o: CFLAGS = $(filter-out -ftrivial-auto-var-init=%,$(N64_CFLAGS)) -Iglow64/src -Iglow64/src/draw
%.o: ASFLAGS = $(N64_ASFLAGS)
%.o: RSPASFLAGS = $(N64_RSPASFLAGS) -Wa,-Iworking-folder

objects_of = $(patsubst %,$(BUILD_DIR)/%.o,$(basename $(wildcard $(addprefix glow64/src/,$(1)))))
RUNTIME := $(call objects_of,draw/*.c runtime/*.c rom/*.c)
ADDBLEND := $(call objects_of,addblend/*.c addblend/console/*.c addblend/console/*.S)

# The kit.

.PHONY: kit rom rom-without-symbols
kit: $(RUNTIME) $(BUILD_DIR)/addblend.a C.flags CXX.flags AS.flags RSPAS.flags

$(RUNTIME) $(ADDBLEND): | include/math.h
$(RUNTIME): include/libdragon_facts.h
include/libdragon_facts.h: | include/math.h
	sh glow64/src/rom/probe.sh $(N64_GCCPREFIX_TRIPLET) $(N64_LIBDIR)/libdragon.a $(N64_CFLAGS) >$@
include/math.h:
	mkdir -p $(@D)
	ln -s ../glow64/include/host/math.h $@

# An archive, so that a program can bring its own copy.
$(BUILD_DIR)/addblend.a: $(ADDBLEND)
	$(N64_AR) qcs $@ $^

%.flags:
	printf '%s\0' $(N64_$*FLAGS) >$@

# A ROM, of the objects and archives in inputs/ and the files in filesystem/.

rom: program.z64
	mv $(BUILD_DIR)/program.elf .
	rm -r $(BUILD_DIR)

rom-without-symbols: N64_SYM = echo >$(BUILD_DIR)/program.elf.sym no symbols for
rom-without-symbols: HAS_SYMBOLS = 0
rom-without-symbols: program.z64
	rm -r $(BUILD_DIR)

# libdragon's calls to these functions, and the program's, go to the __wrap_ versions.
WRAPPED := $(shell sed -n 's/^[a-z].*[ *]WRAP(\([a-z0-9_]*\)).*/\1/p' glow64/src/rom/*.c)
HAS_SYMBOLS = 1
N64_LDFLAGS += $(WRAPPED:%=--wrap=%) --defsym=glow64_has_symbols=$(HAS_SYMBOLS)

$(BUILD_DIR)/program.elf: $(sort $(wildcard inputs/*.o)) $(RUNTIME:%=kit/%) $(sort $(wildcard inputs/*.a)) \
                          kit/$(BUILD_DIR)/addblend.a

program.z64: N64_ROM_TITLE = glow64
ifneq ($(wildcard filesystem/*),)
program.z64: $(BUILD_DIR)/program.dfs
$(BUILD_DIR)/program.dfs: filesystem/.
endif
