# Adds addblend to a libdragon game. In its Makefile, after n64.mk:
#
#     include path/to/glow64/src/addblend/addblend.mk
#
# Every source then finds <addblend.h>, and the program is linked with the library.
ADDBLEND_MK := $(lastword $(MAKEFILE_LIST))
ADDBLEND_SRC := $(dir $(ADDBLEND_MK))..
ADDBLEND_PARTS := $(patsubst $(ADDBLEND_SRC)/%,%,$(basename $(wildcard \
    $(addprefix $(ADDBLEND_SRC)/,addblend/*.c addblend/console/*.c addblend/console/*.S draw/pieces.c))))

ifndef ADDBLEND_BUILDS_ITSELF

N64_CFLAGS += -I$(ADDBLEND_SRC)/../include
N64_CXXFLAGS += -I$(ADDBLEND_SRC)/../include
N64_LDFLAGS := $(ADDBLEND_PARTS:%=$(BUILD_DIR)/addblend/%.o) $(N64_LDFLAGS)

# n64.mk links nothing without libdragon.a, so that is where the library is asked for. Its rules know only one folder
# of sources, so another make builds it.
ADDBLEND_GOAL := $(.DEFAULT_GOAL)
.PHONY: addblend-library
$(N64_LIBDIR)/libdragon.a: | addblend-library
addblend-library:
	@$(MAKE) -s -f $(ADDBLEND_MK) ADDBLEND_BUILDS_ITSELF=1 N64_INST=$(N64_INST) SOURCE_DIR=$(ADDBLEND_SRC) \
	    BUILD_DIR=$(BUILD_DIR)/addblend objects
.DEFAULT_GOAL := $(ADDBLEND_GOAL)

else

LIBDRAGON_PREVIEW = 2
include $(N64_INST)/include/n64.mk

# Without -ffast-math, so that the pixels are those that glow64's host draws, and without the cost of filling
# local variables with a pattern.
objects: CC = $(N64_CC)
objects: CFLAGS = $(filter-out -ftrivial-auto-var-init=%,$(N64_CFLAGS)) \
                  -fno-fast-math -fno-math-errno -ffp-contract=off -fno-strict-aliasing \
                  -I$(SOURCE_DIR)/../include -I$(SOURCE_DIR)/draw
objects: RSPASFLAGS = $(N64_RSPASFLAGS)
.PHONY: objects
objects: $(ADDBLEND_PARTS:%=$(BUILD_DIR)/%.o)
-include $(ADDBLEND_PARTS:%=$(BUILD_DIR)/%.d)

endif
