// The 3D view: its camera, the floor, the bodies and what is drawn over them.
/* global drawCameras, input, surface, within */
/* exported Camera, drawView */

const SIDE_COLOURS = ['#0072b2', '#e67800', '#3c4048'];
const HIGHLIGHT = '#d81b60';

class Camera {
  yaw = 0.5;
  pitch = 0.15;
  zoom = 1;
  /** To the right and up, in heights of the body. */
  shift = [0, 0];

  /** @param {number} right @param {number} down Both are in pixels of a drag. */
  orbit(right, down) {
    this.yaw -= right / 150;
    this.pitch = Math.min(1.5, Math.max(-0.3, this.pitch + down / 150));
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.shift = [this.shift[0] + right / 320 / this.zoom, this.shift[1] - down / 320 / this.zoom];
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = Math.min(12, Math.max(0.3, this.zoom * factor));
  }

  /**
   * The matrix, by rows, from the world to clip space, and the direction of the light. At first the view takes in
   * everyone, and the expected figure of a diff, with room for raised arms and for those above or below the floor.
   * @param {Show} show @param {number} slot @param {number} aspect
   */
  lens(show, slot, aspect) {
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [this.yaw, this.pitch].flatMap((angle) => [Math.sin(angle), Math.cos(angle)]);
    const right = [cosYaw, 0, -sinYaw];
    const up = [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch];
    const near = [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch];
    const [above, below] = [Math.max(0, show.packed.highest - 1.1 * show.height), -show.packed.lowest];
    const target = [show.centres[3 * slot], 0.56 * show.height + (above - below) / 2, show.centres[3 * slot + 2]];
    const halfHeight = Math.max(0.7 * show.height + 0.6 * (above + below) + 0.2 * show.packed.spread,
      (show.packed.spread + 0.5 * show.height) / aspect);
    const distance = 5 * halfHeight + 2 * show.packed.spread;
    const scale = (this.zoom * distance) / halfHeight;
    /** @param {number[]} axis @param {number} offset @param {number} factor */
    const row = (axis, offset, factor) =>
      [...axis, offset - axis.reduce((sum, part, at) => sum + part * target[at], 0)].map((part) => part * factor);
    return {
      matrix: [
        ...row(right, this.shift[0] * show.height, scale / aspect),
        ...row(up, this.shift[1] * show.height, scale),
        ...row(near, 0, -1.2),
        ...row(near, -distance, -1),
      ],
      lamp: near.map((part, axis) => (part + 0.6 * up[axis] - 0.4 * right[axis]) / Math.hypot(1, 0.6, 0.4)),
    };
  }
}

/** Lines and words at places in the world. */
class WorldPen {
  /** @param {ReturnType<typeof surface>} on @param {number[]} matrix */
  constructor(on, matrix) {
    this.on = on;
    this.matrix = matrix;
  }

  /** Null behind the camera. @param {Vector | null} point */
  project(point) {
    if (!point) return null;
    const [x, y, , depth] = [0, 4, 8, 12].map((row) =>
      point.reduce((sum, part, axis) => sum + part * this.matrix[row + axis], this.matrix[row + 3]),
    );
    return depth > 0.1 ? { x: (this.on.width * (1 + x / depth)) / 2, y: (this.on.height * (1 - y / depth)) / 2 } : null;
  }

  /** A dot where both ends are one. @param {Vector | null} from @param {Vector | null} to @param {string} colour @param {number} width */
  line(from, to, colour, width) {
    const [a, b] = [this.project(from), this.project(to)];
    if (!a || !b) return;
    const { pen } = this.on;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: 'round' });
    pen.beginPath();
    pen.moveTo(a.x, a.y);
    pen.lineTo(b.x + 0.01, b.y);
    pen.stroke();
  }
}

/** Its squares of half a metre are fixed in the world, so that travel shows. @param {WorldPen} world @param {Show} show @param {number} slot */
function drawFloor(world, show, slot) {
  const [x, z] = [0, 2].map((axis) => Math.round(2 * show.centres[3 * slot + axis]) / 2);
  const reach = Math.min(12, 2 + Math.round(show.packed.spread));
  for (let offset = -reach; offset <= reach; offset += 0.5) {
    world.line([x + offset, 0, z - reach], [x + offset, 0, z + reach], '#d6d4cc', 1);
    world.line([x - reach, 0, z + offset], [x + reach, 0, z + offset], '#d6d4cc', 1);
  }
}

/** @param {WorldPen} world @param {Figure} figure @param {number} slot @param {boolean} withSkeleton */
function drawOverlays(world, { skeleton, overlay }, slot, withSkeleton) {
  if (overlay && input('overlay').checked) {
    for (const [from, to] of overlay.links) {
      const end = overlay.point(slot, to);
      world.line(overlay.point(slot, from), end, '#b0309080', 1.5);
      world.line(end, end, '#b03090', 5);
    }
  }
  if (!withSkeleton) return;
  for (const [from, to, side] of skeleton.links) world.line(skeleton.point(slot, from), skeleton.point(slot, to), SIDE_COLOURS[side], 2);
}

/** Those who are there are named over their heads, and the others in a corner. @param {WorldPen} world @param {Show} show @param {number} slot */
function drawLabels(world, show, slot) {
  const { pen } = world.on;
  let lines = 0;
  for (const { packed, hips, character } of show.figures) {
    if (!packed.label) continue;
    const isThere = within(packed.seen, slot);
    const text = packed.label + (isThere ? '' : slot < packed.seen[0] ? ': not yet seen' : ': gone');
    const width = pen.measureText(text).width + 10;
    const at = isThere
      ? world.project([hips[3 * slot], Math.max(1.06 * character.height, hips[3 * slot + 1] + 0.5 * character.height), hips[3 * slot + 2]])
      : { x: 6 + width / 2, y: 22 * ++lines };
    if (!at) continue;
    pen.fillStyle = `rgb(${packed.colour.join(' ')} / ${isThere ? 0.8 : 0.3})`;
    pen.fillRect(at.x - width / 2, at.y - 18, width, 18);
    pen.fillStyle = '#16181c';
    pen.fillText(text, at.x - width / 2 + 5, at.y - 5);
  }
}

/**
 * @param {Show} show @param {number} slot @param {Camera} camera @param {SkinRenderer | null} renderer
 * @param {Figure} chosen @param {Joint[]} marked Its joints to highlight.
 */
function drawView(show, slot, camera, renderer, chosen, marked) {
  const on = surface('view');
  // A window can be too narrow to leave the view any room.
  if (on.pen.canvas.width === 0 || on.pen.canvas.height === 0) return;
  const lens = camera.lens(show, slot, on.width / on.height);
  const world = new WorldPen(on, lens.matrix);
  const present = show.figures.filter((figure) => within(figure.packed.seen, slot));
  drawFloor(world, show, slot);
  for (const figure of present) {
    figure.packed.ankles.forEach((ankle, side) => {
      const [x, , z] = /** @type {Vector} */ (figure.skeleton.point(slot, ankle));
      const ground = figure.grounds[2 * slot + side];
      if (!Number.isNaN(ground)) world.line([x - 0.04, ground, z], [x + 0.04, ground, z], '#009e7399', 16);
    });
  }
  if (renderer) on.pen.drawImage(renderer.draw(present, slot, lens, on.pen.canvas), 0, 0, on.width, on.height);
  for (const figure of present) drawOverlays(world, figure, slot, input('skeleton').checked || !renderer);
  for (const bone of present.includes(chosen) ? new Set(marked.map((joint) => joint.bone)) : []) {
    const at = chosen.skeleton.point(slot, bone);
    world.line(at, at, `${HIGHLIGHT}70`, 22);
    for (const [from, to] of show.plots.length > 0 ? chosen.skeleton.links : []) {
      if (from === bone) world.line(at, chosen.skeleton.point(slot, to), HIGHLIGHT, 6);
    }
  }
  drawLabels(world, show, slot);
  drawCameras(world, show, slot);
}
