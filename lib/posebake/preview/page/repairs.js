// What was done in a frame, and the options that mend or keep a stretch.
/* global element, input, make, within */
/* exported findings, neighbour, setStretch, showStretch, offerParts */

/** The parts that --distrust takes, each with the names of its joints. The first that fits them all is offered. */
const PARTS = Object.entries({
  'left-arm': /^Left(Elbow|Wrist|Hand|Thumb|Index|Pinky)/,
  'right-arm': /^Right(Elbow|Wrist|Hand|Thumb|Index|Pinky)/,
  'left-leg': /^Left(Knee|Ankle|Heel|Toe)/,
  'right-leg': /^Right(Knee|Ankle|Heel|Toe)/,
  'left-hand': /^Left(Hand|Thumb|Index|Pinky)/,
  'right-hand': /^Right(Hand|Thumb|Index|Pinky)/,
  arms: /Elbow|Wrist|Hand|Thumb|Index|Pinky/,
  legs: /Knee|Ankle|Heel|Toe/,
  head: /Head|Nose|Crown|Eye|Ear/,
  all: /./,
});

/** "LeftKnee" becomes "left knee". @param {Joint} joint */
const spoken = (joint) => joint.name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();

/**
 * What the page says of a slot, and the joints to highlight.
 * @param {Show} show @param {Mark[]} marks @param {number} slot
 */
function findings(show, marks, slot) {
  const here = [
    ...marks.filter((mark) => mark.spans.some((span) => within(span, slot))),
    ...show.plots.filter((plot) => within(plot.worst.span, slot)).map((plot) => ({ label: `the worst ${plot.label}`, joints: [plot.worst] })),
  ].map(({ label, joints }) => ({ label, joints: joints.filter((joint) => within(joint.span, slot)) }));
  // A note counts over the whole take, which says nothing of one frame.
  const uncounted = (/** @type {string} */ label) => label.replace(/^\d+ | in \d+ frames?$/g, '');
  const phrases = here.map(({ label, joints }) => uncounted(label) + (joints.length > 0 ? ` (${joints.map(spoken).join(', ')})` : ''));
  const nothing = show.plots.length > 0 ? '' : 'No repair is marked in this frame.';
  return { text: here.length > 0 ? `In this frame: ${phrases.join('; ')}.` : nothing, joints: here.flatMap((one) => one.joints) };
}

/**
 * The nearest span of any of the marks that begins after the slot, or before it. It wraps round at either end.
 * @param {Mark[]} marks @param {number} slot @param {1 | -1} direction
 */
function neighbour(marks, slot, direction) {
  const all = marks.flatMap((mark) => mark.spans.map((span) => ({ mark, span })));
  all.sort((a, b) => direction * (a.span[0] - b.span[0]));
  return all.find(({ span }) => direction * (span[0] - slot) > 0) ?? all.at(0);
}

function offerParts() {
  element('part').replaceChildren(...PARTS.map(([name]) => make('option', name)));
}

function showStretch() {
  const ends = ['from', 'to'].map((id) => Math.max(0, Math.round(input(id).valueAsNumber) || 0));
  const range = `${Math.min(...ends)}:${Math.max(...ends)}`;
  input('distrust').value = `--distrust ${input('part').value}@${range}`;
  input('frames').value = `--frames ${range}`;
}

/** @param {Show} show @param {Span} span @param {Joint[]} joints */
function setStretch(show, [begin, end], joints) {
  input('from').valueAsNumber = Math.max(0, show.numbers[begin]);
  input('to').valueAsNumber = Math.max(0, show.numbers[end - 1]);
  const fitting = PARTS.find(([, names]) => joints.length > 0 && joints.every((joint) => names.test(joint.name)));
  input('part').value = fitting?.[0] ?? 'all';
  showStretch();
}
