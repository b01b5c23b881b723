// Which part of the graph is seen, and the wheel, drags and pinches that change that.

class Camera {
  /** The most pixels for one unit of the layout. */
  static SCALE_MAX = 160;

  /** @type {Point} */
  centre = { x: 0, y: 0 };
  width = 0;
  height = 0;
  scale = 1;
  /** The scale that shows everything, which is also the least. */
  fitScale = 1;
  /** Whether the last press moved the graph, and so was no click. */
  wasDragged = false;

  /**
   * @param {HTMLElement} canvas
   * @param {Disc[]} discs Everything that is drawn.
   * @param {() => void} onChange
   */
  constructor(canvas, discs, onChange) {
    this.canvas = canvas;
    this.discs = discs;
    this.onChange = onChange;
    this.watchWheel();
    this.watchPointers();
  }

  get isZoomed() {
    return this.scale > this.fitScale * 1.001;
  }

  /** @type {(point: Point) => Point} */
  toScreen(point) {
    return { x: (point.x - this.centre.x) * this.scale + this.width / 2, y: (point.y - this.centre.y) * this.scale + this.height / 2 };
  }

  /** @type {(onScreen: Point) => boolean} */
  sees({ x, y }) {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /** @type {(centre: Point, scale: number) => void} */
  look(centre, scale) {
    this.centre = { x: centre.x, y: centre.y };
    this.scale = scale;
    // Until it is zoomed, a finger on the graph scrolls the page.
    this.canvas.style.touchAction = this.isZoomed ? "none" : "pan-y";
    this.onChange();
  }

  fit() {
    const MARGIN = 28;
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const [left, right] = extentOf(this.discs, "x");
    const [top, bottom] = extentOf(this.discs, "y");
    this.fitScale = Math.min((this.width - 2 * MARGIN) / (right - left), (this.height - 2 * MARGIN) / (bottom - top));
    this.look({ x: (left + right) / 2, y: (top + bottom) / 2 }, this.fitScale);
  }

  /**
   * Zooms so that what is at `anchor` on the screen stays there.
   * @type {(factor: number, anchor?: Point) => void}
   */
  zoom(factor, anchor = { x: this.width / 2, y: this.height / 2 }) {
    const scale = Math.min(this.scale * factor, Math.max(Camera.SCALE_MAX, 2 * this.fitScale));
    if (scale <= this.fitScale) return this.fit();
    const shift = 1 / this.scale - 1 / scale;
    this.look({ x: this.centre.x + (anchor.x - this.width / 2) * shift, y: this.centre.y + (anchor.y - this.height / 2) * shift }, scale);
  }

  watchWheel() {
    const SCROLL_PAUSE_MS = 400;
    let lastScroll = -Infinity;
    addEventListener("scroll", (event) => (lastScroll = event.timeStamp));
    this.canvas.onwheel = (event) => {
      // The graph does not catch a page that is scrolling past it.
      const isScrolling = event.timeStamp - lastScroll < SCROLL_PAUSE_MS || (event.deltaY > 0 && !this.isZoomed);
      if (isScrolling && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 300), { x: event.offsetX, y: event.offsetY });
    };
  }

  watchPointers() {
    const DRAG_PIXELS_MIN = 5;
    /** @type {Map<number, Point>} */
    const pressed = new Map();
    this.canvas.onpointerdown = (event) => {
      this.wasDragged = false;
      pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointerup = this.canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
    this.canvas.onpointermove = (event) => {
      const [from, to] = [pressed.get(event.pointerId), { x: event.offsetX, y: event.offsetY }];
      if (!from || (!this.wasDragged && distanceBetween(from, to) < DRAG_PIXELS_MIN)) return;
      this.wasDragged = true;
      pressed.set(event.pointerId, to);
      const otherFinger = [...pressed.values()].find((point) => point !== to);
      if (otherFinger) this.zoom(distanceBetween(to, otherFinger) / Math.max(1, distanceBetween(from, otherFinger)), otherFinger);
      else this.look({ x: this.centre.x - (to.x - from.x) / this.scale, y: this.centre.y - (to.y - from.y) / this.scale }, this.scale);
    };
  }
}
