// Draws a profile: a chart of the frames, the timeline of the picked one, and the slowest items.
'use strict';
{
  const byId = id => document.getElementById(id);
  const data = JSON.parse(byId('data').textContent);
  const frames = data.frames, hasCpu = data.frame_rate !== null, fieldMs = 1000 / data.field_rate;
  const color = name => getComputedStyle(document.documentElement).getPropertyValue('--' + name);
  const processors = [['cpu', 'functions'], ['rsp', 'overlays'], ['rdp', 'draws']].map(([key, list]) => ({
    key, list, name: key.toUpperCase(), color: color(key),
    items: new Map(data[list].map((item, rank) => [item.id, {...item, rank}])),
  })).filter(processor => hasCpu || processor.key !== 'cpu');
  const LEFT = 52, RIGHT = 12, TOP = 10, BOTTOM = 22, LANE = 42, RANKS = 8;

  const wholeMs = frame => frame.frame_ms ?? frame.rsp_ms + frame.rdp_ms;
  const slowest = frames.reduce((worst, frame, i) => wholeMs(frame) > wholeMs(frames[worst]) ? i : worst, 0);
  const state = {picked: slowest, showsMean: false, pointed: null};

  function add(parent, tag, text = '', className = '') {
    return parent.appendChild(element(tag, {className}, text));
  }

  function addSwatch(parent, background) {
    add(parent, 'i', '', 'swatch').style.background = background;
  }

  // Sizes a canvas to its box, and gives a context that counts CSS pixels.
  function prepare(canvas) {
    const {clientWidth: width, clientHeight: height} = canvas, pen = canvas.getContext('2d');
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '12px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    return {pen, width: width - LEFT - RIGHT, height: height - TOP - BOTTOM};
  }

  function write(pen, text, x, y, align, fill = color('dim')) {
    Object.assign(pen, {textAlign: align, fillStyle: fill}).fillText(text, x, y);
  }

  function fill(pen, style, x, y, width, height) {
    Object.assign(pen, {fillStyle: style}).fillRect(x, y, width, height);
  }

  // 1, 2 or 5 times a power of ten, such that `count` steps cover the range.
  function roundStep(range, count) {
    const power = 10 ** Math.floor(Math.log10(range / count));
    return power * [1, 2, 5, 10].find(factor => power * factor * count >= range);
  }

  // How far along a canvas's plot the pointer is, from 0 to 1.
  function shareAt(event) {
    const box = event.currentTarget.getBoundingClientRect();
    return (event.clientX - box.left - LEFT) / (box.width - LEFT - RIGHT);
  }

  // ---- The chart ----

  // A frame that loads a level must not flatten all the others, so the chart cuts it off.
  const sorted = frames.map(wholeMs).sort((a, b) => a - b);
  const chartMs = 1.15 * Math.max(fieldMs, Math.min(sorted.at(-1), 1.5 * sorted[Math.floor(sorted.length * .97)]));

  function drawChart() {
    const {pen, width, height} = prepare(byId('chart')), slot = width / frames.length;
    const yOf = ms => TOP + height * (1 - Math.min(ms / chartMs, 1));
    for (let ms = 0; ms <= chartMs; ms += roundStep(chartMs, 6)) write(pen, `${ms} ms`, LEFT - 6, yOf(ms), 'right');
    const labelStep = Math.max(1, roundStep(frames.length, width / 70));
    frames.forEach(({frame}, i) => {
      if (frame % labelStep === 0) write(pen, frame, LEFT + (i + .5) * slot, TOP + height + 12, 'center');
    });

    const barWidth = Math.max(1, slot - (slot > 4)), bar = color('whole');
    const drawBar = (i, style) => fill(pen, style, LEFT + i * slot, yOf(wholeMs(frames[i])), barWidth,
                                       TOP + height - yOf(wholeMs(frames[i])));
    frames.forEach((frame, i) => drawBar(i, bar));
    fill(pen, '#fff2', LEFT + state.picked * slot, TOP, Math.max(2, barWidth), height);
    drawBar(state.picked, color('dim'));

    for (const processor of processors) {
      pen.beginPath();
      frames.forEach((frame, i) => {
        for (const edge of [i, i + 1]) pen.lineTo(LEFT + edge * slot, yOf(frame[processor.key + '_ms']));
      });
      Object.assign(pen, {strokeStyle: processor.color, lineWidth: 1.5}).stroke();
    }
    for (let fields = 1; hasCpu && fields <= 3 && fields * fieldMs < chartMs; fields++) {
      fill(pen, color('bad'), LEFT, yOf(fields * fieldMs), width, 1);
      write(pen, `${+(data.field_rate / fields).toFixed(1)} fps`, LEFT + width, yOf(fields * fieldMs) - 8, 'right', color('bad'));
    }
  }

  // Where several frames share a pixel, a click means the slowest of them.
  function frameAt(event) {
    const reach = Math.floor(frames.length / event.currentTarget.clientWidth);
    const clamp = i => Math.max(0, Math.min(frames.length - 1, i));
    const centre = clamp(Math.floor(shareAt(event) * frames.length));
    let best = centre;
    for (let i = clamp(centre - reach); i <= clamp(centre + reach); i++)
      if (wholeMs(frames[i]) > wholeMs(frames[best])) best = i;
    return best;
  }

  // ---- The timeline ----

  function itemColor(processor, item) {
    if (!item || processor.key === 'rdp') return processor.color;
    return `hsl(${(processor.key === 'cpu' ? 212 : 41) + item.rank * 137.5} 70% 68%)`;
  }

  function* runsOf(frame, processor) {
    const numbers = frame[processor.key].runs;
    for (let i = 0, first = 0; i < numbers.length; first += numbers[i + 1], i += 3) {
      const item = processor.key === 'rdp' ? undefined : processor.items.get(numbers[i]);
      yield {item, first, end: first + numbers[i + 1], busy: numbers[i + 2] / data.full_level};
    }
  }

  function drawTimeline() {
    const frame = frames[state.picked], {pen, width} = prepare(byId('timeline')), column = width / data.columns;
    processors.forEach((processor, lane) => {
      const bottom = TOP + lane * LANE + LANE - 6;
      write(pen, processor.name, LEFT - 8, bottom - LANE / 2 + 3, 'right', processor.color);
      fill(pen, color('back'), LEFT, bottom - LANE + 6, width, LANE - 6);
      for (const {item, first, end, busy} of runsOf(frame, processor)) {
        pen.globalAlpha = !state.pointed || state.pointed === item ? 1 : .25;
        const x = Math.round(LEFT + first * column), runWidth = Math.round(LEFT + end * column) - x;
        fill(pen, itemColor(processor, item), x, bottom, runWidth, -busy * (LANE - 6));
        if (item && busy === 1 && pen.measureText(item.name).width < runWidth - 6)
          write(pen, item.name, x + 3, bottom - LANE / 2 + 3, 'left', '#000');
      }
      pen.globalAlpha = 1;
    });
    const step = roundStep(frame.elapsed_ms, width / 90);
    for (let ms = 0; ms < frame.elapsed_ms * .98; ms += step)
      write(pen, `${+ms.toPrecision(6)} ms`, LEFT + width * ms / frame.elapsed_ms, TOP + 3 * LANE + 6, 'left');
  }

  function describePoint(event) {
    const frame = frames[state.picked], share = shareAt(event), column = share * data.columns;
    const parts = processors.map(processor => {
      const run = [...runsOf(frame, processor)].find(({first, end}) => first <= column && column < end);
      return run && `${processor.name} ${!run.busy ? 'waits' : run.item?.name ?? 'works'}`;
    });
    byId('pointed').textContent = parts[0] ? `${(share * frame.elapsed_ms).toFixed(2)} ms: ${parts.join(', ')}` : '';
  }

  // ---- The rankings ----

  function rankedItems(processor) {
    if (state.showsMean) return [...processor.items.values()].slice(0, 2 * RANKS).map(item => [item, item.ms]);
    const numbers = frames[state.picked][processor.key].ranks;
    return numbers.flatMap((id, i) => i % 2 ? [] : [[processor.items.get(id), numbers[i + 1]]]);
  }

  function listRankings() {
    byId('rankings').replaceChildren();
    for (const processor of processors) {
      const ranked = rankedItems(processor);
      if (!ranked.length) continue;
      const section = add(byId('rankings'), 'section');
      add(add(section, 'h2', `Slowest ${processor.list}`), 'span', ` ms of the ${processor.name}`, 'dim');
      const table = add(section, 'table');
      for (const [item, ms] of ranked) {
        const row = add(table, 'tr');
        add(row, 'td', ms.toFixed(2));
        const cell = add(row, 'td');
        addSwatch(cell, itemColor(processor, item));
        cell.append(item.name);
        if (item.place) add(cell, 'span', ' ' + item.place, 'dim');
        if (processor.key === 'rdp') continue;
        row.onpointerenter = () => point(item);
        row.onpointerleave = () => point(null);
      }
    }
  }

  function point(item) {
    state.pointed = item;
    drawTimeline();
  }

  function pick(index) {
    state.picked = Math.max(0, Math.min(frames.length - 1, index));
    state.pointed = null;
    const frame = frames[state.picked], heading = byId('picked');
    const times = processors.map(({name, key}) => `${name} ${frame[key + '_ms'].toFixed(2)}`).join(', ');
    const bound = frame.bound === 'waits' ? 'the processors wait for each other' : `bound by the ${frame.bound?.toUpperCase()}`;
    heading.textContent = `Frame ${frame.frame}` + (hasCpu ? `: ${frame.frame_ms.toFixed(2)} ms` : '');
    add(heading, 'span', hasCpu ? ` ${times}; ${bound}` : ` ${times} ms`, 'dim');
    byId('chart').setAttribute('aria-valuenow', frame.frame);
    byId('pointed').textContent = '';
    drawChart();
    if (hasCpu) drawTimeline();
    listRankings();
  }

  for (const [name, background] of [[hasCpu ? 'whole' : 'both', color('whole')], ...processors.map(p => [p.name, p.color])]) {
    const entry = add(byId('key'), 'span');
    addSwatch(entry, background);
    entry.append(name);
  }
  byId('timeline').hidden = !hasCpu;
  byId('timeline').onpointermove = describePoint;
  byId('slowest').onclick = () => pick(slowest);
  byId('chart').onpointerdown = event => {
    event.currentTarget.setPointerCapture(event.pointerId);
    pick(frameAt(event));
  };
  byId('chart').onpointermove = event => event.buttons && pick(frameAt(event));
  addEventListener('keydown', event => {
    const stride = event.shiftKey ? 10 : 1;
    const move = {ArrowLeft: -stride, ArrowRight: stride}[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    pick(state.picked + move);
  });
  const scopes = [...byId('scope').children];
  scopes.forEach((button, i) => button.onclick = () => {
    state.showsMean = i === 1;
    for (const other of scopes) other.setAttribute('aria-pressed', other === button);
    listRankings();
  });
  addEventListener('resize', () => pick(state.picked));
  pick(slowest);
}
