'use strict';

// Strings among the children become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A small square of a colour.
function swatch(color) {
  const square = element('span', {className: 'swatch'});
  square.style.background = `rgb(${color.slice(0, 3)})`;
  return square;
}

const VIEWER_HINT = 'Click a pixel. Then scroll to zoom, drag to pan, and step with the arrows (Shift: 8 pixels).';
const ZOOM_SCALES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const WHEEL_NOTCH = 100, LARGE_STEP = 8, DRAG_THRESHOLD = 3;

// Panes that zoom and pan together over pictures of `width` by `height` pixels. A click or the arrow keys pick a pixel,
// which keeps the marker until another is picked. `onPoint` hears of the pixel under the mouse, or else the picked one.
//
//   const viewer = new Viewer(320, 240, {onPoint: (x, y) => ..., onPick: (x, y) => ...});
//   parent.append(viewer.pane(image, overlay));  // each goes in a .layer; all but an <img> are stretched to the size
class Viewer {
  constructor(width, height, {onPoint, onPick} = {}) {
    // The view is kept as a scale and the point at its centre, so that it survives a change of pane or window. A
    // `zoomed` of null shows the whole picture.
    Object.assign(this, {width, height, onPoint, onPick, panes: [], zoomed: null, centre: [0, 0], picked: null, pointed: null});
    this.resizes = new ResizeObserver(() => this.draw());
  }

  pane(...pictures) {
    const part = (className, ...children) => element('div', {className}, ...children);
    const pane = element('div', {className: 'pane', tabIndex: 0}, ...pictures.map(picture => part('layer', picture)),
                         part('pointer'), part('marker'));
    this.listenToMouse(pane);
    pane.onkeydown = event => this.press(event);
    this.panes.push(pane);
    this.resizes.observe(pane);
    return pane;
  }

  // After one of these is pressed, the keys go to the picture.
  button(label, action, title = '') {
    return element('button', {title, onclick: event => {
      action();
      if (event.detail) this.visiblePane().focus({preventScroll: true});
    }, onkeydown: event => this.press(event)}, label);
  }

  zoomButtons() {
    return [this.button('Zoom in', () => this.zoom(1), '+'), this.button('Zoom out', () => this.zoom(-1), '-'),
            this.button('Whole', () => this.showWhole(), '0')];
  }

  // ---- Input

  listenToMouse(pane) {
    const place = event => {
      const box = pane.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    const pixel = event => this.pictureAt(place(event)).map(Math.floor);
    let drag = null, turned = 0;
    pane.onpointerdown = event => {
      if (event.button !== 0) return;
      drag = {from: place(event), held: this.pictureAt(place(event)), moved: false};
      pane.setPointerCapture(event.pointerId);
    };
    pane.onpointermove = event => {
      if (!drag) return this.point(pixel(event));
      drag.moved ||= Math.hypot(...place(event).map((value, axis) => value - drag.from[axis])) > DRAG_THRESHOLD;
      if (drag.moved) this.hold(drag.held, place(event));
    };
    pane.onpointerup = event => {
      if (drag && !drag.moved && this.holds(pixel(event))) this.pick(...pixel(event));
      drag = null;
    };
    pane.onpointercancel = () => drag = null;
    pane.onpointerleave = () => this.point(null);
    // A trackpad sends many small turns, which add up to a wheel's notch.
    pane.onwheel = event => {
      if (!this.panes.includes(document.activeElement) && !event.ctrlKey) return;
      event.preventDefault();
      const turn = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : Math.sign(event.deltaY) * WHEEL_NOTCH;
      turned = turned * turn > 0 ? turned + turn : turn;
      if (Math.abs(turned) < WHEEL_NOTCH) return;
      this.zoom(-Math.sign(turned), place(event));
      turned = 0;
    };
  }

  press(event) {
    const direction = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
    const zoom = {'+': () => this.zoom(1), '=': () => this.zoom(1), '-': () => this.zoom(-1), '0': () => this.showWhole()}[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(direction || zoom)) return;
    event.preventDefault();
    if (zoom) return zoom();
    const from = this.picked ?? this.pictureAt(this.middle()).map(Math.floor), step = event.shiftKey ? LARGE_STEP : 1;
    this.pick(...from.map((value, axis) => Math.min(Math.max(value + direction[axis] * step, 0), this.size()[axis] - 1)));
  }

  point(pixel) {
    this.pointed = pixel && this.holds(pixel) ? pixel : null;
    this.draw();
    const shown = this.pointed ?? this.picked;
    if (shown) this.onPoint?.(...shown);
  }

  // The view follows the marker.
  pick(x, y) {
    this.picked = [x, y];
    const scale = this.scale();
    this.centre = this.pictureAt(this.middle()).map((centre, axis) => {
      const slack = Math.max(this.middle()[axis] / scale - 0.5, 0), wanted = this.picked[axis] + 0.5;
      return Math.min(Math.max(centre, wanted - slack), wanted + slack);
    });
    this.point(null);
    this.onPick?.(x, y);
  }

  // ---- Geometry. A place is in a pane's pixels, and a point in the picture's.

  size() { return [this.width, this.height]; }
  holds([x, y]) { return x >= 0 && y >= 0 && x < this.width && y < this.height; }
  visiblePane() { return this.panes.find(pane => pane.clientWidth) ?? this.panes[0]; }
  middle() { return [this.visiblePane().clientWidth / 2, this.visiblePane().clientHeight / 2]; }

  // Whole scales keep the pixels square, but at the smallest they would waste too much of the pane.
  scaleToFit(size) {
    const most = Math.min(...this.middle().map((half, axis) => 2 * half / size[axis]));
    return most >= 2 ? Math.floor(most) : most || 1;
  }

  scale() { return Math.max(this.zoomed ?? 0, this.scaleToFit(this.size())); }

  // The place of the picture's corner.
  origin() {
    const scale = this.scale();
    return this.middle().map((half, axis) => {
      const spare = 2 * half - this.size()[axis] * scale;
      return Math.round(spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, half - this.centre[axis] * scale)));
    });
  }

  pictureAt(place) { return this.origin().map((corner, axis) => (place[axis] - corner) / this.scale()); }
  placeOf(point) { return this.origin().map((corner, axis) => corner + point[axis] * this.scale()); }

  // Pans so that a point is at a place.
  hold(point, place) {
    this.centre = this.middle().map((half, axis) => point[axis] + (half - place[axis]) / this.scale());
    this.draw();
  }

  // Goes one step up or down the scales, and keeps still what is at `place`: by default the marker if it is in sight.
  zoom(direction, place) {
    const marker = this.picked && this.placeOf(this.picked.map(value => value + 0.5));
    place ??= marker?.every((value, axis) => value >= 0 && value <= 2 * this.middle()[axis]) ? marker : this.middle();
    const point = this.pictureAt(place), scale = this.scale();
    const next = direction > 0 ? ZOOM_SCALES.find(each => each > scale) ?? scale : ZOOM_SCALES.findLast(each => each < scale);
    this.zoomed = next > this.scaleToFit(this.size()) ? next : null;
    this.hold(point, place);
  }

  showWhole() {
    this.zoomed = null;
    this.draw();
  }

  showRegion(x, y, width, height) {
    this.zoomed = Math.min(this.scaleToFit([width, height]), 32);
    this.hold([x + width / 2, y + height / 2], this.middle());
  }

  // Changes to pictures of another size, and keeps the same part of them in view.
  resize(width, height) {
    this.centre = [this.centre[0] * width / this.width, this.centre[1] * height / this.height];
    this.zoomed &&= Math.max(Math.round(this.zoomed * this.width / width), 1);
    Object.assign(this, {width, height, picked: null, pointed: null});
    this.draw();
  }

  draw() {
    const scale = this.scale(), [left, top] = this.origin();
    const put = (node, [x, y], width, height) => Object.assign(node.style, {
      left: `${left + x * scale}px`, top: `${top + y * scale}px`, width: `${width * scale}px`, height: `${height * scale}px`,
    });
    for (const pane of this.panes) {
      for (const picture of pane.querySelectorAll('.layer > *'))
        put(picture, [0, 0], picture.naturalWidth || this.width, picture.naturalHeight || this.height);
      for (const [selector, pixel] of [['.marker', this.picked], ['.pointer', this.pointed]]) {
        const square = pane.querySelector(selector);
        square.hidden = !pixel;
        if (pixel) put(square, pixel, 1, 1);
      }
    }
  }
}
