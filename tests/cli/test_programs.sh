# Compiling, caching, and programs that go wrong.
source "$(dirname "$0")/common.sh"

# A compiler that counts its runs shows what the cache saves.
printf '#!/bin/sh\necho "$*" >>"%s"\nexec cc "$@"\n' "$scratch/runs" >"$scratch/counting cc"
chmod +x "$scratch/counting cc"
compiled() { holds [ "$(grep -c -- ' -c ' "$scratch/runs")" = "$1" ]; }

odd="-it's \"é\" \$(touch x); "
mkdir -- "$odd" first second
printf '\xEF\xBB\xBF#include <libdragon.h>\r\nint step(void);\r\nint main(void) { debugf("got %%d\\n", step()); }\r\n' \
    >"$odd/main.c"
printf '#include "value.h"\nint step(void) { return VALUE + MORE; }\n' >"$odd/@step.c" # glibc has a step too
echo '#include "inner.h"' >second/value.h
echo '#define VALUE 1' >second/inner.h
answers() {
    GLOW64_CC="$scratch/counting cc" run 0 render -I first -I second -D "MORE=$1" -o a.png \
        -- "$odd/main.c" "$odd/@step.c"
    complains "got $2"
}
answers 10 11 && compiled 2
answers 10 11 && compiled 2
answers 20 21 && compiled 3
cp -p second/inner.h dated
echo '#define VALUE 2' >second/inner.h
touch -r dated second/inner.h # the same size and time
answers 20 22 && compiled 4
echo '#define VALUE 3' >first/value.h
answers 20 23 && compiled 5
holds [ ! -e x ]

# Code in a folder that others can write to is not run.
chmod go+w "$XDG_CACHE_HOME/glow64"
TMPDIR=$scratch answers 20 23 && compiled 7
chmod go-w "$XDG_CACHE_HOME/glow64"

# broken TEXT CODE [OPTION...]: line 5 of a program is CODE, and it fails with TEXT.
broken() {
    printf '#include <libdragon.h>\n#include <math.h>\n\n\n%s\n' "$2" >broken.c
    refuses "$1" render broken.c -o b.png "${@:3}"
}
broken "broken.c does not compile" 'int main(void) { return }'
complains "broken.c:5"
broken "t3d_init" 'int main(void) { t3d_init(); }'
complains "runs as a ROM"
broken "the host lacks this function" 'int main(void) { rdpq_debug_get_tmem(); }'
broken "status 1" 'int main(void) { return N64; }' # defined, as in a ROM
broken "uses t3d_init, which neither" 'void t3d_init(void); int main(void) { t3d_init(); }'
broken "undefined symbol: overlay" 'extern int overlay; int main(void) { return overlay; }'
broken "uses erff, which may give other" 'volatile float x; int main(void) { return erff(x); }'
broken "uses time, which may give other results" 'long time(long *); int main(void) { return time(0); }'
broken "no main function" 'int other;'
broken "crashed at broken.c:5: Segmentation fault, through a null pointer" \
    'int *volatile p; int main(void) { return *p; }'
broken "crashed at broken.c:5" \
    'int f(volatile char *p) { volatile char a[99]; return f(a) + *p; } int main(void) { return f(""); }'
broken "hung at broken.c:5: no frame was shown for 0.2 s" 'int main(void) { for (;;) rand(); }' --timeout 0.2
broken "hung" 'int main(void) { rdpq_init(); for (;;) rspq_wait(); }' --timeout 0.2
broken "status 3" 'int main(void) { return 3; }'
GLOW64_CC="cc -DRED=0" run 0 render square.c -o dark.png
run 0 render square.c -D RED=0 -o defined.png
same dark.png defined.png
GLOW64_CC=no-such-cc refuses "needs a C compiler" render square.c -o b.png
holds [ ! -e b.png ]

# A file that the assembler includes is seen to change.
printf '%s\n' '#include <libdragon.h>' '__asm__(".section .rodata; text: .incbin \"text\"; .byte 0; .text");' \
    'extern const char text[] __attribute__((visibility("hidden")));' 'int main(void) { debugf("has %s", text); }' >included.c
sed s/incbin/INCBIN/ included.c >capitals.c
for text in one two; do
    echo $text >text
    run 0 render included.c --until "has $text"
    run 0 render capitals.c --until "has $text"
done

# A sprite is refused once the picture that it was made from has changed.
mkdir filesystem assets
printf '\0\1\0\1\2\0\1\1\xF8\1' >filesystem/dot.sprite
touch -d '1 hour ago' filesystem/dot.sprite
printf '#include <libdragon.h>\nint main(void) { dfs_init(0); return !sprite_load("rom:/dot.sprite"); }' >dot.c
run 0 render dot.c -o dot.png
cp dark.png assets/dot.png
refuses "assets/dot.png has changed since filesystem/dot.sprite was made" render dot.c -o dot.png
rm -r filesystem assets

# The compiler, and what it has started, end when glow64 does.
printf '#!/bin/sh\nsleep 60 &\necho $! >started\nwait\n' >slow-cc
chmod +x slow-cc
GLOW64_CC=./slow-cc "$program" render square.c -o b.png 2>/dev/null &
until [ -s started ]; do sleep 0.05; done
kill -TERM $!
is_running() { grep -qs '^State:.[^Z]' "/proc/$(cat started)/status"; }
for _ in {1..400}; do is_running && sleep 0.05; done || true
is_running && fail "the compiler outlived glow64"

# What a program showed before it crashed is kept.
refuses "crashed" render square.c -D 'AFTER_FRAME=rspq_wait(); if (frame == 5) __builtin_trap()' \
    --frames 0-9 -o kept --threads 2
holds [ "$(ls -A kept | wc -l)" = 6 ]

# An installed program finds its headers and goldens from its own place.
mkdir -p "moved here/bin"
cp "$program" "moved here/bin"
built=$(dirname "$program")
program="$PWD/moved here/bin/glow64"
refuses "not installed whole" render square.c -o c.png
cp -RL "$built/share" "moved here"
run 0 render square.c -o c.png
same c.png kept/square-0000.png
run 0 test flares
prints "glow64's own goldens are used"
