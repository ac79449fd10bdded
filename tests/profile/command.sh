# glow64 profile, budgets and test files on the ROM of write_busy_rom.c, which is the second argument.
writer=$(realpath "$2")
source "$(dirname "$0")/../cli/common.sh"
"$writer" busy.z64

# near EXPECTED TOLERANCE LINE KEY: in the JSON's line that has LINE, the number after KEY.
near() {
    local value
    value=$(grep -F -- "$3" "$scratch/out" | sed -n "s/.*\"$4\": \\([0-9.]*\\).*/\\1/p")
    awk "BEGIN { exit !(\"$value\" != \"\" && $value + 0 >= $1 - $2 && $value + 0 <= $1 + $2) }" ||
        fail "$4 of $3 is '$value', not $1"
}

run 0 profile busy.z64 --frames 2-5 --json
near 24.8 0.8 '"frame": 3,' cpu_ms
near 24.8 0.8 '"frame": 3,' frame_ms # the other two work beside the CPU
near 2.1 0.3 '"frame": 4,' frame_ms # the wait for the beam is left out
near 1.92 0.02 '"frame": 4,' rsp_ms
near 0.35 0.1 '"mean"' rdp_ms
near 40 0.3 '"source"' frame_rate # two frames in three fields
holds grep -q '"frame": 3,.*"bound": "cpu"' "$scratch/out"
holds grep -q '"frame": 4,.*"bound": "rsp"' "$scratch/out"
holds [ "$(grep -c '"frame":' "$scratch/out")" = 4 ]
near 12 0.1 '"name": "heavy\u003c/script>", "place": "\u0022busy\ufffd.c:20"' ms
near 0.48 0.05 '"name": "light", "place": "busy.c:10"' ms
near 1.92 0.02 '"name": "rsp_spin"' ms
near 1 0 '"name": "Fill Rectangle"' count
cp "$scratch/out" first.json
run 0 profile busy.z64 --frames 2-5 --json --threads 1
holds cmp "$scratch/out" first.json

run 0 profile busy.z64
prints "busy: 60 frames"
prints "30 of 60 need more than the 16.7 ms of a field"
prints "The CPU bounds the frame"
holds [ "$(grep -a -A1 '^Slowest functions' "$scratch/out" | grep -ac heavy)" = 1 ]

# Without a console's CPU, nothing is claimed of it.
run 0 profile square.c --frames 1-2 --json
prints '"frame_rate": null'
holds grep -q '"frame": 2, "cpu_ms": null, "rsp_ms": 0.0000, "rdp_ms": 0.[0-9]*, "frame_ms": null' "$scratch/out"
prints "\"place\": \"square.c:$(grep -n rdpq_clear square.c | cut -d: -f1)\""
run 0 profile square.c --frames 1-2
prints "There is no frame rate"
holds [ "$(grep -c 'frames a second' "$scratch/out")" = 0 ]

refuses "ends after 3 frames, so it has no frame 9" profile square.c -DFRAMES=3 --frames 0-9
refuses "at most 20000 frames" profile busy.z64 --frames 0-20000
refuses ".html" profile busy.z64 -o page.png

# A budget counts the CPU, whichever clock the goldens use.
run 0 test busy.z64 --frames 2,3 --update
run 1 test busy.z64 --budget 16.7
prints "1 of 2 frames is over the budget of 16.7 ms; the slowest frame of busy is 3, at 2"
prints "2 passed, 1 failed"
run 0 test busy.z64 --budget 33.3 --frames 10-20

# The only ROM beside a test file is its game.
cat >glow64.yml <<'EOT'
tests:
  colours:
    - wait for: round
    - wait: 2
    - picture: green
  light frames:
    - wait: 2
    - budget: 16.7
    - wait: 1
  every frame:
    budget: 16.7
    steps: [wait: 9]
  second player:
    - wait: 5
    - press: 2:A
    - wait for exit
  first player:
    - press: A
    - wait for exit:
      within: 20
EOT
run 1 test --update
prints "ok   colours"
prints "ok   light frames"
prints "FAIL every frame, budget: 4 of 8 frames are over"
prints "ok   second player"
prints "FAIL first player, steps: glow64.yml:19: the game has not exited within 20 frames"
same glow64-goldens/colours/green.png fixtures/golden/busy-2.png
run 0 profile --test every
prints "busy: 8 frames"

# Settings reach the machine, and their files are found from any folder.
mkdir saves
head -c 32768 /dev/zero >saves/notes.mpk
head -c 512 /dev/zero >saves/game.eep
printf 'save: game.eep\nsave type: eeprom4k\npak: [rumble, 2:notes.mpk]\nrom: ../busy.z64\ntests: {a: [wait: 1]}' >saves/t.yml
run 0 test saves/t.yml
head -c 99999 /dev/zero >saves/notes.mpk
run 2 test saves/t.yml
prints "Controller Pak"

cp busy.z64 other.z64
refuses "glow64.yml needs a line such as 'rom: game.z64', as there are several ROMs" test
