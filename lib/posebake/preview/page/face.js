// The close-up of a face, in a corner of the view.
/* global bytesOf, element, surface, within */
/* exported Face, drawFace */

class Face {
  /** @param {PackedFace} packed */
  constructor(packed) {
    this.packed = packed;
    /** The weights of a curve are in thousandths, for each slot. @param {string} base64 */
    const curve = (base64) => new Int16Array(bytesOf(base64));
    this.expressions = packed.expressions.map(({ name, weights }) => ({ name, weights: curve(weights) }));
    this.targets = packed.targets.map(({ vertices, offsets, weights }) => ({
      vertices: new Int32Array(bytesOf(vertices)),
      offsets: new Float32Array(bytesOf(offsets)),
      weights: curve(weights),
    }));
  }

  /** The same as Camera's, without perspective. @param {number} height Of the character, which bounds its depth. */
  lens(height) {
    const { centre, axes, size } = this.packed;
    /** @param {Vector} axis @param {number} factor */
    const row = (axis, factor) => [...axis, -axis.reduce((sum, part, at) => sum + part * centre[at], 0)].map((part) => part * factor);
    const [right, up, near] = axes;
    return {
      matrix: [...row(right, 2 / size), ...row(up, 2 / size), ...row(near, -1 / height), 0, 0, 0, 1],
      lamp: near.map((part, axis) => (part + 0.6 * up[axis] - 0.4 * right[axis]) / Math.hypot(1, 0.6, 0.4)),
      isCloseUp: true,
    };
  }

  /** The strongest expressions, as the sheet lists them. @param {number} slot */
  text(slot) {
    return this.expressions
      .filter(({ weights }) => Math.abs(weights[slot]) >= 50)
      .sort((a, b) => Math.abs(b.weights[slot]) - Math.abs(a.weights[slot]))
      .slice(0, 3)
      .map(({ name, weights }) => `${name} ${(weights[slot] / 1000).toFixed(2)}`)
      .join('\n');
  }
}

/** @param {Figure} figure @param {number} slot @param {SkinRenderer | null} renderer */
function drawFace(figure, slot, renderer) {
  const { face } = figure;
  element('close-up').hidden = !face || !within(figure.packed.seen, slot);
  element('face').hidden = !renderer;
  if (!face || element('close-up').hidden) return;
  element('expressions').textContent = face.text(slot);
  const { pen, width, height } = surface('face');
  if (renderer && pen.canvas.width > 0) pen.drawImage(renderer.draw([figure], slot, face.lens(figure.character.height), pen.canvas), 0, 0, width, height);
}
