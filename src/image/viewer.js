'use strict';

// Panes that zoom and pan together over pictures of `width` by `height` pixels, at whole scales so that pixels stay
// sharp. The wheel zooms once a pane has the focus; dragging pans; the arrow keys move the marker.
//
//   const viewer = new Viewer(320, 240, {onPoint: (x, y) => ..., onPick: (x, y) => ...});
//   parent.append(viewer.pane(image, overlay));  // <img> or <canvas> elements, each put in a .layer
//   viewer.fit();
class Viewer {
  constructor(width, height, {onPoint, onPick} = {}) {
    Object.assign(this, {width, height, onPoint, onPick, panes: [], scale: 1, left: 0, top: 0, marked: null});
  }

  pane(...pictures) {
    const pane = Object.assign(document.createElement('div'), {className: 'pane', tabIndex: 0});
    const part = className => pane.appendChild(Object.assign(document.createElement('div'), {className}));
    for (const picture of pictures) part('layer').append(picture);
    part('marker');
    pane.style.aspectRatio = `${this.width} / ${this.height}`;
    this.listen(pane);
    this.panes.push(pane);
    return pane;
  }

  listen(pane) {
    const place = event => {
      const box = pane.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    const pixel = event => {
      const [x, y] = place(event);
      return [Math.floor((x - this.left) / this.scale), Math.floor((y - this.top) / this.scale)];
    };
    let drag = null;
    pane.onpointerdown = event => {
      drag = {from: place(event), left: this.left, top: this.top, moved: false};
      pane.setPointerCapture(event.pointerId);
    };
    pane.onpointermove = event => {
      if (!drag) return this.point(...pixel(event));
      const [dx, dy] = place(event).map((value, axis) => value - drag.from[axis]);
      drag.moved ||= Math.hypot(dx, dy) > 3;
      if (drag.moved) this.move(this.scale, drag.left + dx, drag.top + dy);
    };
    pane.onpointerup = event => {
      if (drag && !drag.moved) this.point(...pixel(event), true);
      drag = null;
    };
    pane.onwheel = event => {
      if (document.activeElement !== pane && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 2 : 0.5, place(event));
    };
    pane.onkeydown = event => {
      const step = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
      const factor = {'+': 2, '=': 2, '-': 0.5}[event.key];
      if (event.ctrlKey || event.metaKey || !(step || factor)) return;
      event.preventDefault();
      if (factor) this.zoom(factor);
      else this.point(...(this.marked ?? [0, 0]).map((value, axis) => value + step[axis]), true);
    };
  }

  // The size on screen of the panes that show.
  room() {
    const pane = this.panes.find(each => each.clientWidth) ?? this.panes[0];
    return [pane.clientWidth, pane.clientHeight];
  }

  point(x, y, picked = false) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    this.marked = [x, y];
    this.draw();
    this.onPoint?.(x, y);
    if (picked) this.onPick?.(x, y);
  }

  // Shows a region, by default all, as large as it fits.
  fit(x = 0, y = 0, width = this.width, height = this.height) {
    const [across, down] = this.room();
    const most = Math.min(across / width, down / height, 32);
    const scale = most >= 1 ? Math.floor(most) : most;
    this.move(scale, across / 2 - (x + width / 2) * scale, down / 2 - (y + height / 2) * scale);
  }

  // Keeps still what is at `about`: by default the marker, or else the centre.
  zoom(factor, about) {
    const centre = this.room().map(size => size / 2);
    about ??= this.marked?.map((value, axis) => [this.left, this.top][axis] + (value + 0.5) * this.scale) ?? centre;
    const scale = Math.min(64, Math.max(1, Math.round(this.scale * factor)));
    const ratio = scale / this.scale;
    this.move(scale, about[0] - (about[0] - this.left) * ratio, about[1] - (about[1] - this.top) * ratio);
  }

  move(scale, left, top) {
    const [across, down] = this.room();
    const keep = (offset, spare) => Math.round(spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, offset)));
    this.scale = scale;
    this.left = keep(left, across - this.width * scale);
    this.top = keep(top, down - this.height * scale);
    this.draw();
  }

  draw() {
    const put = (element, x, y, width, height) => Object.assign(element.style, {
      left: `${this.left + x * this.scale}px`, top: `${this.top + y * this.scale}px`,
      width: `${width * this.scale}px`, height: `${height * this.scale}px`,
    });
    for (const pane of this.panes) {
      for (const picture of pane.querySelectorAll('img, canvas'))
        put(picture, 0, 0, picture.naturalWidth ?? picture.width, picture.naturalHeight ?? picture.height);
      const marker = pane.querySelector('.marker');
      marker.hidden = !this.marked;
      if (this.marked) put(marker, ...this.marked, 1, 1);
    }
  }
}

// Returns a function from x and y to [red, green, blue] of a loaded image, or null outside it.
function pixelsOf(image) {
  const {naturalWidth: width, naturalHeight: height} = image;
  const context = Object.assign(document.createElement('canvas'), {width, height}).getContext('2d');
  context.drawImage(image, 0, 0);
  const {data} = context.getImageData(0, 0, width, height);
  return (x, y) => x < width && y < height ? [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)] : null;
}

// A small square of a colour.
function swatch(color) {
  const square = Object.assign(document.createElement('span'), {className: 'swatch'});
  square.style.background = `rgb(${color.slice(0, 3)})`;
  return square;
}
