// The lanes of repairs and the curves under the view. Each has its label above it.
/* global element, surface */
/* exported drawTimeline */

// These are in pixels.
const LABEL = 17;
const LANE = LABEL + 9;
const PLOT = LABEL + 44;

/** @param {Show} show @param {Mark[]} marks @param {number} slot */
function drawTimeline(show, marks, slot) {
  element('timeline').style.height = `${LANE * marks.length + PLOT * show.plots.length}px`;
  const { pen, width } = surface('timeline');
  const perSlot = width / show.slots;
  let top = 0;
  /** @param {string} label @param {number} height @param {(bottom: number) => void} fill */
  const lane = (label, height, fill) => {
    pen.fillStyle = '#23262d';
    pen.fillText(label, 0, top + LABEL - 4, width);
    pen.fillStyle = '#f0f0ec';
    pen.fillRect(0, top + LABEL, width, height - LABEL);
    fill(top + height);
    pen.fillStyle = '#000';
    pen.fillRect((slot + 0.5) * perSlot, top + LABEL, 1, height - LABEL);
    top += height;
  };
  for (const mark of marks) {
    lane(mark.label, LANE, (bottom) => {
      pen.fillStyle = mark.warning ? '#e0a800' : '#6f9fc4';
      for (const [begin, end] of mark.spans) pen.fillRect(begin * perSlot, bottom, Math.max(2, (end - begin) * perSlot), LABEL - LANE);
    });
  }
  for (const { values, limit, label } of show.plots) {
    lane(`${label}: ${values[slot].toFixed(2)} (limit ${limit})`, PLOT, (bottom) => {
      const scale = (PLOT - LABEL) / values.reduce((a, b) => Math.max(a, b), 1.5 * limit || 1e-6);
      values.forEach((value, at) => {
        pen.fillStyle = value > limit ? '#b3261e' : '#9cb8cc';
        pen.fillRect(at * perSlot, bottom, Math.max(value > limit ? 2 : 1, perSlot), -value * scale);
      });
      pen.fillStyle = '#888';
      pen.fillRect(0, bottom - limit * scale, width, 1);
    });
  }
}
