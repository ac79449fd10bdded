"""The page of glow64 profile. The argument is the glow64 program, and WRITE_BUSY_ROM names write_busy_rom."""
import os
import subprocess
import unittest

from browser import SHIFT, Browser, glow64, main, work

page = Browser()
LEFT, RIGHT = 52, 12  # the margins of a plot


def along(canvas, share, down=0.5):
    box = page.box(canvas)
    return box['x'] + LEFT + share * (box['width'] - LEFT - RIGHT), box['y'] + down * box['height']


def painted_share(lane):
    """How much of a lane of the timeline is not its background."""
    return page.of('#timeline', f'''{{
        const width = node.width - {LEFT + RIGHT};
        const row = node.getContext('2d').getImageData({LEFT}, 44 + 42 * {lane}, width, 1).data;
        return row.filter((value, i) => i % 4 === 1 && value > 40).length / width;
    }}''')


class ARom(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run([os.environ['WRITE_BUSY_ROM'], work / '<img src=x>.z64'], check=True)
        glow64('profile', '<img src=x>.z64', '--frames', '10-29', '--json', '-o', 'rom.html')

    def setUp(self):
        page.open(work / 'rom.html', height=900)

    def pick(self, frame):
        page.drag(*[along('#chart', (frame - 9.5) / 20)] * 2)

    def test_it_opens_on_a_slowest_frame_and_names_stay_text(self):
        self.assertRegex(page.text('#picked'), r'^Frame \d[13579]: 2[45]\.\d\d ms.*bound by the CPU')
        self.assertIn('<img src=x>', page.text('h1'))
        self.assertRegex(page.text('#rankings'), r'^Slowest functions.*? (23\.9|24\.0)\d heavy</script>')
        self.assertEqual(page.value('document.images.length'), 0)

    def test_a_click_picks_a_frame_and_everything_follows(self):
        self.pick(14)
        self.assertRegex(page.text('#picked'), r'^Frame 14: .*bound by the RSP')
        self.assertIn('light busy.c:10', page.text('#rankings'))
        self.assertNotIn('heavy', page.text('#rankings'))
        self.assertLess(painted_share(0), 0.2)
        page.press('ArrowRight')
        self.assertIn('Frame 15', page.text('#picked'))
        elapsed = page.value("JSON.parse(document.getElementById('data').text).frames[5].elapsed_ms")
        self.assertAlmostEqual(painted_share(0) * elapsed, 24.8, delta=1)
        self.assertAlmostEqual(painted_share(1) * elapsed, 1.9, delta=0.3)
        page.press('ArrowLeft', SHIFT)
        self.assertIn('Frame 10', page.text('#picked'))

    def test_a_drag_follows_the_mouse_beyond_the_chart(self):
        page.drag(along('#chart', 0.1), along('#chart', 1.02, down=1.1))
        self.assertIn('Frame 29', page.text('#picked'))

    def test_the_timeline_says_what_each_processor_does(self):
        self.pick(15)
        page.move(along('#timeline', 0.6))
        self.assertRegex(page.text('#pointed'), r'^2\d\.\d\d ms: CPU heavy</script>, RSP waits, RDP waits$')

    def test_the_rankings_can_be_of_all_frames(self):
        self.pick(14)
        page.click('button', 'Mean of all frames')
        self.assertRegex(page.text('#rankings'), r'(11\.9|12\.0)\d heavy.* 1\.92 rsp_spin.* Fill Rectangle')

    def test_a_narrow_window_keeps_the_frame(self):
        self.pick(14)
        page.resize(420, 700)
        self.assertIn('Frame 14', page.text('#picked'))
        self.assertLessEqual(page.value('document.documentElement.scrollWidth'), 420)


class ASceneOnTheHost(unittest.TestCase):
    def test_it_has_no_timeline_and_no_frame_rate(self):
        glow64('profile', 'flares', '--frames', '3-5', '-o', 'scene.html')
        page.open(work / 'scene.html')
        self.assertIn('There is no frame rate', page.text('#conclusion'))
        self.assertFalse(page.has('#timeline'))
        self.assertRegex(page.text('#rankings'), r'^Slowest draws.*stage\.c:')


main()
