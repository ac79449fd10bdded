"""The page of glow64 test --report. The argument is the glow64 program."""
import unittest

from browser import Browser, glow64, main, work

page = Browser()
PROGRAM = '''#include <libdragon.h>
int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    rdpq_attach_clear(display_get(), NULL);
    rdpq_set_mode_fill(RGBA32(RED, 0, 0, 255));
    rdpq_fill_rectangle(200, 150, 206, 154);
    rdpq_detach_show();
}
'''


class AFailure(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        (work / 'patch.c').write_text(PROGRAM)
        glow64('test', 'patch.c', '-DRED=255', '--frames', 0, '--update')
        glow64('test', 'patch.c', '-DRED=128', '--report', 'failed', status=1)

    def setUp(self):
        page.open(work / 'failed/report.html')

    def test_the_arrows_and_the_zoom_start_from_the_difference(self):
        page.click('button', 'Difference')
        self.assertEqual(page.marked(), (200, 150))
        page.press('ArrowRight')
        self.assertRegex(page.text('output'), '^201,150 expected 255, 0, 0 actual 132, 0, 0')
        page.move(page.place_of(205, 153))
        for _ in range(3):
            page.click('button', 'Zoom out')
            self.assertEqual(page.marked(), (201, 150))
        self.assertGreater(page.scale(), 4)

    def test_the_zoom_survives_a_change_of_view_or_window(self):
        page.click('button', 'Difference')
        page.click('button', 'Zoom out')
        scale = page.scale()
        page.click('button', 'Blink')
        page.resize(1100, 650)
        page.click('button', 'Side by side')
        self.assertEqual((page.scale(), page.marked()), (scale, (200, 150)))

    def test_the_divider_is_dragged_without_panning(self):
        page.click('button', 'Slider')
        page.click('button', 'Difference')
        picture, (x, y) = page.box('.pane img'), page.middle('.divider')
        page.drag((x, y), (x - 100, y + 20))
        self.assertAlmostEqual(page.middle('.divider')[0], x - 100, delta=2)
        self.assertEqual(page.box('.pane img'), picture)
        page.drag((x, y), (x - 40, y))
        self.assertEqual(page.box('.pane img')['x'], picture['x'] - 40)

    def test_the_difference_has_a_key(self):
        self.assertIn('differs by 1', page.text('.key'))


class ACompileError(unittest.TestCase):
    def test_the_page_has_the_compilers_message(self):
        (work / 'broken.c').write_text('int main(void) { return no_such_name; }\n')
        glow64('test', 'broken.c', '--frames', 0, '--report', 'broken', status=2)
        page.open(work / 'broken/report.html')
        self.assertIn('no_such_name', page.text('section'))
        self.assertNotIn('above', page.text('section'))


main()
