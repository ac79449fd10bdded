
// The first pixel that wrapped, or else the one drawn most often, among those that have a history.
function mostTellingPixel(surface) {
  const {maps, width, height} = surface;
  let best = [0, 0], highest = -1;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width && hasSteps(surface, y); x++) {
      const rank = maps.wrapped[y * width + x] ? Infinity : wide(maps, 'draws', y * width + x);
      if (rank > highest) [best, highest] = [[x, y], rank];
    }
  }
  return best;
}

async function start() {
  await loadRecord();
  setUpPicture();
  setUpLists();
  const [index, ...pixel] = find('#history').dataset.chosen?.split(' ').map(Number) ?? [];
  const surface = record.surfaces[index] ?? record.surfaces.find(each => each.width);
  if (surface) showSurface(surface, pixel.length ? pixel : mostTellingPixel(surface));
  else find('#history').setAttribute('aria-busy', false);
}

start();
