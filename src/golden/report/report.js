
const BLINK_MS = 500;
const DIFFERENCE_KEY = [[[255, 0, 0], 'differs by 1'], [[255, 255, 0], 'up to 255'], [[64, 64, 64], 'matches'],
                        [[32, 32, 144], 'ignored']];

// Returns a function from x and y to [red, green, blue] of a loaded image, or null outside it.
function pixelsOf(image) {
  const {naturalWidth: width, naturalHeight: height} = image;
  const context = element('canvas', {width, height}).getContext('2d');
  context.drawImage(image, 0, 0);
  const {data} = context.getImageData(0, 0, width, height);
  return (x, y) => x < width && y < height ? [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)] : null;
}

// Replaces the expected, actual and difference images in `root` with views of them that zoom together.
function compare(root) {
  const images = [...root.querySelectorAll('img')];
  const {expected, actual, difference} = Object.fromEntries(images.map(image => [image.alt, image]));
  const values = element('output', {className: 'dim'}, VIEWER_HINT);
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

  function figure(captions, ...pictures) {
    const pane = viewer.pane(...pictures.map(picture => picture.cloneNode()));
    pane.style.aspectRatio = `${width} / ${height}`;
    return element('figure', {}, element('figcaption', {}, ...captions.map(text => element('span', {}, text))), pane);
  }
  const views = {'Side by side': images.map(image => figure([image.alt], image))};
  if (difference) {
    const key = DIFFERENCE_KEY.map(([color, meaning]) => element('span', {}, swatch(color), meaning));
    views['Side by side'].at(-1).append(element('p', {className: 'key dim'}, ...key));
  }
  if (expected) {
    views.Slider = [slider(figure(['expected', 'actual'], expected, actual))];
    views.Blink = [blink(figure(['actual'], expected, actual))];
  }

  const tabs = Object.keys(views).map(name => viewer.button(name, () => choose(name)));
  function choose(chosen) {
    for (const [name, figures] of Object.entries(views)) figures.forEach(each => each.hidden = name !== chosen);
    for (const tab of tabs) tab.setAttribute('aria-pressed', tab.textContent === chosen);
    viewer.draw();
  }

  // The marker goes to the first pixel that differs, so that the arrows and the zoom start from there.
  function showDifference() {
    const [left, top, right, bottom] = root.dataset.box.split(',').map(Number);
    let x = left;
    while (difference && x < right && colorAt(difference, x, top)[0] !== 255) x++;
    viewer.showRegion(left - 2, top - 2, right - left + 5, bottom - top + 5);
    viewer.pick(x, top);
  }
  const tools = [...viewer.zoomButtons(), ...root.dataset.box ? [viewer.button('Difference', showDifference)] : []];
  root.replaceChildren(element('div', {className: 'tools'}, ...tabs, element('span', {className: 'gap'}), ...tools),
                       element('div', {className: 'views'}, ...Object.values(views).flat()), values);
  choose('Side by side');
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
  divider.onpointerdown = event => {
    event.stopPropagation(); // or the picture would pan
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = event => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    const pane = divider.parentNode.getBoundingClientRect();
    input.value = 100 * (event.clientX - pane.left) / pane.width;
    input.oninput();
  };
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
