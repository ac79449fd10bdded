
const BLINK_MS = 500;
const HINT = 'Point for pixel values. Click, then scroll, to zoom; drag to pan.';

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Replaces the expected, actual and difference images in `root` with views of them that zoom together.
function compare(root) {
  const images = [...root.querySelectorAll('img')];
  const {expected, actual} = Object.fromEntries(images.map(image => [image.alt, image]));
  const values = element('output', {className: 'dim'}, HINT);
  const width = Math.max(...images.map(image => image.naturalWidth));
  const height = Math.max(...images.map(image => image.naturalHeight));

  const readers = new Map();
  const colorAt = (image, x, y) => (readers.get(image) ?? readers.set(image, pixelsOf(image)).get(image))(x, y);
  const viewer = new Viewer(width, height, {onPoint(x, y) {
    const [before, after] = [expected, actual].map(image => image && colorAt(image, x, y));
    const entry = (name, color) => color ? [element('span', {}, `${name} `, swatch(color), color.join(', '))] : [];
    const changes = before && after ? after.map((value, channel) => value - before[channel]) : [];
    const change = changes.map(amount => amount > 0 ? `+${amount}` : amount).join(', ');
    values.className = '';
    values.replaceChildren(element('span', {}, `${x},${y}`), ...entry('expected', before), ...entry('actual', after),
                           changes.some(Boolean) ? element('span', {className: 'bad'}, `change ${change}`) : '');
  }});

  const figure = (captions, ...pictures) => element('figure', {},
      element('figcaption', {}, ...captions.map(text => element('span', {}, text))),
      viewer.pane(...pictures.map(picture => picture.cloneNode())));
  const views = {'Side by side': images.map(image => figure([image.alt], image))};
  if (expected) {
    views.Slider = [slider(figure(['expected', 'actual'], expected, actual))];
    views.Blink = [blink(figure(['actual'], expected, actual))];
  }

  const stage = element('div', {className: 'views'}, ...Object.values(views).flat());
  const tabs = Object.keys(views).map(name => element('button', {onclick: () => choose(name)}, name));
  let region = [];
  const show = (...bounds) => viewer.fit(...region = bounds);
  function choose(chosen) {
    for (const [name, figures] of Object.entries(views)) figures.forEach(each => each.hidden = name !== chosen);
    for (const tab of tabs) tab.setAttribute('aria-pressed', tab.textContent === chosen);
    viewer.fit(...region);
  }

  const tool = (label, onclick) => element('button', {onclick}, label);
  const tools = [tool('Zoom in', () => viewer.zoom(2)), tool('Zoom out', () => viewer.zoom(0.5)),
                 tool('Whole', () => show())];
  if (root.dataset.box) {
    const [left, top, right, bottom] = root.dataset.box.split(',').map(Number);
    tools.push(tool('Difference', () => show(left - 2, top - 2, right - left + 5, bottom - top + 5)));
  }
  const bar = element('div', {className: 'tools'}, ...tabs, element('span', {className: 'gap'}), ...tools);
  root.replaceChildren(bar, stage, values);
  choose('Side by side');
  addEventListener('resize', () => viewer.fit(...region));
}

// Both take a figure with the actual picture in a layer over the expected one.
function slider(figure) {
  const top = figure.querySelectorAll('.layer')[1];
  const divider = element('div', {className: 'divider'});
  const input = element('input', {type: 'range', step: 0.1, value: 50, ariaLabel: 'Where the actual picture starts'});
  input.oninput = () => {
    top.style.clipPath = `inset(0 0 0 ${input.value}%)`;
    divider.style.left = `${input.value}%`;
  };
  input.oninput();
  top.after(divider);
  figure.append(input);
  return figure;
}

function blink(figure) {
  const top = figure.querySelectorAll('.layer')[1];
  setInterval(() => {
    if (figure.hidden) return;
    top.hidden = !top.hidden;
    figure.querySelector('figcaption').textContent = top.hidden ? 'expected' : 'actual';
  }, BLINK_MS);
  return figure;
}

addEventListener('load', () => document.querySelectorAll('.comparison').forEach(compare));
