# Help, and mistakes on the command line.
source "$(dirname "$0")/common.sh"

run 0 --version
prints "glow64 "
run 0 --help
for command in list render test diff; do
    run 0 "$command" --help
    prints "Usage: glow64 $command"
done
run 0 list
holds grep -q '^flares ' "$scratch/out"

refuses "Usage"
refuses "no command 'draw'" draw
refuses "no option --colour" render flares --colour
refuses "-o needs a value" render flares -o
refuses "needs -o" render flares
refuses "did not expect 'x'" list x
refuses "--frame '-1'" render flares -o a.png --frame -1
refuses "--press 'Jump'" render flares -o a.png --press Jump
refuses "choose one" render flares -o a.png --frame 1 --frames 2-3
refuses "names a folder" render flares -o a.png --frames 2-3
refuses "only a ROM" render flares -o a.png --field 1

refuses "no scene or file named 'flairs'" render flairs -o a.png
refuses "cannot read gone.c: No such file" render gone.c -o a.png
refuses "is a folder" render . -o a.png
refuses "only source files combine" render square.c flares -o a.png
echo words >notes.txt
refuses "notes.txt is not a program" render notes.txt -o a.png
gzip notes.txt
refuses "unpack it first" render notes.txt.gz -o a.png
cp "$program" native.z64
refuses "native code" render native.z64 -o a.png
holds [ ! -e a.png ]

refuses "left as it is" render -o square.c flares
holds cmp square.c "$here/square.c"
