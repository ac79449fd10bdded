// Added to the end of a page by page.sh. It uses the page as a reader would, and prints what it sees on the console.
const say = (what, text) => console.log(`${what}: ${text.replace(/\s+/g, ' ')}`);

function clickPixel(x, y) {
  const pane = document.querySelector('#view .pane'), picture = pane.querySelector('canvas');
  const box = picture.getBoundingClientRect(), scale = box.width / picture.width;
  const place = {clientX: box.left + (x + 0.5) * scale, clientY: box.top + (y + 0.5) * scale, pointerId: 1};
  for (const type of ['pointerdown', 'pointerup']) pane.dispatchEvent(new PointerEvent(type, place));
}

function usePage() {
  const text = selector => document.querySelector(selector).textContent;
  say('title', text('h1'));
  say('warning', text('.warning'));
  say('opens with', text('#history h2'));
  clickPixel(85, 86);
  say('clicked', text('#history h2'));
  say('wrapped', text('#history .wrapped'));
  say('converted', text('#history .rewritten'));

  for (const button of document.querySelectorAll('#maps button')) {
    button.click();
    const context = document.querySelector('#view canvas').getContext('2d');
    say(button.textContent, [[85, 85], [75, 75]].map(at => context.getImageData(...at, 1, 1).data.slice(0, 3)).join(' '));
  }

  document.querySelector('#history .rewritten dd a').click();
  say('followed', text('#history h2'));
  const filter = document.querySelector('#commands input');
  filter.value = 'fog color';
  filter.dispatchEvent(new Event('input'));
  say('commands', text('.scroller'));
  say('injected', String(document.querySelectorAll('img').length));
}

started.then(usePage);
