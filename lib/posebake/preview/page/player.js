// The player of posebake's HTML pages. page.cpp writes its data.
'use strict';

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {{links: Vector[], points: string}} PackedFigure
 * @typedef {{label: string, spans: [number, number][]}} Mark
 * @typedef {{fps: number, step: number, start: number, leg: number, hips: string, contacts: string, ankles: number[],
 *   figure: PackedFigure, overlay?: PackedFigure, overlayLabel: string, marks: Mark[],
 *   plots: {label: string, limit: number, values: string}[]}} PackedClip
 * @typedef {{cells: string[], bad: boolean, remarks: string[], clip: PackedClip | null}} Row
 */

const SIDE_COLOURS = ['#0072b2', '#e67800', '#3c4048'];
const UNSEEN = -32768;
const LANE = 18;
const PLOT = 56;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));
/** @param {string} text */
const bytesOf = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/**
 * Clears a canvas, and sizes it for the screen's pixel density.
 * @param {string} id
 */
function surface(id) {
  const canvas = /** @type {HTMLCanvasElement} */ (element(id));
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

class Clip {
  /** @param {PackedClip} packed */
  constructor(packed) {
    /** @param {PackedFigure} figure */
    const unpack = (figure) => ({ links: figure.links, points: new Int16Array(bytesOf(figure.points).buffer) });
    this.packed = packed;
    this.hips = new Float32Array(bytesOf(packed.hips).buffer);
    this.contacts = bytesOf(packed.contacts);
    this.frames = this.hips.length / 3;
    this.figure = unpack(packed.figure);
    this.overlay = packed.overlay && unpack(packed.overlay);
    this.plots = packed.plots.map((plot) => ({ ...plot, values: new Float32Array(bytesOf(plot.values).buffer) }));
  }

  /**
   * In metres; null where the point was not seen.
   * @param {Int16Array} points @param {number} frame @param {number} index
   * @returns {Vector | null}
   */
  point(points, frame, index) {
    const at = (points.length / this.frames) * frame + 3 * index;
    /** @param {number} axis */
    const along = (axis) => this.hips[3 * frame + axis] + points[at + axis] / 1000;
    return points[at] === UNSEEN ? null : [along(0), along(1), along(2)];
  }
}

const camera = { yaw: 0.5, pitch: 0.2, zoom: 1 };
/** @type {Clip | null} */
let clip = null;
let frame = 0;
/** When frame 0 was due, while playing. @type {number | null} */
let startedAt = null;

/** @param {Clip} shown */
function drawView(shown) {
  const { pen, width, height } = surface('view');
  const { leg, ankles } = shown.packed;
  const [centreX, , centreZ] = shown.hips.subarray(3 * frame);
  /** X and Y on the canvas, and nearness. @param {Vector} point @returns {Vector} */
  const project = ([x, y, z]) => {
    const right = (x - centreX) * Math.cos(camera.yaw) - (z - centreZ) * Math.sin(camera.yaw);
    const ahead = (x - centreX) * Math.sin(camera.yaw) + (z - centreZ) * Math.cos(camera.yaw);
    const up = (y - 1.1 * leg) * Math.cos(camera.pitch) - ahead * Math.sin(camera.pitch);
    const near = (y - 1.1 * leg) * Math.sin(camera.pitch) + ahead * Math.cos(camera.pitch);
    const scale = (2.8 * height * camera.zoom) / Math.max(8 * leg - near, leg);
    return [width / 2 + right * scale, height / 2 - up * scale, near];
  };
  /** @param {Vector | null} from @param {Vector | null} to @param {string} colour @param {number} thickness */
  const line = (from, to, colour, thickness) => {
    if (!from || !to) return;
    Object.assign(pen, { strokeStyle: colour, lineWidth: thickness, lineCap: 'round' });
    pen.beginPath();
    for (const [x, y] of [project(from), project(to)]) pen.lineTo(x, y);
    pen.stroke();
  };

  // The floor has squares of half a metre, fixed in the world so that travel shows.
  const [gridX, gridZ] = [centreX, centreZ].map((value) => Math.round(2 * value) / 2);
  for (let offset = -2; offset <= 2; offset += 0.5) {
    line([gridX + offset, 0, gridZ - 2], [gridX + offset, 0, gridZ + 2], '#d6d4cc', 1);
    line([gridX - 2, 0, gridZ + offset], [gridX + 2, 0, gridZ + offset], '#d6d4cc', 1);
  }
  /** @param {number} index */
  const joint = (index) => /** @type {Vector} */ (shown.point(shown.figure.points, frame, index));
  ankles.forEach((index, side) => {
    const [x, , z] = joint(index);
    if (shown.contacts[2 * frame + side]) line([x - 0.02, 0, z], [x + 0.02, 0, z], '#009e7399', 14);
  });
  const farFirst = [...shown.figure.links].sort((a, b) => project(joint(a[1]))[2] - project(joint(b[1]))[2]);
  for (const [from, to, side] of farFirst) {
    const isFinger = Math.hypot(...joint(from).map((value, axis) => value - joint(to)[axis])) < 0.055 * leg;
    line(joint(from), joint(to), SIDE_COLOURS[side], isFinger ? 2 : 5);
  }
  if (!shown.overlay || !input('overlay').checked) return;
  for (const [from, to] of shown.overlay.links) {
    const end = shown.point(shown.overlay.points, frame, to);
    line(shown.point(shown.overlay.points, frame, from), end, '#b0309080', 1.5);
    line(end, end && [end[0], end[1] + 1e-4, end[2]], '#b03090', 5);
  }
}

/** @param {Clip} shown */
function drawTimeline(shown) {
  const { marks } = shown.packed;
  element('timeline').style.height = `${LANE * marks.length + PLOT * shown.plots.length}px`;
  const { pen, width, height } = surface('timeline');
  const perFrame = width / shown.frames;
  /** @param {string} text @param {number} top */
  const label = (text, top) => {
    Object.assign(pen, { font: '12px system-ui, sans-serif', fillStyle: '#23262d' });
    pen.fillText(text, 4, top + 13);
  };
  marks.forEach((mark, lane) => {
    pen.fillStyle = '#f2f2ef';
    pen.fillRect(0, lane * LANE, width, LANE - 2);
    pen.fillStyle = '#f0b070';
    for (const [begin, end] of mark.spans) pen.fillRect(begin * perFrame, lane * LANE, Math.max(2, (end - begin) * perFrame), LANE - 2);
    label(mark.label, lane * LANE);
  });
  shown.plots.forEach(({ values, limit, label: name }, index) => {
    const bottom = LANE * marks.length + PLOT * (index + 1) - 2;
    const scale = (PLOT - 18) / values.reduce((a, b) => Math.max(a, b), 1.5 * limit || 1e-6);
    values.forEach((value, at) => {
      pen.fillStyle = value > limit ? '#b3261e' : '#9cb8cc';
      pen.fillRect(at * perFrame, bottom, Math.max(value > limit ? 2 : 1, perFrame), -value * scale);
    });
    pen.fillStyle = '#888';
    pen.fillRect(0, bottom - limit * scale, width, 1);
    label(`${name}: ${values[frame].toFixed(2)} (limit ${limit})`, bottom - PLOT + 2);
  });
  pen.fillStyle = '#000';
  pen.fillRect((frame + 0.5) * perFrame, 0, 1, height);
}

/** Shows a frame, wrapping round at either end. @param {number} wanted */
function show(wanted) {
  if (!clip) return;
  const { fps, step } = clip.packed;
  frame = ((wanted % clip.frames) + clip.frames) % clip.frames;
  input('scrub').value = String(frame);
  element('clock').textContent = `frame ${frame * step}, ${((frame * step) / fps).toFixed(2)} s`;
  element('play').textContent = startedAt === null ? 'Play' : 'Pause';
  drawView(clip);
  drawTimeline(clip);
}

/** @param {number} wanted */
function stopAt(wanted) {
  startedAt = null;
  show(wanted);
}

function togglePlay() {
  if (!clip || startedAt !== null) return stopAt(frame);
  const perMillisecond = clip.packed.fps / clip.packed.step / 1000;
  const start = (startedAt = performance.now() - frame / perMillisecond);
  const tick = () => {
    if (startedAt !== start) return;
    show(Math.round((performance.now() - start) * perMillisecond));
    requestAnimationFrame(tick);
  };
  tick();
}

/** @param {HTMLElement} parent @param {string} tag @param {string[]} texts */
function fill(parent, tag, texts) {
  parent.replaceChildren(...texts.map((textContent) => Object.assign(document.createElement(tag), { textContent })));
}

/** @param {Row} row @param {HTMLElement} line */
function choose(row, line) {
  document.querySelector('.chosen')?.classList.remove('chosen');
  line.classList.add('chosen');
  element('chosen').textContent = row.cells[0];
  fill(element('remarks'), 'li', row.remarks);
  clip = row.clip && new Clip(row.clip);
  element('player').hidden = !clip;
  element('overlay-label').hidden = !clip?.overlay;
  element('overlay-name').textContent = `${row.clip?.overlayLabel} (purple)`;
  input('scrub').max = String((clip?.frames ?? 1) - 1);
  stopAt(row.clip?.start ?? 0);
}

function listen() {
  element('play').onclick = togglePlay;
  element('back').onclick = () => stopAt(frame - 1);
  element('forward').onclick = () => stopAt(frame + 1);
  element('scrub').oninput = () => stopAt(input('scrub').valueAsNumber);
  element('overlay').onchange = window.onresize = () => show(frame);
  element('timeline').onpointerdown = element('timeline').onpointermove = (event) => {
    if (event.buttons && clip) stopAt(Math.floor((event.offsetX / element('timeline').clientWidth) * clip.frames));
  };
  element('view').onpointermove = (event) => {
    if (!event.buttons) return;
    camera.yaw -= event.movementX / 150;
    camera.pitch = Math.min(1.5, Math.max(-0.3, camera.pitch + event.movementY / 150));
    show(frame);
  };
  element('view').onwheel = (event) => {
    event.preventDefault();
    camera.zoom = Math.min(5, Math.max(0.3, camera.zoom * Math.exp(-event.deltaY / 600)));
    show(frame);
  };
  document.onkeydown = (event) => {
    if (!clip || ![' ', 'ArrowLeft', 'ArrowRight'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === ' ') togglePlay();
    else stopAt(frame + (event.key === 'ArrowLeft' ? -1 : 1));
  };
}

function main() {
  /** @type {{title: string, summary: string, columns: string[], rows: Row[]}} */
  const page = JSON.parse(element('data').textContent ?? '');
  document.title = element('title').textContent = page.title;
  element('summary').textContent = page.summary;
  element('player').hidden = true;
  fill(element('columns'), 'th', page.columns);
  const lines = page.rows.map((row) => {
    const line = element('rows').appendChild(document.createElement('tr'));
    fill(line, 'td', row.cells);
    line.classList.toggle('bad', row.bad);
    line.classList.toggle('playable', row.clip !== null);
    line.onclick = () => {
      choose(row, line);
      element('chosen').scrollIntoView({ block: 'nearest' });
    };
    return line;
  });
  listen();
  const first = Math.max(0, page.rows.findIndex((row) => row.clip));
  if (lines.length > 0) choose(page.rows[first], lines[first]);
}

main();
