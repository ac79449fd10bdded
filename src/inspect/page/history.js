
// ---- A pixel's history. Its words come from history/step.c, and this only puts the values in.

const FIVE_BITS = 255 / 31;
const historyWords = find('#history').dataset;
const pixelOf = ([surface, x, y]) => ({surface: record.surfaces[surface], x, y});
const samePixel = (a, b) => a.surface === b?.surface && a.x === b.x && a.y === b.y;

function sourceOf(step) {
  const value = step.rows.flatMap(row => row.parts).find(part => part.kind === 'pixel');
  return value && pixelOf(value.numbers);
}

// A source's steps count only up to when it was taken, so the latest taking of each source is the one to follow.
async function historyOf(pixel) {
  const steps = await stepsAt(pixel), followed = [];
  for (const step of [...steps].reverse()) {
    const source = sourceOf(step);
    if (!source || followed.some(known => samePixel(source, known))) continue;
    followed.push(source);
    steps.push(...(await stepsAt(source)).filter(each => each.action.index < step.action.index));
  }
  return steps.sort((a, b) => a.action.index - b.action.index);
}

function valueNodes(action, parts, index) {
  const {kind, numbers} = parts[index];
  switch (kind) {
  case 'number': return `${numbers[0]}`;
  case 'color': return color(numbers);
  case 'color5': return color(numbers, FIVE_BITS);
  case 'stored': return `(${parts.find(part => part.kind === 'color').numbers.map(value => value >> 3).join(', ')})`;
  case 'word': return record.words[numbers[0]].text;
  case 'formula': return element('span', {className: 'formula'}, action[`formula${numbers[0]}`]);
  case 'pixel': {
    const {surface, x, y} = pixelOf(numbers);
    return [link(`pixel ${x},${y} of ${nameOf(surface)}`, () => showSurface(surface, [x, y])),
            hasSteps(surface, y) ? '' : historyWords.sourceNotKept];
  }
  default: return parts[index];
  }
}

function stepCard({action, rows}) {
  const has = style => rows.some(row => row.style === style);
  const card = element('div', {className: 'step'},
    action.line ? element('code', {}, link(lineOf(action), () => chooseLine(action.line))) : '',
    link(`#${action.index} ${action.name}`, () => toggleAction(action)), ' ', element('span', {className: 'dim'}, action.text),
    element('dl', {}, ...rows.flatMap(({label, style, parts}) => [
      element('dt', {className: style}, label),
      element('dd', {className: style}, ...parts.flatMap((_, index) => valueNodes(action, parts, index)))])));
  card.classList.toggle('rewritten', action.kind !== ACTION_DRAW);
  card.classList.toggle('skipped', has('rejection'));
  card.classList.toggle('wrapped', has('wrap'));
  return card;
}

function historyNodes(pixel, steps) {
  if (!hasSteps(pixel.surface, pixel.y)) {
    return [element('p', {className: 'warn'}, historyWords.notKept, ' Run inspect again with ',
                    element('code', {}, `--surface ${pixel.surface.index} --pixel ${pixel.x},${pixel.y}`), '.')];
  }
  if (!steps.length) return [element('p', {className: 'dim'}, historyWords.untouched)];
  const severalPixels = steps.some(step => !samePixel(step.pixel, pixel));
  return steps.flatMap((step, index) => {
    const {surface, x, y} = step.pixel, startsPixel = severalPixels && !samePixel(step.pixel, steps[index - 1]?.pixel);
    return [...startsPixel ? [element('h3', {}, `Pixel ${x},${y} of ${nameOf(surface)}`)] : [], stepCard(step)];
  });
}

// The first wrap, or else the last step that was written, is the one that explains the pixel.
function showDecidingStep(list) {
  const wrap = list.querySelector('dd.wrap'), written = [...list.querySelectorAll('.step:not(.skipped)')].at(-1);
  const card = wrap?.closest('.step') ?? written, end = wrap?.closest('dl') ?? card;
  const offset = (node, edge) => node.getBoundingClientRect()[edge] - list.getBoundingClientRect().top + list.scrollTop;
  if (card) list.scrollTop = Math.max(offset(card, 'top') - 8, offset(end, 'bottom') + 8 - list.clientHeight);
}

let latestPixel = null;

async function showHistory(x, y) {
  const {surface} = picture, pixel = latestPixel = {surface, x, y}, at = y * surface.width + x;
  const panel = find('#history'), list = find('#history .steps');
  panel.setAttribute('aria-busy', true);
  const steps = await historyOf(pixel);
  if (pixel !== latestPixel) return;
  find('#history h2').replaceChildren(`Pixel ${x},${y} of ${nameOf(surface)} ends as `,
    isDepth(surface) ? `depth ${depthAt(surface, at)}` : color(colorAt(surface.maps, at)),
    element('span', {className: 'dim'}, counted(steps.length, 'step')));
  list.replaceChildren(...historyNodes(pixel, steps));
  showDecidingStep(list);
  panel.setAttribute('aria-busy', false);
}
