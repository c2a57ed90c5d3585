// The data of posebake's HTML pages, as page.cpp and page_data.cpp write it. The files of this folder are
// joined into one script. A slot is a place in the list of the frames that the page keeps.
/* global Face */
/* exported element, input, make, surface, bytesOf, Show, within */
'use strict';

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {[number, number]} Span
 * @typedef {{links: Vector[], points: string}} PackedSticks
 * @typedef {{name: string, bone: number, span: Span}} Joint
 * @typedef {{slot: number, first: number, last: number, joints: string[], part: string}} Repair
 * @typedef {{label: string, warning: boolean, spans: Span[], joints: Joint[], repairs: Repair[]}} Mark
 * @typedef {{drivers: {parent: number, rest: Vector, turns: string, inFace: boolean}[], mover: number, path: string}} PackedSkin
 * @typedef {{centre: Vector, axes: Vector[], size: number, expressions: {name: string, weights: string}[],
 *   targets: {vertices: string, offsets: string, weights: string}[]}} PackedFace
 * @typedef {{label: string, colour: Vector, character: number, seen: Span, skin: PackedSkin, hips: string,
 *   grounds: string, distrust: string, ankles: number[], skeleton: PackedSticks, overlay?: PackedSticks,
 *   marks: Mark[], face?: PackedFace}} PackedFigure
 * @typedef {{label: string, place: Vector, ahead: Vector, up: Vector, fov: number, placed: boolean}} ShownCamera
 * @typedef {{fps: number, frames: string, numbers: string, centres: string, spread: number, start: number,
 *   lowest: number, highest: number, parts: string[], skeleton: boolean, overlay: boolean, figures: PackedFigure[],
 *   plots: {label: string, limit: number, values: string, worst: Joint}[], cameras: ShownCamera[]}} PackedShow
 * @typedef {{name: string, height: number, vertices: string, triangles: string, textures: string[],
 *   materials: {colour: number[], triangles: number, doubleSided: boolean, texture: number}[]}} Character
 * @typedef {{cells: string[], level: string, reason: string, remarks: {text: string, warning: boolean}[],
 *   show: number, figure: number, command: string}} Row
 * @typedef {{title: string, summary: string, passedOver: string[], columns: {name: string, meaning: string}[],
 *   rows: Row[]}} Table
 * @typedef {{table: Table, shows: PackedShow[], characters: Character[]}} Page
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));
/** @param {string} tag @param {string} textContent @param {string} className */
const make = (tag, textContent = '', className = '') => Object.assign(document.createElement(tag), { textContent, className });
/** @param {Span} span @param {number} slot */
const within = ([begin, end], slot) => slot >= begin && slot < end;

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; ++at) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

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
  pen.font = '12px system-ui, sans-serif';
  return { pen, width, height };
}

class Sticks {
  /** @param {PackedSticks} packed @param {Float32Array} hips */
  constructor(packed, hips) {
    this.links = packed.links;
    this.points = new Int16Array(bytesOf(packed.points));
    this.hips = hips;
  }

  /**
   * In metres; null where the point was not seen.
   * @param {number} slot @param {number} index
   * @returns {Vector | null}
   */
  point(slot, index) {
    const unseen = -32768;
    const at = ((3 * this.points.length) / this.hips.length) * slot + 3 * index;
    /** @param {number} axis */
    const along = (axis) => this.hips[3 * slot + axis] + this.points[at + axis] / 1000;
    return this.points[at] === unseen ? null : [along(0), along(1), along(2)];
  }
}

class Figure {
  /** @param {PackedFigure} packed @param {Character} character */
  constructor(packed, character) {
    this.packed = packed;
    this.character = character;
    this.hips = new Float32Array(bytesOf(packed.hips));
    /** For each slot and foot, the height of what it is planted on, or NaN. */
    this.grounds = new Float32Array(bytesOf(packed.grounds));
    this.skeleton = new Sticks(packed.skeleton, this.hips);
    this.overlay = packed.overlay && new Sticks(packed.overlay, this.hips);
    this.drivers = packed.skin.drivers.map((driver) => ({ ...driver, turns: new Int16Array(bytesOf(driver.turns)) }));
    this.face = packed.face && new Face(packed.face);
    this.path = new Float32Array(bytesOf(packed.skin.path));
  }
}

class Show {
  /** @param {PackedShow} packed @param {Character[]} characters */
  constructor(packed, characters) {
    this.packed = packed;
    this.frames = new Int32Array(bytesOf(packed.frames));
    this.numbers = new Int32Array(bytesOf(packed.numbers));
    this.centres = new Float32Array(bytesOf(packed.centres));
    this.slots = this.frames.length;
    this.figures = packed.figures.map((figure) => new Figure(figure, characters[figure.character]));
    this.plots = packed.plots.map((plot) => ({ ...plot, values: new Float32Array(bytesOf(plot.values)) }));
    this.height = Math.max(...this.figures.map((figure) => figure.character.height));
  }
}
