# What scripts/rom adds to libdragon's n64.mk. It runs in a scratch folder, which that script lays out.
BUILD_DIR = build
include $(N64_INST)/include/n64.mk

all: program.z64

# include/math.h must come before newlib's.
CFLAGS += -Iinclude -Iglow64/include
# The host's arithmetic. And int32_t is long here, so formats that suit the host must not be errors.
N64_CFLAGS += -std=gnu17 -fno-fast-math -fno-math-errno -ffp-contract=off -fsigned-char -fwrapv -fno-strict-aliasing -Wno-error
# Early processors can get the second of two adjacent multiplications wrong.
N64_CFLAGS += -mfix4300 -fdiagnostics-color=auto

# libdragon's calls to these functions, and the program's, go to the __wrap_ versions.
WRAPPED := $(shell sed -n 's/^[a-z].* WRAP(\([a-z0-9_]*\)).*/\1/p' glow64/src/rom/agreement.c)
N64_LDFLAGS += $(WRAPPED:%=--wrap=%)

LIBRARY := $(wildcard $(addprefix glow64/src/,draw/*.c addblend/*.c addblend/console/*.c addblend/console/*.S rom/*.c))
LIBRARY_OBJECTS := $(patsubst %,$(BUILD_DIR)/%.o,$(basename $(LIBRARY)))
$(LIBRARY_OBJECTS): CFLAGS += -Iglow64/src -Iglow64/src/draw

$(BUILD_DIR)/program%.o: program%.words
	@mkdir -p $(@D)
	$(CC) -c @options.words $(CFLAGS) -o $@ @$<

$(BUILD_DIR)/program.elf: $(patsubst %.words,$(BUILD_DIR)/%.o,$(wildcard program*.words)) $(LIBRARY_OBJECTS)

program.z64: N64_ROM_TITLE = glow64
ifneq ($(wildcard filesystem/*),)
program.z64: $(BUILD_DIR)/program.dfs
$(BUILD_DIR)/program.dfs: filesystem/.
endif
