"""The page that glow64 render --watch keeps. The argument is the glow64 program."""
import os
import pathlib
import subprocess
import sys
import unittest

from browser import Browser, main, work

page = Browser()
SQUARE = pathlib.Path(__file__).resolve().parent.parent / 'cli/square.c'


def save(first_line):
    (work / 'draft').write_text(f'{first_line}\n#include "{SQUARE}"\n')
    (work / 'draft').rename(work / 'effect.c')


def wait_until(condition):
    page.value(f'(async () => {{ while (!({condition})) await new Promise(done => setTimeout(done, 20)); }})()')


class AWatchedProgram(unittest.TestCase):
    def test_the_open_page_follows_each_save(self):
        save('#define WIDTH 256')
        watcher = subprocess.Popen([sys.argv[1], 'render', 'effect.c', '--host', '-o', 'a #1.png', '--watch'], cwd=work,
                                   stderr=subprocess.PIPE, text=True, env={**os.environ, 'XDG_CACHE_HOME': str(work)})
        self.addCleanup(watcher.communicate)
        self.addCleanup(watcher.terminate)
        self.assertIn('Open a #1.png.html', watcher.stderr.readline())
        page.open(work / 'a #1.png.html')
        wait_until('document.images[0]?.naturalWidth === 256')

        save('#error <b>not yet</b>')
        wait_until('document.getElementById("problem").textContent')
        self.assertIn('<b>not yet</b>', page.text('#problem'))
        self.assertEqual(page.of('img', 'node.naturalWidth'), 256)

        save('#define WIDTH 512')
        wait_until('document.images[0].naturalWidth === 512')
        self.assertEqual(page.value('document.getElementById("problem").textContent'), '')


main()
