
// ---- The record, as page_data.c wrote it. The page computes no pixel: every value is one that the pipeline reported.

const find = selector => document.querySelector(selector);
const findAll = selector => [...document.querySelectorAll(selector)];

function link(text, follow) {
  return element('a', {href: '#', onclick(event) { event.preventDefault(); follow(); }}, text);
}

function bytesOf(script) {
  const text = atob(script.textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

async function inflate(packed) {
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function undoDifferences(bytes) {
  for (let i = 1; i < bytes.length; i++) bytes[i] += bytes[i - 1];
  return bytes;
}

async function loadList(name) {
  const script = find(`#${name}-list`), fields = script.dataset.fields.split(' ');
  const strings = new TextDecoder().decode(await inflate(bytesOf(script))).split('\0'), items = [];
  for (let at = 0; at + fields.length < strings.length;) {
    const item = {index: items.length};
    for (const field of fields) {
      if (field[0] === '#') item[field.slice(1)] = Number(strings[at++]);
      else item[field] = strings[at++];
    }
    items.push(item);
  }
  return items;
}

async function loadPlanes(script, names) {
  const bytes = undoDifferences(await inflate(bytesOf(script))), count = Number(script.dataset.count);
  return Object.fromEntries(names.map((name, plane) => [name, bytes.subarray(plane * count, (plane + 1) * count)]));
}

const record = {};

async function loadRecord() {
  const lists = ['rows', 'types', 'words', 'shapes', 'lines', 'actions', 'surfaces'];
  await Promise.all(lists.map(async name => record[name] = await loadList(name)));
  for (const shape of record.shapes) shape.rows = shape.rows.split(',').slice(0, -1).map(row => record.rows[row]);
  record.runs = await loadPlanes(find('script.runs'), ['x', 'xHigh', 'y', 'yHigh', 'length', 'lengthHigh']);
  record.television = await loadPlanes(find('script.television'), ['red', 'green', 'blue']);
  const planes = ['red', 'green', 'blue', 'headroom', 'wrapped', 'coverage', 'hiddenDraws', 'draws', 'drawsHigh'];
  await Promise.all(findAll('script.maps').map(async (script, index) => {
    record.surfaces[index].maps = await loadPlanes(script, planes);
  }));
}

const ACTION_DRAW = 1;
const wide = (planes, name, at) => planes[name][at] + 256 * planes[`${name}High`][at];
const colorAt = (planes, at) => [planes.red[at], planes.green[at], planes.blue[at]];
const depthAt = ({maps}, at) => maps.red[at] + 256 * maps.green[at] + 65536 * maps.blue[at];
const isDepth = surface => surface.format === 'depth';
const nameOf = surface => surface.index ? `surface ${surface.index}` : 'the screen';
const lineOf = action => record.lines[action.line].text;
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

// `scale` takes the values to 8 bits, for the swatch.
function color(values, scale = 1) {
  return element('span', {className: 'color'}, swatch(values.map(value => value * scale)), `(${values.join(', ')})`);
}

// ---- Steps, in the bands of history/store.h

const BAND_ROWS = Number(find('#history').dataset.bandRows), STEP_HEADER_BYTES = 6;
const bandOf = y => Math.floor(y / BAND_ROWS);
const hasSteps = (surface, y) => Math.abs(bandOf(y) - surface.focusBand) < surface.reach;

function tablesOf(bytes) {
  const tables = [];
  for (let at = 0; at < bytes.length;) {
    const shape = record.shapes[bytes[at] + 256 * bytes[at + 1]], count = bytes[at + 2] + 256 * bytes[at + 3];
    const planes = [];
    for (at += 4; planes.length < shape.size; at += count) planes.push(undoDifferences(bytes.subarray(at, at + count)));
    tables.push({shape, planes, count});
  }
  return tables;
}

async function unpackBand(script) {
  const packed = bytesOf(script);
  let end = 0;
  const chunks = script.dataset.chunks.split(' ').map(size => inflate(packed.subarray(end, end += Number(size))));
  return (await Promise.all(chunks)).flatMap(tablesOf);
}

// The latest few bands stay unpacked.
const unpacked = new Map();

function loadBand(surface, y) {
  const script = find(`#band-${surface.index}-${bandOf(y)}`);
  if (!script) return [];
  if (unpacked.size > 8) unpacked.clear();
  return unpacked.get(script) ?? unpacked.set(script, unpackBand(script)).get(script);
}

async function stepsAt(pixel) {
  const steps = [];
  for (const {shape, planes, count} of await loadBand(pixel.surface, pixel.y)) {
    const [action0, action1, action2, x, xHigh, row] = planes;
    for (let i = 0; i < count; i++) {
      if (x[i] + 256 * xHigh[i] !== pixel.x || row[i] !== pixel.y % BAND_ROWS) continue;
      const action = record.actions[action0[i] + 256 * action1[i] + 65536 * action2[i]];
      steps.push({pixel, action, rows: readRows(shape, planes.slice(STEP_HEADER_BYTES).map(plane => plane[i]))});
    }
  }
  return steps.sort((a, b) => a.action.index - b.action.index);
}

// Each row's `parts` are its words, and its values as {kind, numbers}. history/step.h describes the bytes.
function readRows(shape, bytes) {
  const GUESS_LAST_COLOR = 1, GUESS_BLEND = 2, earlier = [];
  let lastColor = [0, 0, 0];
  function readNumber({bytes: size, guess}, channel) {
    const number = bytes.splice(0, size).reduceRight((sum, byte) => sum * 256 + byte, 0);
    if (guess === GUESS_LAST_COLOR) return (number + lastColor[channel]) & 255;
    const signed = size === 2 ? number << 16 >> 16 : number;
    if (guess !== GUESS_BLEND) return signed;
    const p = earlier.slice(-10), q = earlier.slice(-5);
    return signed + Math.floor((p[channel] * p[3] + q[channel] * q[3]) / Math.max(q[4], 1));
  }
  function readValue(name) {
    const type = record.types.find(each => each.name === name);
    const numbers = Array.from({length: type.count}, (_, channel) => readNumber(type, channel));
    earlier.push(...numbers);
    if (type.kind === 'color') lastColor = numbers;
    return {kind: type.kind, numbers};
  }
  return shape.rows.map(row => ({...row, parts: row.text.split(/[{}]/).map((part, at) => at % 2 ? readValue(part) : part)}));
}
