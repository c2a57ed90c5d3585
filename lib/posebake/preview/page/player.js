// The player: which show and frame are on view, and the controls that change that.
/* global element, input, make, within, Camera, SkinRenderer, drawView, drawFace, drawTimeline, findings, RepairTour */
/* exported Player */

class Player {
  camera = new Camera();
  renderer = SkinRenderer.create(() => this.draw());
  /** A canvas that changed its size twice in each frame would be slow. @type {SkinRenderer | null} */
  faceRenderer = null;
  /** @type {{show: Show, figure: Figure} | null} */
  shown = null;
  /** @type {RepairTour | null} */
  tour = null;
  slot = 0;
  /** When slot 0 was due, while playing. @type {number | null} */
  startedAt = null;

  constructor() {
    element('no-webgl').hidden = this.renderer !== null;
    this.listenToControls();
    this.listenToPointer();
    document.onkeydown = (event) => this.press(event);
  }

  /** Another figure of the same show keeps the frame and the camera. @param {Show | null} show @param {number} index */
  open(show, index) {
    const isNew = show !== this.shown?.show;
    const isOtherFigure = show?.figures[index] !== this.shown?.figure;
    this.shown = show && { show, figure: show.figures[index] };
    element('player').hidden = !show;
    if (isNew) this.startedAt = null;
    if (!show) return;
    const { overlay } = show.figures[index];
    const isDiff = show.plots.length > 0;
    element('overlay-label').hidden = !overlay;
    element('overlay-name').textContent = `${isDiff ? 'expected' : 'input'} (purple)`;
    element('stretch').hidden = isDiff;
    element('worst').replaceChildren(
      ...show.plots.map(({ label, worst }) => {
        const button = make('button', `Worst ${label.split(',')[0]}: ${worst.name}, frame ${show.numbers[worst.span[0]]}`);
        button.onclick = () => this.stopAt(worst.span[0]);
        return button;
      }),
    );
    if (isNew) {
      this.camera = new Camera();
      this.slot = show.packed.start;
      input('skeleton').checked = show.packed.skeleton;
      input('overlay').checked = show.packed.overlay;
      input('scrub').max = String(show.slots - 1);
    }
    if (isOtherFigure) this.tour = new RepairTour(show, show.figures[index], this.slot);
    this.draw();
  }

  draw() {
    if (!this.shown) return;
    const { show, figure } = this.shown;
    const number = show.numbers[this.slot];
    const seconds = (show.frames[this.slot] / show.packed.fps).toFixed(2);
    const found = findings(show, figure.packed.marks, this.slot);
    input('scrub').value = String(this.slot);
    element('clock').textContent = `${number < 0 ? 'before the take' : `frame ${number}`}, ${seconds} s`;
    element('play').textContent = this.startedAt === null ? 'Play' : 'Pause';
    element('now').textContent = within(figure.packed.seen, this.slot) ? found.text : `In this frame, ${figure.packed.label} is not seen.`;
    if (figure.face && this.renderer) this.faceRenderer ??= SkinRenderer.create(() => this.draw());
    for (const renderer of [this.renderer, this.faceRenderer]) {
      if (renderer) renderer.samples = this.startedAt === null && devicePixelRatio < 2 ? 2 : 1;
    }
    drawView(show, this.slot, this.camera, this.renderer, figure, found.joints);
    drawFace(figure, this.slot, this.faceRenderer);
    drawTimeline(show, figure.packed.marks, this.slot);
    element('view').setAttribute('aria-busy', String(Boolean(this.renderer?.decoding || this.faceRenderer?.decoding)));
  }

  /** It wraps round at either end. @param {number} slot */
  goTo(slot) {
    const slots = this.shown?.show.slots ?? 1;
    this.slot = ((slot % slots) + slots) % slots;
    this.draw();
  }

  /** @param {number} slot */
  stopAt(slot) {
    this.startedAt = null;
    this.goTo(slot);
  }

  togglePlay() {
    if (!this.shown || this.startedAt !== null) return this.stopAt(this.slot);
    const { packed, slots, frames } = this.shown.show;
    const perMillisecond = (packed.fps * slots) / (frames[slots - 1] + 1) / 1000;
    const start = (this.startedAt = performance.now() - this.slot / perMillisecond);
    const tick = () => {
      if (this.startedAt !== start) return;
      const due = Math.round((performance.now() - start) * perMillisecond) % slots;
      if (due !== this.slot) this.goTo(due);
      requestAnimationFrame(tick);
    };
    this.draw();
    tick();
  }

  /** @param {1 | -1} direction */
  goToRepair(direction) {
    if (this.tour) this.stopAt(this.tour.step(this.slot, direction));
  }

  listenToControls() {
    /** @param {string} id */
    const here = (id) => {
      input(id).valueAsNumber = Math.max(0, this.shown?.show.numbers[this.slot] ?? 0);
      this.tour?.offer();
    };
    /** @type {Record<string, () => void>} */
    const clicks = {
      play: () => this.togglePlay(),
      back: () => this.stopAt(this.slot - 1),
      forward: () => this.stopAt(this.slot + 1),
      previous: () => this.goToRepair(-1),
      next: () => this.goToRepair(1),
      closer: () => this.camera.magnify(1.25),
      further: () => this.camera.magnify(0.8),
      reset: () => (this.camera = new Camera()),
      'from-here': () => here('from'),
      'to-here': () => here('to'),
    };
    for (const [id, act] of Object.entries(clicks)) {
      element(id).onclick = () => {
        act();
        this.draw();
      };
    }
    element('scrub').oninput = () => this.stopAt(input('scrub').valueAsNumber);
    element('overlay').onchange = element('skeleton').onchange = window.onresize = () => this.draw();
    element('from').oninput = element('to').oninput = element('part').oninput = () => this.tour?.offer();
  }

  listenToPointer() {
    const [timeline, view] = [element('timeline'), element('view')];
    timeline.onpointerdown = timeline.onpointermove = (event) => {
      if (event.buttons && this.shown) this.stopAt(Math.floor((event.offsetX / timeline.clientWidth) * this.shown.show.slots));
    };
    let last = [0, 0];
    view.onpointerdown = (event) => (last = [event.clientX, event.clientY]);
    view.onpointermove = (event) => {
      const [right, down] = [event.clientX - last[0], event.clientY - last[1]];
      last = [event.clientX, event.clientY];
      if (!event.buttons) return;
      this.camera[event.shiftKey || event.buttons > 1 ? 'pan' : 'orbit'](right, down);
      this.draw();
    };
    view.oncontextmenu = (event) => event.preventDefault();
    view.onwheel = (event) => {
      event.preventDefault();
      this.camera.magnify(Math.exp(-event.deltaY / 600));
      this.draw();
    };
  }

  /** A control keeps the keys that it has a use for. @param {KeyboardEvent} event */
  press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!this.shown || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches('select, input[type=number], input[readonly]')) return;
    /** @type {Record<string, string>} */
    const buttons = { ',': 'back', '.': 'forward', n: 'next', p: 'previous', '+': 'closer', '=': 'closer', '-': 'further', 0: 'reset' };
    // The row that is chosen already has no more use for Space.
    if (!target.matches('button, input[type=checkbox]') || target.matches('tr.chosen button')) buttons[' '] = 'play';
    if (!target.matches('#view, #scrub')) Object.assign(buttons, { arrowleft: 'back', arrowright: 'forward' });
    /** @type {Record<string, [number, number]>} */
    const drags = { arrowleft: [-20, 0], arrowright: [20, 0], arrowup: [0, -20], arrowdown: [0, 20] };
    const key = event.key.toLowerCase();
    if (key in buttons) element(buttons[key]).click();
    else if (target.id === 'view' && key in drags) this.camera[event.shiftKey ? 'pan' : 'orbit'](...drags[key]);
    else return;
    event.preventDefault();
    this.draw();
  }
}
