// The cameras of a fused take: in the room, and on a plan of it, since they mostly stand outside the view.
/* exported drawCameras */

const CAMERA_COLOUR = '#5e35b1';

/** @param {Vector} from @param {...[number, Vector]} steps Each is a distance and a direction. @returns {Vector} */
const stepped = (from, ...steps) =>
  /** @type {Vector} */ (from.map((part, axis) => steps.reduce((sum, [distance, direction]) => sum + distance * direction[axis], part)));

/** A pyramid on a pole, with its tip at the lens. @param {WorldPen} world @param {ShownCamera} camera */
function drawCameraBody(world, { label, place, ahead, up, fov, placed }) {
  /** @type {Vector} */
  const right = [ahead[1] * up[2] - ahead[2] * up[1], ahead[2] * up[0] - ahead[0] * up[2], ahead[0] * up[1] - ahead[1] * up[0]];
  const [depth, width] = [0.3, 0.3 * Math.tan(fov / 2)];
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, y]) => stepped(place, [depth, ahead], [x * width, right], [0.6 * y * width, up]));
  corners.forEach((corner, at) => {
    world.line(place, corner, CAMERA_COLOUR, 1.5);
    world.line(corner, corners[(at + 1) % 4], CAMERA_COLOUR, 1.5);
  });
  if (placed) world.line(place, [place[0], 0, place[2]], `${CAMERA_COLOUR}60`, 1);
  const at = world.project(place);
  world.on.pen.fillStyle = CAMERA_COLOUR;
  if (at) world.on.pen.fillText(label, at.x + 6, at.y - 8);
}

/**
 * The room from above, in a corner, with the front at the bottom. A camera whose distance is not known is hollow.
 * @param {ReturnType<typeof surface>} on @param {Show} show @param {number} slot
 */
function drawPlan({ pen, width, height }, show, slot) {
  const { cameras } = show.packed;
  const size = Math.min(150, width / 3, height / 2);
  const bodies = show.figures.map(({ hips }) => /** @type {Vector} */ ([hips[3 * slot], 0, hips[3 * slot + 2]]));
  const places = [...cameras.map(({ place }) => place), /** @type {Vector} */ ([show.centres[0], 0, show.centres[2]])];
  const [xs, zs] = [0, 2].map((axis) => [Math.min, Math.max].map((end) => end(...places.map((place) => place[axis]))));
  const scale = (0.6 * size) / Math.max(xs[1] - xs[0], zs[1] - zs[0], 1);
  /** @param {Vector} place @returns {[number, number]} */
  const onPlan = ([x, , z]) => [size / 2 + scale * (x - (xs[0] + xs[1]) / 2), size / 2 + scale * (z - (zs[0] + zs[1]) / 2)];
  pen.save();
  pen.translate(width - size - 6, 6);
  Object.assign(pen, { fillStyle: '#ffffffd0', strokeStyle: '#d6d4cc', lineWidth: 1, textAlign: 'center' });
  pen.beginPath();
  pen.rect(0, 0, size, size);
  pen.fill();
  pen.stroke();
  pen.clip();
  pen.fillStyle = '#3c4048';
  for (const [x, y] of bodies.map(onPlan)) pen.fillRect(x - 3, y - 3, 6, 6);
  Object.assign(pen, { fillStyle: CAMERA_COLOUR, strokeStyle: CAMERA_COLOUR });
  for (const { label, place, ahead, fov, placed } of cameras) {
    const [x, y] = onPlan(place);
    const heading = Math.atan2(ahead[2], ahead[0]);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 14, heading - fov / 2, heading + fov / 2);
    pen.closePath();
    pen.stroke();
    if (placed) pen.fill();
    pen.fillText(label, x, y + (ahead[2] < 0 ? 14 : -5), 0.4 * size);
  }
  pen.restore();
}

/** @param {WorldPen} world @param {Show} show @param {number} slot */
function drawCameras(world, show, slot) {
  if (show.packed.cameras.length === 0) return;
  for (const camera of show.packed.cameras) drawCameraBody(world, camera);
  drawPlan(world.on, show, slot);
}
