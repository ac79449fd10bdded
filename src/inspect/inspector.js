// The inspector's page: the maps, a pixel's history and the list of commands, from the data of page_data.c.
// It computes no pixel: every value shown is one that the pipeline reported.

const DRAW = 1, SOURCE_NONE = 0, SOURCE_CLAMPED = 1, UNCOVERED = 1;
const find = selector => document.querySelector(selector);
const findAll = selector => [...document.querySelectorAll(selector)];

// Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children.flat().filter(child => child !== false));
  return made;
}

function link(text, onclick) {
  return Object.assign(element('a', '', text), {href: '#', onclick: event => { event.preventDefault(); onclick(); }});
}

// ---- The data ----

async function inflate(script) {
  const packed = Uint8Array.from(atob(script.textContent), character => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function loadTable(script) {
  const bytes = await inflate(script), rows = Number(script.dataset.rows), planes = {};
  for (let i = 1; i < bytes.length; i++) bytes[i] += bytes[i - 1];
  let plane = 0;
  for (const [name, size] of script.dataset.columns.split(' ').map(column => column.split(':')))
    planes[name] = Array.from({length: size}, () => bytes.subarray(plane * rows, ++plane * rows));
  const number = (name, row) => planes[name].reduceRight((sum, next) => sum * 256 + next[row], 0);
  return {
    rows, planes, number,
    bytes: (name, row) => planes[name].map(next => next[row]),
    where(name, value) {
      const found = [], lowest = planes[name][0];
      for (let row = -1; (row = lowest.indexOf(value & 255, row + 1)) >= 0;)
        if (number(name, row) === value) found.push(row);
      return found;
    },
  };
}

async function loadActions(script) {
  const strings = new TextDecoder().decode(await inflate(script)).split('\0');
  return Array.from({length: script.dataset.rows}, (_, index) => {
    const [name, text, line, combiner, blender0, blender1, word, numbers] = strings.slice(8 * index, 8 * index + 8);
    const [kind, surface, hazards, pixels, wrapped, ms, texel0, texel1, shade, normalizes, dithers] =
      numbers.split(' ').map(Number);
    return {index, name, text, line, combiner, blender: [blender0, blender1], word, kind, surface, hazards, pixels,
            wrapped, ms, uses: {texel0, texel1, shade}, normalizes, dithers: dithers === 1};
  });
}

async function loadSurface(button, index) {
  const numbers = Object.entries(button.dataset).map(([name, value]) => [name, Number(value)]);
  return {...Object.fromEntries(numbers), index, button, maps: await loadTable(findAll('script.maps')[index])};
}

let drawn, rewritten, actions, surfaces;

const addressOf = (surface, x, y) => surface.address + y * surface.stride + x * surface.bytes;
const nameOf = surface => surface.index ? `surface ${surface.index}` : 'the screen';

function positionOf(surface, address) {
  const offset = address - surface.address;
  return [Math.floor(offset % surface.stride / surface.bytes), Math.floor(offset / surface.stride)];
}

// ---- The maps ----

function ramp(stops, share) {
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1), low = Math.min(Math.floor(place), stops.length - 2);
  return stops[low].map((value, channel) => value + (stops[low + 1][channel] - value) * (place - low));
}

const HEAT = [[8, 8, 24], [66, 20, 112], [168, 48, 104], [244, 124, 36], [252, 246, 170]];
const ROOM = [[255, 60, 50], [255, 170, 50], [225, 215, 90], [50, 160, 140], [28, 80, 130], [12, 20, 44]];
const WRAP = [255, 61, 240];
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

const MAPS = [{
  name: 'Frame',
  figure: surface => `${surface.width}×${surface.height}`,
  color: ({maps}, at) => maps.bytes('color', at),
  legend: () => ['Click for a history; scroll to zoom'],
}, {
  name: 'Wraps',
  figure: surface => surface.wrapped ? counted(surface.wrapped, 'pixel') : 'none',
  color: ({maps}, at) => maps.number('wrapped', at) ? WRAP : Array(3).fill(Math.max(...maps.bytes('color', at)) / 2.5),
  legend: () => [swatch(WRAP), 'a blend passed 255'],
}, {
  name: 'Headroom',
  figure: surface => `at least ${surface.headroom}`,
  color: ({maps}, at) => maps.number('wrapped', at) ? WRAP : ramp(ROOM, maps.number('headroom', at) / 255),
  legend: () => ['0', gradient(ROOM), '255 to spare'],
}, {
  name: 'Overdraw',
  figure: surface => `${surface.mean.toFixed(2)}, at most ${surface.most}`,
  color: ({maps, most}, at) => ramp(HEAT, maps.number('draws', at) / Math.max(most, 1)),
  legend: surface => ['0', gradient(HEAT), counted(surface.most, 'write')],
}];

function gradient(stops) {
  const strip = element('i', '');
  strip.style.background = `linear-gradient(to right, ${stops.map(stop => `rgb(${stop})`)})`;
  return strip;
}

const canvasFor = ({width, height}) => Object.assign(document.createElement('canvas'), {width, height});

// `colorAt` gives red, green, blue and perhaps alpha for a pixel's number.
function paint(canvas, colorAt) {
  const image = new ImageData(canvas.width, canvas.height);
  image.data.fill(255);
  for (let at = 0; at < canvas.width * canvas.height; at++) image.data.set(colorAt(at), 4 * at);
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

const view = {surface: null, map: 0, viewer: null, picture: null, overlay: null, readout: element('output', '')};

function showMap(index) {
  view.map = index;
  findAll('#maps button').forEach((button, each) => button.setAttribute('aria-pressed', each === index));
  view.picture.getContext('2d').drawImage(findAll('#maps canvas')[index], 0, 0);
  find('#legend').replaceChildren(...MAPS[index].legend(view.surface), view.readout);
}

function showReadout(x, y) {
  const {maps, width} = view.surface, at = y * width + x;
  view.readout.replaceChildren(`${x},${y} `, color(maps.bytes('color', at)),
    ` headroom ${maps.number('headroom', at)}, ${counted(maps.number('draws', at), 'write')}`);
}

function showSurface(surface) {
  if (view.surface === surface) return;
  Object.assign(view, {surface, picture: canvasFor(surface), overlay: canvasFor(surface)});
  view.readout.replaceChildren();
  for (const each of surfaces) each.button.setAttribute('aria-pressed', each === surface);
  find('#maps').replaceChildren(...MAPS.map((map, index) => {
    const picture = paint(canvasFor(surface), at => map.color(surface, at));
    const button = element('button', '', picture, map.name, element('small', '', map.figure(surface)));
    return Object.assign(button, {onclick: () => showMap(index)});
  }));
  view.viewer = new Viewer(surface.width, surface.height, {onPoint: showReadout, onPick: showHistory});
  find('#view').replaceChildren(view.viewer.pane(view.picture, view.overlay));
  view.viewer.fit();
  showMap(view.map);
}

// Darkens all but the pixels that an action reached.
function showFootprint(action) {
  const surface = surfaces[action?.surface];
  view.overlay?.getContext('2d').clearRect(0, 0, view.surface.width, view.surface.height);
  if (!surface) return;
  showSurface(surface);
  const steps = action.kind === DRAW ? drawn : rewritten, reached = new Uint8Array(surface.width * surface.height);
  for (const row of steps.where('action', action.index)) {
    const [x, y] = positionOf(surface, steps.number('address', row));
    reached[y * surface.width + x] = 1;
  }
  const inside = at => reached[at - 1] && reached[at + 1] && reached[at - surface.width] && reached[at + surface.width];
  paint(view.overlay, at => !reached[at] ? [0, 0, 0, 150] : inside(at) ? [0, 0, 0, 0] : [121, 184, 255]);
}

// ---- A pixel's history ----

// `scale` takes the values to 8 bits, for the swatch.
function color(values, scale = 1) {
  return element('span', 'color', swatch(values.map(value => Math.min(value * scale, 255))), `(${values.join(', ')})`);
}

const FIVE_BITS = 255 / 31;
const row = (label, ...content) => [element('dt', '', label), element('dd', '', ...content)];

function blendRows(action, step, cycle) {
  const isLast = cycle + 1 === drawn.number('blends', step), formula = action.blender[Number(isLast)];
  if (!drawn.number(`blended${cycle}`, step)) return [];
  const [a, b] = ['a', 'b'].map(name => drawn.number(name + cycle, step));
  const whole = action.normalizes && isLast ? a + b : 32;
  const bytes = drawn.bytes(`sum${cycle}`, step), sum = [0, 2, 4].map(low => bytes[low] + 256 * bytes[low + 1]);
  const wraps = sum.flatMap((value, channel) =>
    value > 255 ? `${['red', 'green', 'blue'][channel]} ${value} becomes ${value & 255}` : []);
  return [
    ...row('blender', color(drawn.bytes(`p${cycle}`, step)), ` × ${a}/${whole} + `,
           color(drawn.bytes(`q${cycle}`, step)), ` × ${b}/${whole} = `, color(sum),
           element('small', '', formula)),
    ...wraps.length ? row('wraps', element('span', 'wrap', wraps.join(', '))) : [],
  ];
}

function drawnRows(action, step) {
  const rows = [], fate = drawn.number('fate', step), coverage = drawn.number('coverage', step);
  if (action.combiner && fate !== UNCOVERED) {
    for (const [name, label] of [['texel0', 'texel'], ['texel1', 'texel 1'], ['shade', 'shade']])
      if (action.uses[name]) rows.push(...row(label, color(drawn.bytes(name, step))));
    rows.push(...row('combiner', color(drawn.bytes('combined', step)), element('small', '', action.combiner)));
    if (coverage < 8) rows.push(...row('coverage', `${coverage}/8`));
  }
  if (fate) return [...rows, ...row('skipped', find('#history').dataset.fates.split('|')[fate])];
  for (let cycle = 0; cycle < drawn.number('blends', step); cycle++) rows.push(...blendRows(action, step, cycle));
  const result = drawn.bytes('result', step);
  const stored = surfaces[action.surface].bytes === 2 && `, stored as (${result.map(value => value >> 3).join(', ')})`;
  return [...rows, ...row('writes', color(result), action.dithers && ' after dither', stored)];
}

const hasSteps = (surface, y) => Math.abs(y - surface.focus) < surface.reach;

function rewrittenRows(action, step) {
  const rows = [], kind = rewritten.number('sourceKind', step), scale = rewritten.number('scale', step);
  const brightness = surfaces[action.surface].bytes === 2 ? FIVE_BITS : 1;
  if (rewritten.number('wasRead', step)) rows.push(...row('reads', color(rewritten.bytes('before', step), brightness)));
  const address = rewritten.number('source', step);
  const holds = each => address >= each.address && address < each.address + each.stride * each.height;
  const source = kind !== SOURCE_NONE && surfaces.findLast(holds);
  if (source) {
    const [x, y] = positionOf(source, address);
    rows.push(...row('takes', color(rewritten.bytes('sourceColor', step), FIVE_BITS), ' from ',
      link(`pixel ${x},${y} of ${nameOf(source)}`, () => choosePixel(source, x, y)),
      scale > 1 && `, scaled up ${scale} times with its neighbours`,
      !hasSteps(source, y) && ', whose history there was no room for'));
  }
  return [...rows, ...row('stores', color(rewritten.bytes('after', step), brightness),
                          kind === SOURCE_CLAMPED && ' = min(each, 31)')];
}

// The steps at an address and at those it was made from, each of which counts only up to when it was taken.
function historyOf(address, before = Infinity, found = new Map()) {
  for (const table of [drawn, rewritten]) {
    for (const step of table.where('address', address)) {
      const action = actions[table.number('action', step)];
      if (action.index >= before) continue;
      found.set(`${action.kind} ${step}`, {action, step, address});
      if (table === rewritten && table.number('sourceKind', step) !== SOURCE_NONE)
        historyOf(table.number('source', step), action.index, found);
    }
  }
  return found;
}

function stepCard({action, step}) {
  const isDraw = action.kind === DRAW;
  const card = element('div', 'step', Boolean(action.line) && element('code', '', action.line),
    link(`#${action.index} ${action.name}`, () => chooseAction(action)), ' ', element('span', 'dim', action.text),
    element('dl', '', isDraw ? drawnRows(action, step) : rewrittenRows(action, step)));
  card.classList.toggle('rewritten', !isDraw);
  card.classList.toggle('skipped', isDraw && drawn.number('fate', step) !== 0);
  card.classList.toggle('wrapped', card.querySelector('.wrap') !== null);
  return card;
}

function showHistory(x, y) {
  const {surface} = view, panel = find('#history');
  const steps = [...historyOf(addressOf(surface, x, y)).values()].sort((a, b) => a.action.index - b.action.index);
  showFootprint(null);
  panel.replaceChildren(element('h2', '', `Pixel ${x},${y} of ${nameOf(surface)} ends as `,
                                color(surface.maps.bytes('color', y * surface.width + x))));
  if (!hasSteps(surface, y)) {
    panel.append(element('p', 'warn', 'The page had no room for the history of this row. Run inspect again with ',
                         element('code', '', `--surface ${surface.index} --pixel ${x},${y}`), '.'));
    return;
  }
  if (!steps.length) panel.append(element('p', 'dim', 'Neither the RDP nor the RSP touched it in this frame.'));
  steps.forEach((next, index) => {
    const where = surfaces[next.action.surface];
    if (next.address !== steps[index - 1]?.address)
      panel.append(element('h3', '', `Pixel ${positionOf(where, next.address)} of ${nameOf(where)}`));
    panel.append(stepCard(next));
  });
  const wrapped = panel.querySelector('.wrapped');
  panel.scrollTop = wrapped ? wrapped.offsetTop + wrapped.offsetHeight - panel.clientHeight + 48 : 0;
}

function choosePixel(surface, x, y) {
  showSurface(surface);
  view.viewer.point(x, y, true);
}

// ---- The commands. Only the rows in sight exist, so that a long list stays quick. ----

const ROW_HEIGHT = 22;
const list = {shown: [], chosen: null, scroller: find('.scroller'), filter: find('#commands input')};

const warningsOf = action => findAll('.warning').filter(each => action.hazards >> each.dataset.hazard & 1)
                                                .map(each => each.firstChild.textContent);

function commandRow(action, place) {
  const warnings = warningsOf(action);
  const made = element('div', 'command', element('span', 'number dim', `${action.index}`),
    element('span', '', action.name),
    element('span', '', action.wrapped > 0 && element('span', 'wrap', `wraps ${action.wrapped} `),
            warnings.map(text => `${text}. `), action.text),
    element('span', 'dim', action.line), element('span', 'number', action.pixels > 0 && `${action.pixels} px`),
    element('span', 'number', action.ms >= 0.001 && `${action.ms.toFixed(3)} ms`));
  made.classList.toggle('works', action.kind >= DRAW);
  made.classList.toggle('warn', warnings.length > 0);
  made.classList.toggle('chosen', action === list.chosen);
  made.style.top = `${place * ROW_HEIGHT}px`;
  made.title = [action.word, action.text, ...warnings].join('\n');
  made.onclick = () => {
    chooseAction(action);
    if (surfaces[action.surface]) find('#view').scrollIntoView({block: 'nearest'});
  };
  return made;
}

function showCommands() {
  const first = Math.floor(list.scroller.scrollTop / ROW_HEIGHT), count = list.scroller.clientHeight / ROW_HEIGHT + 2;
  list.scroller.firstChild.replaceChildren(
    ...list.shown.slice(first, first + count).map((action, index) => commandRow(action, first + index)));
}

function filterCommands() {
  const wanted = list.filter.value.toLowerCase();
  list.shown = actions.filter(action => `${action.name} ${action.text} ${action.line}`.toLowerCase().includes(wanted));
  list.scroller.firstChild.style.height = `${list.shown.length * ROW_HEIGHT}px`;
  find('#commands output').textContent = wanted ? `${list.shown.length} of ${actions.length}` : actions.length;
  showCommands();
}

function chooseAction(action) {
  list.chosen = action;
  if (!list.shown.includes(action)) {
    list.filter.value = '';
    filterCommands();
  }
  const {scroller} = list, top = list.shown.indexOf(action) * ROW_HEIGHT;
  if (top < scroller.scrollTop || top >= scroller.scrollTop + scroller.clientHeight)
    scroller.scrollTop = top - scroller.clientHeight / 2;
  showCommands();
  showFootprint(action);
}

// ---- Start ----

// The first pixel that wrapped, or else the one drawn most often.
function mostTellingPixel({maps, width, focus, reach, height}) {
  const rank = at => maps.number('wrapped', at) ? Infinity : maps.number('draws', at);
  let best = Math.min(focus, height - 1) * width;
  for (let at = Math.max(focus - reach + 1, 0) * width; at < Math.min(focus + reach, height) * width; at++)
    if (rank(at) > rank(best)) best = at;
  return [best % width, Math.floor(best / width)];
}

async function start() {
  [drawn, rewritten, actions, surfaces] = await Promise.all([
    loadTable(find('script.drawn')), loadTable(find('script.rewritten')), loadActions(find('script.actions')),
    Promise.all(findAll('#surfaces button').map(loadSurface))]);
  for (const surface of surfaces) surface.button.onclick = () => showSurface(surface);
  for (const anchor of findAll('a[data-action]')) {
    anchor.onclick = event => {
      event.preventDefault();
      const action = actions[anchor.dataset.action];
      chooseAction(action);
      find(surfaces[action.surface] ? '#view' : '#commands').scrollIntoView({block: 'nearest'});
    };
  }
  list.scroller.onscroll = showCommands;
  list.filter.oninput = filterCommands;
  window.onresize = () => view.viewer?.fit();
  filterCommands();

  const [index, x, y] = find('#history').dataset.chosen?.split(' ').map(Number) ?? [];
  const first = surfaces.find(surface => surface.width);
  if (index !== undefined) choosePixel(surfaces[index], x, y);
  else if (first) choosePixel(first, ...mostTellingPixel(first));
}

const started = start();
