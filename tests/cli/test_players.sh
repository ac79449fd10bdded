# ROMs and captures as sources. Their players have tests of their own.
source "$(dirname "$0")/common.sh"

# store OFFSET VALUE: the instructions lui t1, ori t1 and sw t1,OFFSET(t0).
store() { printf '3C09%04X 3529%04X AD09%04X ' $(($2 >> 16)) $(($2 & 0xFFFF)) $(($1)); }

# still_rom ORDER PIXELS [WORD...]: runs the WORDs, shows a 320x240 picture that starts with two 16-bit PIXELS, and ends.
still_rom() {
    words "$1" 80371240 0000000F 80000400
    head -c 4084 /dev/zero
    words "$1" "${@:3}" 3C08A010 $(store 0 "$2") 3C08A440 $(store 0x04 0x100000) $(store 0x08 320) $(store 0x18 525) \
        $(store 0x24 0x6C02EC) $(store 0x28 0x230203) $(store 0x30 0x200) $(store 0x34 0x400) $(store 0x00 0x3202) \
        1000FFFF 00000000
}
still_rom big 0xF801F801 >still.z64
still_rom little 0xF801F801 >still.c # the content counts, not the suffix
still_rom big 0xF801FFFF >other.z64

run 0 render still.z64 -o a.png # its first buffer holds a picture
still_rom big 0 >blank.z64
refuses "--field N" render blank.z64 -o a.png
still_rom big 0 3C08B3FF $(store 0x20 0x68690A00) $(store 0x14 3) >greeting.z64 # prints "hi" first
refuses "--field N" render greeting.z64 -o a.png
run 0 render greeting.z64 --until hi
run 0 render still.z64 -o a.png --field 2
run 0 test still.z64 --field 2 --goldens g --update
same a.png g/still-field-2.png
run 0 test still.c --fields --goldens g
run 1 test other.z64 --fields --goldens g --name still-field
prints "1 of 76800 pixels differs, by up to 255, within 1,0 to 1,0"

still_rom big 0 3C08B3FF $(store 0x14 0xFF00) 1000FFFC 00000000 >flood.z64 # prints in an endless loop
status=0
"$program" render flood.z64 -o a.png 2>&1 | tail -c 100 >"$scratch/err" || status=$?
holds [ $status = 2 ]
complains "printed more than 64 MiB"

# capture_frame COLOR: fills a 320x240 picture, and ends the frame.
capture_frame() {
    words little 3 0 2  3 1 100000  3 2 140  3 A 230203  3 D 400 \
        2 3F 2 3F10013F 00100000  2 2D 2 2D000000 005003C0  2 2F 2 2F300000 0 \
        2 37 2 37000000 "$1$1"  2 36 2 364FC3BC 0  5 4
}
{
    printf RDPDUMP2
    words little 400000 400000
    capture_frame 0001
    capture_frame F801
    words little 6
} >fills.bin

run 0 render fills.bin -o frames --frames 0-1
run 1 diff frames/fills-0000.png a.png
prints "2 of 76800"
run 1 diff frames/fills-0001.png a.png
prints "76798 of 76800"
run 0 test fills.bin --goldens frames
refuses "ends after 2 frames" render fills.bin -o b.png --frame 2
head -c 100 fills.bin >cut.bin
refuses "cut.bin" render cut.bin -o b.png
