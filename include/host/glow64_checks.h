// What a program's text calls once src/checks has rewritten it. It is put before that text, which has been
// preprocessed already, so it includes nothing. src/checks/hooks.c is the other side.
// NOLINTBEGIN

#define GLOW64_HOOK __attribute__((weak, visibility("hidden"), no_sanitize("thread", "undefined")))
typedef unsigned long glow64_host_size;

// What a pointer points to: 0 for void, a number's width, or 16 plus a struct's alignment. Arrays count as their items.

#define GLOW64_SAME(first, second) __builtin_types_compatible_p(first, second)
#define GLOW64_DECAYED(value) __typeof__(((void)0, value))
#define GLOW64_IS_POINTER(...) (__builtin_classify_type((__VA_ARGS__)) == 5)
#define GLOW64_AS_POINTER(...) __builtin_choose_expr(GLOW64_IS_POINTER(__VA_ARGS__), (__VA_ARGS__), (void *)0)
#define GLOW64_POINTER_OR_VOID(...) GLOW64_DECAYED(GLOW64_AS_POINTER(__VA_ARGS__))
#define GLOW64_TO_ITEMS(type)                                                                                          \
    GLOW64_DECAYED(                                                                                                    \
        __builtin_choose_expr(GLOW64_SAME(__typeof__(*(type)0), GLOW64_DECAYED(*(type)0)), (type)0, *(type)0))

#define GLOW64_HOLDS(type, item) (GLOW64_SAME(type, item) || GLOW64_SAME(type, item[]))
#define GLOW64_IS_POINTER_TYPE(type) (GLOW64_IS_POINTER(*(type *)0) && GLOW64_SAME(type, GLOW64_DECAYED(*(type *)0)))
#define GLOW64_IS_UNTYPED(...)                                                                                         \
    (GLOW64_IS_POINTER(__VA_ARGS__) && GLOW64_SAME(__typeof__(*(GLOW64_POINTER_OR_VOID(__VA_ARGS__))0), void))

// Declares the constant `name`.
#define GLOW64_DECLARE_KIND(name, ...)                                                                                 \
    typedef GLOW64_POINTER_OR_VOID(__VA_ARGS__) name##_0;                                                              \
    enum { name##_is_void = GLOW64_SAME(__typeof__(*(name##_0)0), void) };                                             \
    typedef __typeof__(__builtin_choose_expr(name##_is_void, (char *)0, (name##_0)0)) name##_1;                        \
    typedef GLOW64_TO_ITEMS(name##_1) name##_2;                                                                        \
    typedef GLOW64_TO_ITEMS(name##_2) name##_3;                                                                        \
    typedef __typeof__(*(GLOW64_TO_ITEMS(name##_3))0) name##_item;                                                     \
    enum {                                                                                                             \
        name##_class = __builtin_classify_type(*(name##_item *)0),                                                     \
        name##_alignment = __alignof__(name##_item) < 8 ? __alignof__(name##_item) : 8,                                \
        name = name##_is_void                                       ? 0                                                \
               : name##_class <= 4 || name##_class == 8             ? sizeof(name##_item)                              \
               : name##_alignment == 1 && GLOW64_PROGRAM_HAS_PACKED ? 16                                               \
                                                                    : 16 + name##_alignment                            \
    }

#define GLOW64_KIND(...)                                                                                               \
    __extension__({                                                                                                    \
        GLOW64_DECLARE_KIND(glow64_kind, __VA_ARGS__);                                                                 \
        (unsigned)glow64_kind;                                                                                         \
    })

// The same for a pointer whose target may be incomplete, where a struct counts as void.
#define GLOW64_IS(type) GLOW64_HOLDS(glow64_target, type)
#define GLOW64_IS_INTEGER(type) (GLOW64_IS(signed type) || GLOW64_IS(unsigned type))
#define GLOW64_NUMBER_KIND(...)                                                                                        \
    __extension__({                                                                                                    \
        typedef __typeof__(*(GLOW64_POINTER_OR_VOID(__VA_ARGS__))0) glow64_target;                                     \
        1U * (GLOW64_IS(char) || GLOW64_IS_INTEGER(char)) + 2U * GLOW64_IS_INTEGER(short) +                            \
            4U * (GLOW64_IS_INTEGER(int) || GLOW64_IS(float)) +                                                        \
            8U * (GLOW64_IS_INTEGER(long) || GLOW64_IS_INTEGER(long long) || GLOW64_IS(double));                       \
    })

// Says what a pointer's type was, for the host's function that it is about to be given to.
void *glow64_declare(void *pointer, unsigned kind);
// The same, and refuses a view that would show the order of a number's bytes.
void *glow64_cast(const volatile void *pointer, unsigned from, unsigned to);
// Refuses a real address, and lets a small number that was kept in a pointer through.
void *glow64_as_number(const volatile void *pointer);

// Static variables with initial values, which no store announces. This is a glow64_variable (glow64/host.h).

struct glow64_static {
    const volatile void *start;
    glow64_host_size size, kind, unused;
} __attribute__((aligned(32)));

#define GLOW64_STATIC(number, variable)                                                                                \
    GLOW64_DECLARE_KIND(glow64_kind_##number, &variable);                                                              \
    static struct glow64_static glow64_static_##number                                                                 \
        __attribute__((used, section("glow64_statics"))) = {&variable, sizeof variable, glow64_kind_##number, 0};

static struct glow64_static glow64_no_static __attribute__((used, section("glow64_statics")));
extern struct glow64_static __start_glow64_statics[], __stop_glow64_statics[];
__attribute__((weak, visibility("default"))) struct glow64_static *const glow64_variables[2] = {__start_glow64_statics,
                                                                                                __stop_glow64_statics};

// Loads and stores. The program is compiled as for ThreadSanitizer, whose calls before each one end here.

void glow64_access(const void *address, unsigned width, int writes);
void glow64_access_struct(const void *address, glow64_host_size size, int writes);

#define GLOW64_ACCESSES(verb, writes)                                                                                  \
    GLOW64_HOOK void __tsan_##verb##1(void *at) { glow64_access(at, 1, writes); }                                      \
    GLOW64_HOOK void __tsan_##verb##2(void *at) { glow64_access(at, 2, writes); }                                      \
    GLOW64_HOOK void __tsan_##verb##4(void *at) { glow64_access(at, 4, writes); }                                      \
    GLOW64_HOOK void __tsan_##verb##8(void *at) { glow64_access(at, 8, writes); }                                      \
    GLOW64_HOOK void __tsan_##verb##16(void *at) { glow64_access_struct(at, 16, writes); }                             \
    GLOW64_HOOK void __tsan_unaligned_##verb##2(void *at) { glow64_access_struct(at, 2, writes); }                     \
    GLOW64_HOOK void __tsan_unaligned_##verb##4(void *at) { glow64_access_struct(at, 4, writes); }                     \
    GLOW64_HOOK void __tsan_unaligned_##verb##8(void *at) { glow64_access_struct(at, 8, writes); }                     \
    GLOW64_HOOK void __tsan_unaligned_##verb##16(void *at) { glow64_access_struct(at, 16, writes); }                   \
    GLOW64_HOOK void __tsan_##verb##_range(void *at, glow64_host_size size) { glow64_access_struct(at, size, writes); }
GLOW64_ACCESSES(read, 0)
GLOW64_ACCESSES(write, 1)
GLOW64_HOOK void __tsan_init(void) {}
GLOW64_HOOK void __tsan_func_entry(void *caller) {}
GLOW64_HOOK void __tsan_func_exit(void) {}

#ifndef __clang__
#define GLOW64_ASSIGNS_AS_GCC 1
#else
#define GLOW64_ASSIGNS_AS_GCC 0
// Clang copies and clears a struct by these calls. The program's own go to glow64_memmove and glow64_memset.
GLOW64_HOOK void *__tsan_memmove(void *to, const void *from, glow64_host_size size) {
    glow64_access_struct(from, size, 0);
    glow64_access_struct(to, size, 1);
    for (glow64_host_size i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}
void *glow64_memset(void *to, int value, glow64_host_size size);
GLOW64_HOOK void *__tsan_memset(void *to, int value, glow64_host_size size) { return glow64_memset(to, value, size); }
GLOW64_HOOK void *__tsan_memcpy(void *, const void *, glow64_host_size) __attribute__((alias("__tsan_memmove")));
GLOW64_HOOK void *memcpy(void *, const void *, glow64_host_size) __attribute__((alias("__tsan_memmove")));
#endif

// UndefinedBehaviorSanitizer's calls.

_Noreturn void glow64_host_fail(const char *format, ...);
GLOW64_HOOK void __ubsan_handle_type_mismatch_v1_abort(void *place, void *address) {
    glow64_host_fail("the program reaches outside a variable, and a console has other variables there");
}
GLOW64_HOOK void __ubsan_handle_out_of_bounds_abort(void *place, void *index) {
    __ubsan_handle_type_mismatch_v1_abort(place, index);
}

// A console converts through 32 bits, so (uint8_t)300.0f and (unsigned)-1.0f are as here. Beyond those it stops.
struct glow64_conversion {
    const char *file;
    unsigned line, column;
    const struct { unsigned short kind, bits; } * from;
};
GLOW64_HOOK void __ubsan_handle_float_cast_overflow(void *place, void *bits) {
    union {
        void *bits;
        float narrow;
        double wide;
    } held = {bits};
    double value = ((struct glow64_conversion *)place)->from->bits == 32 ? held.narrow : held.wide;
    if (value >= 0x1p32 || value < -0x1p31)
        glow64_host_fail("the float %g does not fit in the integer that it is converted to, which stops a console",
                         value);
}

// The C library, where its sizes or its order of bytes would show.

void *glow64_memmove(void *to, const void *from, glow64_host_size size);
void *glow64_memset(void *to, int value, glow64_host_size size);
int glow64_memcmp(const void *first, const void *second, glow64_host_size size);
const char *glow64_narrow_format(const char *format);
// For a format whose result the program gets. libdragon's newlib lacks C99's formats, and prints %zu as "zu".
const char *glow64_exact_format(const char *format, int scans);

long long glow64_strtoll(const char *text, char **end, int base) __asm__("strtoll");
static inline int glow64_strtol(const char *text, char **end, int base) {
    long long value = glow64_strtoll(text, end, base);
    return value > __INT_MAX__ ? __INT_MAX__ : value < -__INT_MAX__ ? -__INT_MAX__ - 1 : (int)value;
}
static inline unsigned glow64_strtoul(const char *text, char **end, int base) {
    long long value = glow64_strtoll(text, end, base);
    return value > ~0U || value < -(long long)~0U ? ~0U : (unsigned)value;
}
static inline unsigned glow64_strlen(const char *text) { return __builtin_strlen(text); }
static inline int glow64_atoi(const char *text) { return glow64_strtol(text, 0, 10); }

// NOLINTEND
