
// ---- The picture: a surface, seen through one of the maps

function ramp(stops, share) {
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1), low = Math.min(Math.floor(place), stops.length - 2);
  return stops[low].map((value, channel) => value + (stops[low + 1][channel] - value) * (place - low));
}

function gradient(stops) {
  const strip = element('i', {className: 'ramp'});
  strip.style.background = `linear-gradient(to right, ${stops.map(stop => `rgb(${stop})`)})`;
  return strip;
}

const keyed = (shade, meaning) => element('span', {}, swatch(shade), meaning);

const HEAT = [[8, 8, 24], [66, 20, 112], [168, 48, 104], [244, 124, 36], [252, 246, 170]];
const ROOM = [[255, 60, 50], [255, 170, 50], [225, 215, 90], [50, 160, 140], [28, 80, 130], [12, 20, 44]];
const NEAR = [[250, 250, 235], [110, 190, 200], [36, 70, 130]], CLEARED = [8, 8, 16];
const COVERED = [[255, 90, 60], [255, 220, 110]], FULL = [30, 34, 44];
const BLENDER_WRAP = [255, 61, 240], COMBINER_WRAP = [40, 230, 255];
const WRAPPED_IN_COMBINER = 2, CLEARED_DEPTH = 0x3FFC0, TV_WIDTH = 640;

const wrapColor = stages => stages & WRAPPED_IN_COMBINER ? COMBINER_WRAP : BLENDER_WRAP;
const wrapKeys = () => [keyed(BLENDER_WRAP, 'wrapped in the blender'), keyed(COMBINER_WRAP, 'in the combiner')];
const isColor = surface => !isDepth(surface);
const depthImageOf = surface => record.surfaces[surface.depthSurface];

function depthUnder(surface, at) {
  const image = depthImageOf(surface), x = at % surface.width, y = Math.floor(at / surface.width);
  return x < image.width && y < image.height ? depthAt(image, y * image.width + x) : CLEARED_DEPTH;
}

// A scene's depths crowd at the far end, so the colours follow their rank among those in the image.
function depthsOf(surface) {
  const image = depthImageOf(surface);
  if (image.ranks) return image;
  const all = new Set(Uint32Array.from(image.maps.red, (_, at) => depthAt(image, at)).sort());
  const drawn = [...all].filter(depth => depth < CLEARED_DEPTH);
  const ranks = new Map(drawn.map((depth, rank) => [depth, rank / drawn.length]));
  return Object.assign(image, {ranks, nearest: drawn[0] ?? CLEARED_DEPTH, farthest: drawn.at(-1) ?? CLEARED_DEPTH});
}

const mostHidden = surface => surface.mostHidden ??= surface.maps.hiddenDraws.reduce((a, b) => Math.max(a, b), 1);

const MAPS = [{
  name: 'Frame',
  suits: isColor,
  color: ({maps}, at) => colorAt(maps, at).map(value => picture.brightened ? 8 * value : value),
  legend: () => [VIEWER_HINT],
}, {
  name: 'Television',
  suits: surface => surface.index === 0 && record.television.red.length,
  size: () => ({width: TV_WIDTH, height: record.television.red.length / TV_WIDTH}),
  color: (_, at) => colorAt(record.television, at),
  legend: () => ['After the video filters, with its borders. A click picks the nearest pixel of the screen.'],
}, {
  name: 'Wraps',
  suits: isColor,
  figure: surface => surface.wrapped ? counted(surface.wrapped, 'pixel') : 'none',
  color: ({maps}, at) => maps.wrapped[at] ? wrapColor(maps.wrapped[at]) : Array(3).fill(Math.max(...colorAt(maps, at)) / 2.5),
  legend: wrapKeys,
}, {
  name: 'Headroom',
  suits: isColor,
  figure: surface => `least ${surface.headroom}`,
  color: ({maps}, at) => maps.wrapped[at] ? wrapColor(maps.wrapped[at]) : ramp(ROOM, maps.headroom[at] / 255),
  legend: () => ['0', gradient(ROOM), '255 to spare', ...wrapKeys()],
}, {
  name: 'Depth',
  suits: depthImageOf,
  color(surface, at) {
    const rank = depthsOf(surface).ranks.get(depthUnder(surface, at));
    return rank === undefined ? CLEARED : ramp(NEAR, rank);
  },
  legend: surface =>
    [`nearest ${depthsOf(surface).nearest}`, gradient(NEAR), `farthest ${depthsOf(surface).farthest}`, keyed(CLEARED, 'cleared')],
}, {
  name: 'Overdraw',
  suits: () => true,
  figure: surface => `mean ${surface.meanDraws.toFixed(2)}`,
  color: ({maps, mostDraws}, at) => ramp(HEAT, wide(maps, 'draws', at) / Math.max(mostDraws, 1)),
  legend: surface => ['0', gradient(HEAT), counted(surface.mostDraws, 'write')],
}, {
  name: 'Depth fails',
  suits: surface => surface.hiddenDraws || depthImageOf(surface),
  figure: surface => surface.hiddenDraws ? surface.hiddenDraws.toLocaleString('en') : 'none',
  color: (surface, at) => ramp(HEAT, surface.maps.hiddenDraws[at] / mostHidden(surface)),
  legend: surface => ['0', gradient(HEAT), `${counted(mostHidden(surface), 'draw')} failed the depth test`],
}, {
  name: 'Coverage',
  suits: surface => surface.format.startsWith('RGBA'),
  color: ({maps}, at) => maps.coverage[at] === 8 ? FULL : ramp(COVERED, (maps.coverage[at] - 1) / 6),
  legend: () => ['1/8', gradient(COVERED), '7/8, which the video antialiases', keyed(FULL, 'full')],
}];

function paint(canvas, map, surface) {
  const {width, height} = map.size?.() ?? surface, image = new ImageData(width, height);
  image.data.fill(255);
  for (let at = 0; at < width * height; at++) image.data.set(map.color(surface, at), 4 * at);
  Object.assign(canvas, {width, height}).getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

const picture = {surface: null, map: MAPS[0], brightened: false, buttons: new Map(), outlined: null};

function showMap(map) {
  const source = picture.buttons.get(map).firstChild;
  picture.map = map;
  for (const [each, button] of picture.buttons) button.setAttribute('aria-pressed', each === map);
  Object.assign(picture.canvas, {width: source.width, height: source.height}).getContext('2d').drawImage(source, 0, 0);
  find('#legend').replaceChildren(...map.legend(picture.surface));
}

function showMaps() {
  const {surface} = picture, maps = MAPS.filter(map => map.suits(surface));
  picture.buttons = new Map(maps.map(map => [map, element('button', {onclick: () => showMap(map)},
    paint(element('canvas'), map, surface), map.name, element('small', {}, map.figure?.(surface) ?? ''))]));
  find('#maps').replaceChildren(...picture.buttons.values());
  showMap(maps.includes(picture.map) ? picture.map : maps[0]);
  find('#brighten').hidden = surface.format !== 'RGBA32';
  find('#brighten').setAttribute('aria-pressed', picture.brightened);
}

function showReadout(x, y) {
  const {surface} = picture, {maps} = surface, at = y * surface.width + x;
  const facts = [
    isColor(surface) && color(colorAt(maps, at)),
    picture.map.name === 'Headroom' && `headroom ${maps.headroom[at]}`,
    depthImageOf(surface) && `depth ${depthUnder(surface, at)}`,
    counted(wide(maps, 'draws', at), 'write'),
    maps.hiddenDraws[at] && `${maps.hiddenDraws[at]} failed depth`,
    maps.coverage[at] < 8 && `coverage ${maps.coverage[at]}/8`,
  ];
  find('#readout').replaceChildren(...[`${x},${y}`, ...facts].filter(Boolean).map(fact => element('span', {}, fact)));
}

// The marker moves to the same place in the new surface, unless `pixel` says where.
function showSurface(surface, pixel) {
  const {viewer} = picture;
  if (surface !== picture.surface) {
    const scaled = (value, axis) => Math.floor(value * surface[axis] / picture.surface[axis]);
    pixel ??= viewer.picked && [scaled(viewer.picked[0], 'width'), scaled(viewer.picked[1], 'height')];
    picture.surface = surface;
    picture.brightened &&= surface.format === 'RGBA32';
    for (const each of record.surfaces) each.button.setAttribute('aria-pressed', each === surface);
    viewer.resize(surface.width, surface.height);
    showMaps();
    drawOutline();
  }
  if (pixel) viewer.pick(...pixel);
}

// ---- The outline of some actions' pixels

function edgesOf(reached, width, height) {
  const has = (x, y) => x >= 0 && y >= 0 && x < width && y < height && reached[y * width + x] === 1;
  const path = [];
  const scan = (lines, length, differs, segment) => {
    for (let line = 0; line <= lines; line++) {
      for (let at = 0, start = null; at <= length; at++) {
        if (differs(line, at)) {
          start ??= at;
        } else if (start !== null) {
          path.push(segment(line, start, at));
          start = null;
        }
      }
    }
  };
  scan(height, width, (y, x) => has(x, y) !== has(x, y - 1), (y, from, to) => `M${from} ${y}H${to}`);
  scan(width, height, (x, y) => has(x, y) !== has(x - 1, y), (x, from, to) => `M${x} ${from}V${to}`);
  return path.join('');
}

function drawOutline() {
  const {surface, outlined} = picture, {width, height} = surface, reached = new Uint8Array(width * height);
  const here = outlined?.actions.filter(action => action.surface === surface.index) ?? [];
  for (const {firstRun, runCount} of here) {
    for (let run = firstRun; run < firstRun + runCount; run++) {
      const [x, y, length] = ['x', 'y', 'length'].map(name => wide(record.runs, name, run));
      reached.fill(1, y * width + x, y * width + Math.min(x + length, width));
    }
  }
  const edges = here.length ? edgesOf(reached, width, height) : '';
  picture.outline.setAttribute('viewBox', `0 0 ${width} ${height}`);
  for (const path of picture.outline.children) path.setAttribute('d', edges);

  const chip = find('#outlined');
  chip.hidden = !outlined;
  if (!outlined) return;
  const elsewhere = outlined.actions.length - here.length;
  chip.textContent = [outlined.name, !edges && 'no pixels here', elsewhere && `${elsewhere} on other surfaces`,
    here.some(action => !action.outlined) && 'incomplete: too many pixels'].filter(Boolean).join(', ') + ' ✕';
}

// Outlines those of the actions that changed a surface. With none, it removes the outline.
function outline(name, all = []) {
  const actions = all.filter(action => record.surfaces[action.surface]);
  picture.outlined = actions.length ? {name, actions} : null;
  if (actions.length && !actions.some(action => action.surface === picture.surface.index))
    showSurface(record.surfaces[actions[0].surface]);
  if (picture.surface) drawOutline();
}

function setUpPicture() {
  const svg = name => document.createElementNS('http://www.w3.org/2000/svg', name);
  picture.canvas = element('canvas');
  picture.outline = svg('svg');
  picture.outline.append(svg('path'), svg('path'));
  picture.viewer = new Viewer(1, 1, {onPoint: showReadout, onPick: showHistory});
  find('#view').prepend(picture.viewer.pane(picture.canvas, picture.outline));
  find('#zoom').append(...picture.viewer.zoomButtons());

  for (const surface of record.surfaces) {
    surface.button = element('button', {hidden: !surface.width, onclick: () => showSurface(surface)},
      surface.index ? `Surface ${surface.index} ` : 'Screen ',
      element('small', {}, `${surface.width}×${surface.height} ${surface.format}`));
    find('#surfaces').append(surface.button);
  }
  find('#brighten').onclick = () => {
    picture.brightened = !picture.brightened;
    picture.map = MAPS[0];
    showMaps();
  };
}
