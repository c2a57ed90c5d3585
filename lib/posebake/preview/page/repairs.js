// What was done in a frame, and the options that mend or keep a stretch.
/* global element, input, make, within */
/* exported findings, RepairTour */

/** "LeftKnee" becomes "left knee". @param {string} name */
const spoken = (name) => name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();

/** A note counts over the whole take, which says nothing of one frame. @param {string} label @param {string[]} joints */
const phrase = (label, joints) =>
  label.replace(/^\d+ | in \d+ frames?$/g, '') + (joints.length > 0 ? ` (${joints.map(spoken).join(', ')})` : '');

/**
 * What the page says of a slot, and the joints to highlight.
 * @param {Show} show @param {Mark[]} marks @param {number} slot
 */
function findings(show, marks, slot) {
  const here = [
    ...marks.filter((mark) => mark.spans.some((span) => within(span, slot))),
    ...show.plots.filter((plot) => within(plot.worst.span, slot)).map((plot) => ({ label: `the worst ${plot.label}`, joints: [plot.worst] })),
  ].map(({ label, joints }) => ({ label, joints: joints.filter((joint) => within(joint.span, slot)) }));
  const phrases = here.map(({ label, joints }) => phrase(label, joints.map((joint) => joint.name)));
  const nothing = show.plots.length > 0 ? '' : 'No repair is marked in this frame.';
  return { text: here.length > 0 ? `In this frame: ${phrases.join('; ')}.` : nothing, joints: here.flatMap((one) => one.joints) };
}

/** Goes through one person's repairs, and keeps the options for the stretch that was last gone to or typed in. */
class RepairTour {
  /** @type {Repair | null} */
  current = null;

  /** @param {Show} show @param {Figure} figure @param {number} slot */
  constructor(show, figure, slot) {
    this.figure = figure.packed;
    element('repairs').hidden = this.figure.marks.length === 0;
    element('lane').replaceChildren(make('option', 'of any kind'), ...this.figure.marks.map((mark) => make('option', mark.label)));
    const none = Object.assign(make('option', 'none'), { value: '' });
    element('part').replaceChildren(none, ...show.packed.parts.map((name) => make('option', name)));
    element('part-label').hidden = element('mend').hidden = !this.figure.distrust;
    input('from').valueAsNumber = input('to').valueAsNumber = Math.max(0, show.numbers[slot]);
    this.offer();
  }

  /**
   * Goes to the nearest repair of the chosen kind, and returns its slot. Several may begin in one slot, and it wraps round.
   * @param {number} slot @param {1 | -1} direction
   */
  step(slot, direction) {
    const lane = /** @type {HTMLSelectElement} */ (element('lane')).selectedIndex - 1;
    const marks = this.figure.marks.filter((_, index) => lane < 0 || index === lane);
    const stops = marks.flatMap(({ label, repairs }) => repairs.map((repair) => ({ label, repair })));
    stops.sort((a, b) => a.repair.slot - b.repair.slot);
    if (direction < 0) stops.reverse();
    const here = stops.findIndex(({ repair }) => repair === this.current && repair.slot === slot);
    const stop = (here >= 0 ? stops[here + 1] : stops.find(({ repair }) => direction * (repair.slot - slot) > 0)) ?? stops.at(0);
    if (!stop) return slot;
    const { first, last, joints, part } = (this.current = stop.repair);
    [input('from').valueAsNumber, input('to').valueAsNumber, input('part').value] = [first, last, part];
    this.offer(`This repair: ${phrase(stop.label, joints)}, ${first === last ? `frame ${first}` : `frames ${first} to ${last}`}.`);
    return stop.repair.slot;
  }

  /** Writes the options for what the fields say. @param {string} repair The one that they came from, if any. */
  offer(repair = '') {
    const ends = ['from', 'to'].map((id) => Math.max(0, Math.round(input(id).valueAsNumber) || 0));
    const range = `${Math.min(...ends)}:${Math.max(...ends)}`;
    const part = input('part').value;
    element('repair').textContent = repair;
    input('distrust').value = this.figure.distrust && part ? `${this.figure.distrust}${part}@${range}` : '';
    input('copy-distrust').disabled = !input('distrust').value;
    input('frames').value = `--frames ${range}`;
  }
}
