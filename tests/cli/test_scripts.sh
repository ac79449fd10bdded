# Test files, as a user meets them. tests/script has the reader's messages and the director's timing.
source "$(dirname "$0")/common.sh"
mkdir game
cp "$here/intro.c" game/
cat >game/glow64.yml <<'EOT'
rom: intro.c
tests:
  Title screen:
    - wait for: title
    - picture: Title
  play:
    - run: title screen
    - press: Start
    - hold: Right
      for: 10
    - picture: moved
  verdict:
    fail on: FAILED
    steps:
      - press: B
      - wait for: all passed
EOT
cd game

run 1 test
prints "FAIL Title screen, picture title: there is no golden glow64-goldens/title-screen/title.png"
prints "ok   verdict"
run 0 test --update
prints "added glow64-goldens/play/moved.png"
prints "added glow64-goldens/play/game/level-1.png"
run 0 test
prints "4 passed, 0 failed"
holds [ "$(grep -c title "$scratch/err")" = 0 ]
run 0 test --verbose
complains "title"

# The pictures are the frames that the steps come to, and a longer intro moves none of them.
run 0 render intro.c --frame 5 -o title.png
same title.png glow64-goldens/title-screen/title.png
run 0 render intro.c --press Start@6-9,Right@14-23 --frame 23 -o moved.png
same moved.png glow64-goldens/play/moved.png
run 0 test -DINTRO=50

# The other commands follow a test too.
run 0 render --test play -o last.png
same last.png moved.png
run 0 inspect glow64.yml --test play --pixel 20,20
prints "frame 23"
prints "(255, 255, 0)"
if command -v ffmpeg >/dev/null; then
    run 0 render --test play -o play.apng
    mkdir frames && ffmpeg -v error -i play.apng -fps_mode passthrough frames/%d.png
    holds [ "$(ls frames | wc -l)" = 24 ]
    same frames/24.png moved.png
else
    echo "skipped: a clip of a test, since there is no ffmpeg"
fi
refuses "choose one test with --test" render glow64.yml -o last.png
refuses "--test needs a test file" render intro.c --test play -o last.png
cd ..
run 0 test game/glow64.yml --threads 1
cd game

run 1 test -DSPEED=2
prints "FAIL play, picture moved: "
prints "(frame 23)"
prints "report: glow64-results/report.html"
holds grep -q 'classname="play" name="picture moved"' glow64-results/junit.xml
same glow64-results/play.moved-expected.png moved.png
run 0 test -DSPEED=2 --test title
prints "1 passed"
refuses "'Title screen', 'play', 'verdict'" test --test nothing

# A picture that the game no longer asks for is missed, even by an update.
run 1 test -DSILENT --update
prints "the game no longer asks for glow64-goldens/play/game/level-1.png"
run 0 test -DSILENT --no-game-pictures

run 2 test -DSPEED=missing
prints "FAIL Title screen, runs: intro.c does not compile"
prints "FAIL play: the same error as in Title screen"

run 1 test -DBROKEN --test verdict
prints "the game printed 'FAILED'"
prints "| FAILED: 2 + 2"

cat >more.yml <<'EOT'
rom: intro.c
tests:
  stuck:
    - wait for: never
      within: 20
    - picture: end
  exits:
    - press: Z
    - wait for exit
  slow:
    - wait: 5
    - budget: 0.001
    - wait: 3
    - budget: none
    - wait: 5
  television:
    tv: true
    steps:
      - picture: first
EOT
run 1 test more.yml --update
prints "FAIL stuck, steps: more.yml:4: the game has not printed 'never' within 20 frames"
prints "ok   exits"
prints "3 of 3 frames are over the budget of 0.001 ms"
prints "added more-goldens/television/first.tv.png"
same glow64-results/stuck_stuck-actual.png title.png

# Goldens that no test makes are named, but not those of tests that the run leaves out.
cp title.png glow64-goldens/play/old.png
run 0 test
prints "no test makes 1 golden in glow64-goldens: play/old.png"
run 0 test --test title
holds [ "$(grep -c 'no test makes' "$scratch/out")" = 0 ]
sed 's/for: 10/for: 11/' glow64.yml >copy.yml
run 2 test copy.yml --goldens glow64-goldens --update
prints "belong to ../glow64.yml"
refuses "holds your own goldens" render flares -o glow64-goldens/play/old.png

bad() {
    printf 'rom: intro.c\ntests:\n  a:\n    %s\n    steps: [wait: 1]\n' "$2" >bad.yml
    refuses "$1" test bad.yml
}
bad "bad.yml:4: there is no setting 'update'" "update: true"
bad "bad.yml:4: clock 'fast': expected steady or console" "clock: fast"
bad "bad.yml:4: tv 'maybe': expected true or false" "tv: maybe"
bad "bad.yml:4: there is no ROM game.z64" "rom: game.z64"
refuses "takes no --frames" test --frames 3
refuses "runs by itself" test intro.c glow64.yml

# Without a test file, a verdict is a test too.
run 0 test intro.c --press B@1 --until "all passed" --fail-on FAILED
prints "1 passed"
run 1 test intro.c --press B@1 --until "all passed" --fail-on FAILED -DBROKEN
run 0 test intro.c --press Z@3 --until-exit
