// Each operation as a function, for the cases that its stencil leaves out.
#include "machine/cpu/instructions.h"

#define IN_FULL(name, ...)                                                                                             \
    static native_stop name##_in_full(machine *m, cpu_step *step, int64_t budget) {                                    \
        cursor c = {                                                                                                   \
            .m = m, .at = step, .budget = budget, .write_keys = m->core.data_cache.write_keys, .reach = EVERY_CASE};   \
        bool completed = run_##name(&c) == COMPLETED;                                                                  \
        return (native_stop){.at = completed ? step : NULL, .budget = c.budget};                                       \
    }
QUICK_OPERATIONS(IN_FULL)
SLOW_OPERATIONS(IN_FULL)

#define ENTRY(name, ...) [OP_##name] = name##_in_full,
step_in_full *const glow64_cpu_steps_in_full[OPERATION_COUNT] = {QUICK_OPERATIONS(ENTRY) SLOW_OPERATIONS(ENTRY)};
