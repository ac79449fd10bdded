"""Drives headless Chromium through its debugging pipe, with the same input events as a mouse and a keyboard send.

Nothing waits for a fixed time: each action ends when the page has drawn again and is no longer busy.
"""
import atexit
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import unittest

SHIFT = 8
KEY_CODES = {'ArrowLeft': 37, 'ArrowUp': 38, 'ArrowRight': 39, 'ArrowDown': 40, 'End': 35, 'Escape': 27, 'Enter': 13}
SETTLE = '''(async () => {
  do await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  while (document.querySelector('[aria-busy=true]'));
})()'''

work = pathlib.Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, work, ignore_errors=True)


def glow64(*words, status=0):
    environment = {name: value for name, value in os.environ.items() if name != 'N64_INST'}
    done = subprocess.run([sys.argv[1], *map(str, words)], cwd=work, capture_output=True, text=True, check=False,
                          env={**environment, 'XDG_CACHE_HOME': str(work / 'cache')})
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


class Browser:
    def __init__(self):
        program = shutil.which('chromium') or shutil.which('google-chrome')
        if not program:
            print('skipped: Chromium is not installed')
            sys.exit(77)
        as_root = ['--no-sandbox'] if os.geteuid() == 0 else []  # it refuses to start otherwise
        # It reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ['sh', '-c', 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', 'sh', program, '--headless', *as_root,
             '--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run',
             '--disable-gpu', '--disable-smooth-scrolling', '--remote-debugging-pipe',
             '--host-resolver-rules=MAP * ~NOTFOUND', f'--user-data-dir={work}/profile'],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        atexit.register(self.close)
        self.unread, self.events, self.sent, self.session, self.mouse = b'', [], 0, {}, (0, 0)
        target = self.call('Target.createTarget', url='about:blank')
        self.session = self.call('Target.attachToTarget', **target, flatten=True)
        self.call('Page.enable')
        self.call('Runtime.enable')

    def close(self):
        self.process.stdin.close()
        self.process.wait()

    def receive(self):
        while b'\0' not in self.unread:
            more = self.process.stdout.read(1 << 16)
            assert more, 'Chromium has ended'
            self.unread += more
        text, self.unread = self.unread.split(b'\0', 1)
        message = json.loads(text)
        assert message.get('method') != 'Runtime.exceptionThrown', message
        self.events.append(message.get('method'))
        return message

    def call(self, method, **parameters):
        self.sent += 1
        command = {'id': self.sent, 'method': method, 'params': parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b'\0')
        while (answer := self.receive()).get('id') != self.sent:
            pass
        assert 'error' not in answer, answer
        return answer['result']

    def value(self, expression):
        answer = self.call('Runtime.evaluate', expression=expression, returnByValue=True, awaitPromise=True)
        assert 'exceptionDetails' not in answer, answer
        return answer['result'].get('value')

    def resize(self, width, height):
        self.call('Emulation.setDeviceMetricsOverride', width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.value(SETTLE)

    def open(self, path, width=1366, height=700):
        self.resize(width, height)
        self.events.clear()
        self.call('Page.navigate', url=pathlib.Path(path).as_uri())
        while 'Page.loadEventFired' not in self.events:
            self.receive()
        self.value(SETTLE)

    # ---- Looking

    def of(self, selector, expression, text=''):
        """An expression's value for `node`, the first visible match that has this text."""
        return self.value(f'''(node => {expression})([...document.querySelectorAll({json.dumps(selector)})].find(
            node => node.getClientRects().length && node.textContent.includes({json.dumps(text)})))''')

    def has(self, selector, text=''):
        return self.of(selector, 'Boolean(node)', text)

    def text(self, selector):
        return ' '.join(self.of(selector, 'node.innerText').split())

    def box(self, selector, text=''):
        return self.of(selector, 'node.getBoundingClientRect().toJSON()', text)

    def middle(self, selector, text=''):
        box = self.box(selector, text)
        return box['x'] + box['width'] / 2, box['y'] + box['height'] / 2

    def in_sight(self, selector):
        """Whether it is what a click on its middle would hit."""
        return self.of(selector, 'node.contains(document.elementFromPoint(%f, %f))' % self.middle(selector))

    # ---- Doing

    def move(self, to, held=False):
        start = self.mouse
        for step in range(1, 4):
            self.mouse = [a + (b - a) * step / 3 for a, b in zip(start, to)]
            self.send_mouse('mouseMoved', button='left' if held else 'none', buttons=int(held))

    def send_mouse(self, kind, **more):
        self.call('Input.dispatchMouseEvent', type=kind, x=self.mouse[0], y=self.mouse[1], **more)

    def drag(self, start, end):
        self.move(start)
        self.send_mouse('mousePressed', button='left', buttons=1, clickCount=1)
        if end != start:
            self.move(end, held=True)
        self.send_mouse('mouseReleased', button='left', clickCount=1)
        self.value(SETTLE)

    def click(self, selector, text=''):
        self.of(selector, 'node.scrollIntoView({block: "nearest"})', text)
        self.drag(*[self.middle(selector, text)] * 2)

    def wheel(self, amount):
        self.send_mouse('mouseWheel', deltaX=0, deltaY=amount)
        self.value(SETTLE)

    def press(self, key, modifiers=0):
        for kind in 'keyDown', 'keyUp':
            self.call('Input.dispatchKeyEvent', type=kind, key=key, modifiers=modifiers,
                      windowsVirtualKeyCode=KEY_CODES.get(key, 0))
        self.value(SETTLE)

    def replace_text(self, selector, text):
        self.click(selector)
        self.of(selector, 'node.select()')
        self.call('Input.insertText', text=text)
        self.value(SETTLE)

    # ---- The viewer of viewer.js

    def scale(self):
        return self.box('.pane .layer > *')['width'] / self.of('.pane .layer > *', 'node.naturalWidth ?? node.width')

    def place_of(self, x, y):
        box, scale = self.box('.pane .layer > *'), self.scale()
        return box['x'] + (x + 0.5) * scale, box['y'] + (y + 0.5) * scale

    def click_pixel(self, x, y):
        self.drag(*[self.place_of(x, y)] * 2)

    def marked(self):
        """The pixel that has the marker, or None if that is outside its pane."""
        pane, picture, scale = self.box('.pane'), self.box('.pane .layer > *'), self.scale()
        x, y = self.middle('.marker')
        if pane['left'] <= x <= pane['right'] and pane['top'] <= y <= pane['bottom']:
            return int((x - picture['x']) / scale), int((y - picture['y']) / scale)
        return None


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
