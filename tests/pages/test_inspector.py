"""The inspector's page, from a scene and from a ROM. The argument is the glow64 program."""
import pathlib
import re
import shutil
import struct
import unittest

from browser import SHIFT, Browser, glow64, main, work

page = Browser()
program = pathlib.Path(__file__).parent.parent / 'inspect/programs/ninth.c'
NAME = '<img src=x>'


def line_of(comment):
    lines = program.read_text().splitlines()
    return f'{NAME}.c:{next(n for n, line in enumerate(lines, 1) if line.endswith("// " + comment))}'


def canvas_color(x, y):
    return page.of('#view canvas', f'[...node.getContext("2d").getImageData({x}, {y}, 1, 1).data.slice(0, 3)]')


def outline():
    return page.value('document.querySelector("#view path").getAttribute("d")')


def filtered(text):
    page.replace_text('#lists input', text)
    return page.value('[...document.querySelectorAll(".command")].map(row => row.textContent)')


class FromAScene(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        shutil.copy(program, work / f'{NAME}.c')
        cls.report = glow64('inspect', f'{NAME}.c', '--frame', 1, '--pixel', '85,86', '-o', 'scene.html')

    def setUp(self):
        page.open(work / 'scene.html')

    def test_a_history_has_the_words_of_the_report(self):
        self.assertEqual(page.text('#history h2'), 'Pixel 85,86 of the screen ends as (189, 189, 189) 11 steps')
        rows = [' '.join(line.split()) for line in self.report.splitlines() if line.startswith(' ' * 6)]
        shown = page.value('[...document.querySelectorAll("dt")].map(dt => `${dt.innerText} ${dt.nextSibling.innerText}`.trim())')
        self.assertIn('(255, 255, 255) * 4/32 + (248, 248, 248) * 32/32 = (279, 279, 279)', shown)
        self.assertEqual(shown, rows)

    def test_a_name_stays_text(self):
        self.assertEqual(page.text('h1'), f'{NAME} frame 1')
        self.assertIn(f'{line_of("noise")}: a draw uses the RDP\'s noise', page.text('.warning'))
        self.assertFalse(page.has('img'))

    def test_the_wrap_is_in_sight(self):
        self.assertTrue(page.in_sight('dd.wrap'))
        page.resize(1000, 560)
        page.click_pixel(90, 84)
        self.assertTrue(page.in_sight('dd.wrap'))

    def test_the_marker_stays_on_the_picked_pixel(self):
        page.click_pixel(40, 50)
        page.move(page.place_of(200, 100))
        self.assertIn('200,100', page.text('#readout'))
        self.assertEqual(page.marked(), (40, 50))
        self.assertEqual(page.of('.pane', 'getComputedStyle(node).outlineWidth'), '2px')  # it has the focus
        page.press('ArrowRight')
        page.press('ArrowDown', SHIFT)
        self.assertIn('Pixel 41,58 ', page.text('#history h2'))
        for _ in range(6):
            page.press('+')
        self.assertEqual(page.marked(), (41, 58))
        for _ in range(7):
            page.press('ArrowRight', SHIFT)
        self.assertEqual(page.marked(), (97, 58))  # the view has followed

    def test_the_zoom_goes_by_steps_and_is_kept(self):
        page.click_pixel(160, 120)
        page.wheel(-100)
        page.wheel(-100)
        scale = page.scale()
        for _ in range(3):
            page.wheel(-10)
        self.assertEqual(page.scale(), scale)
        page.wheel(-100)
        self.assertTrue(scale < page.scale() < 2 * scale)
        scale = page.scale()
        page.click('#maps button', 'Overdraw')
        page.click('#surfaces button', 'Surface 1')
        page.resize(1200, 640)
        self.assertEqual((page.scale(), page.marked()), (scale, (160, 120)))

    def test_a_line_outlines_all_its_draws_and_leaves_the_map_alone(self):
        page.click('#tabs button', 'Slowest lines')
        page.click('.ranking a', line_of('squares'))
        self.assertEqual(sorted(re.findall(r'M(\d+) 150H(\d+)', outline())), [('120', '130'), ('140', '150'), ('160', '170')])
        self.assertEqual(page.of('#view path', 'getComputedStyle(node).fill'), 'none')
        page.click('#outlined')
        self.assertEqual(outline(), '')
        page.click('.ranking a', line_of('squares'))
        page.press('Escape')
        self.assertEqual(outline(), '')

    def test_the_rankings_have_the_rsp(self):
        page.click('#tabs button', 'Slowest lines')
        self.assertGreater(float(page.of('.ranking tr', 'node.cells[3].textContent', line_of('conversion'))), 0.5)
        self.assertNotIn('frames per second', page.text('#time'))

    def test_the_filter(self):
        [wrapping] = filtered('wraps')
        number = re.match(r'#\d+', wrapping)[0]
        self.assertEqual(filtered(number), [wrapping])
        self.assertEqual(len(filtered('color FOG (0,')), 1)
        self.assertEqual(len(filtered(f'rectangle :{line_of("squares").split(":")[1]}')), 3)

    def test_rows_are_chosen_by_keyboard(self):
        filtered('fill rectangle')
        page.click('.command', '(10, 10)')
        page.press('ArrowDown')
        self.assertIn('(20, 20) to', page.text('.command[aria-selected=true]'))
        self.assertIn('M20 20H100', outline())
        page.press('End')
        self.assertTrue(page.in_sight('.command[aria-selected=true]'))

    def test_the_maps_have_keys(self):
        for name in 'Wraps', 'Headroom':
            page.click('#maps button', name)
            key = page.of('#legend span', 'node.firstChild.style.background', 'wrapped in the blender')
            self.assertEqual(key, 'rgb(%d, %d, %d)' % tuple(canvas_color(85, 85)))
        page.click('#maps button', 'Television')
        self.assertEqual(page.of('#view canvas', '[node.width, node.height]'), [640, 480])
        self.assertGreater(min(canvas_color(150, 150)), 240)

    def test_a_layer_is_followed_and_brightened(self):
        page.click('#history dd a', 'pixel 85,86 of surface 1')
        self.assertIn('Pixel 85,86 of surface 1 ends as (23, 23, 23)', page.text('#history h2'))
        self.assertEqual(canvas_color(5, 5), [31, 31, 31])
        page.click('#brighten')
        self.assertEqual(canvas_color(5, 5), [248, 248, 248])


def depth_rom():
    """A ROM that draws a near red triangle, and then a far green one that is partly behind it."""
    entry, commands, screen, depth = 0x400, 0x800, 0x100000, 0x200000

    def triangle(left, top, z):  # its right angle is at the top left, and its sides are 100 long
        return [0x0980 << 48 | (top + 100) * 4 << 32 | top * 4 << 16 | top * 4,
                (left + 100) << 48 | 0xFFFF0000, left << 48, (left + 100) << 48, z << 48, 0]

    def clear(image, color):
        return [0x27 << 56, 0x3F10013F << 32 | image, 0x37 << 56 | color * 0x10001, 0x364FC3BC << 32]

    words = [0x2D000000005003C0, 0x2F30 << 48, *clear(depth, 0xFFFC), *clear(screen, 0x0001), 0x27 << 56,
             0x3E << 56 | depth, 0x2F000CF000000030, 0x3CFFFFFFFFFDF6FB,
             0x3A << 56 | 0xFF0000FF, *triangle(40, 40, 0x1000), 0x3A << 56 | 0x00FF00FF, *triangle(60, 60, 0x2000),
             0x29 << 56]
    video = [0x3202, screen, 320, 2, 0, 0x3E52239, 525, 0xC15, 0xC150C15, 0x6C02EC, 0x2301FD, 0xE0204, 0x200, 0x400]
    stores = [(0xA410, 0, commands), (0xA410, 4, commands + 8 * len(words)), *((0xA440, 4 * i, v) for i, v in enumerate(video))]
    code = [word for device, offset, value in stores  # lui t0; lui t1; ori t1; sw t1, offset(t0)
            for word in (0x3C080000 | device, 0x3C090000 | value >> 16, 0x35290000 | value & 0xFFFF, 0xAD090000 | offset)]
    program_bytes = struct.pack(f'>{len(code) + 2}I', *code, 0x1000FFFF, 0).ljust(commands - entry, b'\0')
    header = struct.pack('>3I', 0x80371240, 0, 0x80000000 | entry).ljust(0x1000, b'\0')
    return header + program_bytes + struct.pack(f'>{len(words)}Q', *words)


class FromARom(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        (work / 'depth.z64').write_bytes(depth_rom())
        glow64('inspect', 'depth.z64', '--field', 2, '-o', 'rom.html')

    def setUp(self):
        page.open(work / 'rom.html')

    def test_a_history_gives_both_depths(self):
        page.click_pixel(70, 70)
        self.assertIn('ends as (255, 0, 0)', page.text('#history h2'))
        self.assertRegex(page.text('.step.skipped'), "depth 65536 against the buffer's 32768, .*: fails not written")

    def test_a_depth_surface_has_depths_and_the_triangles_writes(self):
        page.click_pixel(70, 70)
        page.click('#surfaces button', 'depth')
        self.assertIn('Pixel 70,70 of surface 1 ends as depth 32768', page.text('#history h2'))
        self.assertRegex(page.text('.steps'), 'Fill Rectangle.*writes depth 262143 .*Triangle.*writes depth 32768 .*fails')
        self.assertIn('Depth', page.text('#maps [aria-pressed=true]'))
        self.assertGreater(sum(canvas_color(70, 70)), sum(canvas_color(130, 70)))  # nearer is brighter

    def test_the_maps_show_hidden_pixels_and_edges(self):
        page.click('#maps button', 'Depth fails')
        self.assertNotEqual(canvas_color(70, 70), canvas_color(130, 70))
        self.assertEqual(canvas_color(45, 45), canvas_color(130, 70))
        page.click('#maps button', 'Coverage')
        self.assertNotEqual(canvas_color(45, 134), canvas_color(45, 45))


main()
