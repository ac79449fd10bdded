# What is plugged into a ROM's console, and the backtrace of its failure.
source "$(dirname "$0")/common.sh"

# rom WORD...: a ROM that runs these words from 0x80000400.
rom() {
    words big 80371240 0 80000400
    head -c 4084 /dev/zero
    words big "$@"
}

# Prints the first word of SRAM, and then overwrites it.
rom 3C08A800 8D090000 AD000000 3C08B3FF AD090020 34090004 AD090014 1000FFFF 0 >save.z64
{ printf 'hey\n' && head -c 32764 /dev/zero; } >game.sra
cp game.sra before.sra
run 0 render save.z64 --save-type SRAM256K --save game.sra --until hey
holds cmp game.sra before.sra
refuses "the ROM's header asks for none" render save.z64 --save game.sra --until hey
refuses "has 32768 bytes, but the cartridge has a FlashRAM" render save.z64 --save-type flashram --save game.sra --until hey
refuses "cannot read lost.sra" render save.z64 --save-type sram256k --save lost.sra --until hey
refuses "expected none, eeprom4k" render save.z64 --save-type sram --until hey
refuses "expected a number from 1 to 4" render save.z64 --controllers 5 --until hey
refuses "after a port from 1: to 4:" render save.z64 --pak 5:rumble --until hey
refuses "the save for port 2 has 4132 bytes" render save.z64 --pak 2:save.z64 --until hey
refuses "only a ROM has saves" render flares --save game.sra -o a.png
refuses "cannot read lost.elf" render save.z64 --elf lost.elf --until hey
run 0 render save.z64 --save-type sram256k --save game.sra --controllers 2 --pak rumble --pak 3:game.sra --until hey

# main, at line 7 of game.c, calls a function that breaks. libdragon's table of symbols follows the code.
crash() { rom 3C1C8000 0C000104 0 0 0000000D 03E00008 0; }
{
    crash
    words big 53594D54 2 20 2 28 2 48 E 80000404 80000411 0 8 00040006 00070000 4 8 00040006 00020000
    printf 'mainboomgame.c'
} >crash.z64
refuses "the ROM crashed at 0x80000410: a break instruction" render crash.z64 -o a.png
complains "  in boom (game.c:2)"
complains "  from main (game.c:7)"
echo junk >crash.elf
refuses "  from main (game.c:7)" render crash.z64 -o a.png
refuses "There is no backtrace: the ELF is damaged" render crash.z64 --elf crash.elf -o a.png
head -c -4 crash.z64 >short.z64
refuses "There is no backtrace: the symbol table at 0x101c in the ROM is damaged" render short.z64 -o a.png
crash >bare.z64
refuses "  from 0x80000404" render bare.z64 -o a.png
