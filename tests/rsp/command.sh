#!/bin/bash
# `glow64 rsp` as a user runs it. The argument is the program.
set -eu
glow64=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "FAILED: $*"; cat out; exit 1; }
image() { printf '%b' "$(printf '%s' "$@" | sed 's/../\\x&/g')"; }
succeeds() { "$glow64" rsp "$@" >out 2>&1 || fail "rsp $*"; }
refuses() {
    local status=0
    "$glow64" rsp "$@" >stdout 2>out || status=$?
    [ $status = 2 ] || fail "rsp $* gave status $status"
}
says() { grep -Eq -- "$1" out || fail "no line matches: $1"; }

code=(
    3401031f # ori   at, zero, 799
    40811000 # mtc0  at, COP0_DMA_READ
    40023000 # mfc0  v0, COP0_DMA_BUSY
    1440fffe # bne   v0, zero, 0x008
    00000000 # nop
    c8012000 # lqv   $v01, 0(zero)
    4a010890 # vadd  $v02, $v01, $v01
    e8022000 # sqv   $v02, 0(zero)
    40811800 # mtc0  at, COP0_DMA_WRITE
    0000000d # break
)
image "${code[@]}" >double
image 00010000 7000 >pixels

succeeds double --rdram pixels --rdram-out result --dmem-out dmem
[ "$(cat out)" = "cycles 218" ] || fail "the count"
{ image 00020000 7fff; head -c 794 /dev/zero; } | cmp - result || fail "RDRAM"
{ image 00020000 7fff; head -c 4090 /dev/zero; } | cmp - dmem || fail "DMEM"

image 8c010000 ac010004 0000000d >copy # lw at, 0(zero); sw at, 4(zero); break
succeeds copy --dmem pixels --dmem-out dmem
image 00010000 00010000 | cmp -n 8 - dmem || fail "--dmem"

succeeds double --dma-rate console
says '^cycles 362$'
succeeds double --dma-rate 5.55+27
says '^cycles 362$'

succeeds double --rdram pixels --trace
says '^ +113  018  vadd .v02, .v01, .v01 +.v02 +0002 \.{4} 7fff( \.{4}){5}$'
says '^ +acc\.lo +0002 \.{4} e000( \.{4}){5}$'
says 'sqv .v02\[0\], 0\(zero\) +\[0x000\] +\.\.02 \.{4} 7fff'
says 'DMA has moved 800 bytes from RDRAM at 0x000000'
says '^cycles 218$'

succeeds double --profile
says '^00c +18 +54 +2 +51 +0  bne v0, zero, 0x008$'
says '^018 +1 +4 +3 +0 +0  vadd'
says '^- +0 +98 +0 +98 +0  .DMA after'
says '^total +61 +218 '

image 00000000 1000ffff >endless # nop; b .
refuses endless --dmem-out never
says 'limit of 62500000 cycles: its PC is 0x004, in a loop from 0x004 to 0x008'
[ ! -e never ] || fail "a run that failed left a result"
refuses double --max-cycles 50
says 'limit of 50 cycles'

head -c 4097 /dev/zero >large
refuses large
says 'large.*IMEM'
refuses double --dmem large
says 'large.*DMEM'
head -c $((8 * 1024 * 1024 + 1)) /dev/zero >huge
refuses double --rdram huge
says 'huge.*RDRAM'
printf '\177ELF' >elf
refuses elf
says 'objcopy'
refuses missing
says 'missing'
for rate in 0 -1 nan fast 5.55+ 5.55x; do
    refuses double --dma-rate "$rate"
    says 'dma-rate'
done
