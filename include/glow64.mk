# Gives a game's Makefile `make test` and `make update-goldens`, which build the game and run the tests of glow64.yml.
# `glow64 init` adds this line to the end of the Makefile:
#
#   -include $(shell glow64 --makefile 2>/dev/null)
#
#   make test TEST="first level"    runs only the tests whose names hold this
#   GLOW64_BUILD                    the targets that build the ROMs (default: those of a plain `make`)
#   GLOW64_FILE                     the test file
#   GLOW64_FLAGS                    options for `glow64 test`
#   GLOW64                          the program

GLOW64 ?= glow64
GLOW64_FILE ?= glow64.yml
GLOW64_BUILD ?= $(.DEFAULT_GOAL)

# The game's first rule stays the default, even if it comes after this file.
glow64_default_goal := $(.DEFAULT_GOAL)
ifeq ($(glow64_default_goal),)
.SECONDEXPANSION:
glow64-test glow64-update: $$(GLOW64_BUILD)
else
glow64-test glow64-update: $(GLOW64_BUILD)
endif

# The shell reads TEST from the environment, so it needs no quoting.
glow64_choice := $(if $(filter command,$(origin TEST)),--test "$$TEST")

glow64-test:
	@GLOW64_UPDATE_COMMAND='make update-goldens' $(GLOW64) test $(GLOW64_FILE) $(GLOW64_FLAGS) $(glow64_choice)
glow64-update:
	@$(GLOW64) test --update $(GLOW64_FILE) $(GLOW64_FLAGS) $(glow64_choice)

# These have no recipes, so a `test` of the game's own runs too.
test: glow64-test
update-goldens: glow64-update
.PHONY: test update-goldens glow64-test glow64-update

.DEFAULT_GOAL := $(glow64_default_goal)
