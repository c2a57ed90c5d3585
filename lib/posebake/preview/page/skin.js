// Draws skinned characters with WebGL 2, on a canvas of its own.
/* global bytesOf */
/* exported SkinRenderer */

// A row of the texture `drivers` holds one driver's rotation and translation. The light is that of the PNG sheet.
const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 joints;
layout(location = 4) in vec4 weights;
uniform mat4 camera;
uniform vec3 lamp;
uniform highp sampler2D drivers;
out vec2 place;
out float light;
vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
void main() {
  vec3 at = vec3(0.0);
  vec3 facing = vec3(0.0);
  for (int k = 0; k < 4; ++k) {
    vec4 turn = texelFetch(drivers, ivec2(0, int(joints[k])), 0);
    at += weights[k] * (turned(turn, position) + texelFetch(drivers, ivec2(1, int(joints[k])), 0).xyz);
    facing += weights[k] * turned(turn, normal);
  }
  gl_Position = camera * vec4(at, 1.0);
  place = uv;
  light = 0.6 + 0.4 * abs(dot(facing, lamp)) / max(length(facing), 1e-6);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision mediump float;
uniform vec4 tint;
uniform sampler2D image;
in highp vec2 place;
in float light;
out vec4 colour;
void main() {
  vec4 own = tint * texture(image, place);
  if (own.a < 0.5) discard;
  colour = vec4(own.rgb * light, 1.0);
}`;

/** The product of two quaternions, each as x, y, z and w. @param {ArrayLike<number>} a @param {ArrayLike<number>} b */
const product = (a, b) => [
  a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
  a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
  a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
  a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
];

/** @param {ArrayLike<number>} turn @param {Vector} vector */
const turned = (turn, vector) => product(product(turn, [...vector, 0]), [-turn[0], -turn[1], -turn[2], turn[3]]);

/**
 * Eight numbers for each driver: the rotation and the translation from its rest pose to that slot.
 * @param {Figure} figure @param {number} slot @param {boolean} isCloseUp In a close-up, only the face moves.
 */
function driverTransforms(figure, slot, isCloseUp) {
  const result = new Float32Array(8 * figure.drivers.length);
  result[3] = 1;
  figure.drivers.forEach(({ parent, rest, turns, inFace }, driver) => {
    if (isCloseUp && !inFace) return result.set([0, 0, 0, 1], 8 * driver);
    const above = result.slice(8 * parent, 8 * parent + 8);
    const raw = product(above, turns.subarray((4 * slot) % turns.length));
    const length = Math.hypot(...raw);
    const turn = raw.map((part) => part / length);
    const joint =
      driver === figure.packed.skin.mover
        ? figure.path.subarray(3 * slot)
        : turned(above, rest).map((part, axis) => part + above[4 + axis]);
    result.set([...turn, ...turned(turn, rest).map((part, axis) => (axis < 3 ? joint[axis] - part : 0))], 8 * driver);
  });
  return result;
}

/** A character's vertices on the GPU. The morph targets are added here, since a face has few vertices. */
class Shape {
  /** From the first number that differs from the rest pose to just past the last. */
  changed = [Infinity, 0];

  /** @param {WebGL2RenderingContext} gl @param {Character} character */
  constructor(gl, character) {
    this.gl = gl;
    this.rest = new Float32Array(bytesOf(character.vertices));
    this.now = this.rest.slice();
    this.buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, this.now, gl.DYNAMIC_DRAW);
  }

  /** @param {Face | undefined} face @param {number} slot */
  morph(face, slot) {
    const { gl, rest, now, changed: before } = this;
    if (before[0] < before[1]) now.set(rest.subarray(...before), before[0]);
    this.changed = [Infinity, 0];
    for (const { vertices, offsets, weights } of face?.targets ?? []) {
      const weight = weights[slot] / 1000;
      if (weight === 0) continue;
      for (let at = 0; at < offsets.length; ++at) now[16 * vertices[Math.floor(at / 3)] + (at % 3)] += weight * offsets[at];
      this.changed = [Math.min(this.changed[0], 16 * vertices[0]), Math.max(this.changed[1], 16 * vertices[vertices.length - 1] + 3)];
    }
    const [first, end] = [Math.min(before[0], this.changed[0]), Math.max(before[1], this.changed[1])];
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    if (first < end) gl.bufferSubData(gl.ARRAY_BUFFER, 4 * first, now.subarray(first, end));
  }
}

class SkinRenderer {
  /** How many textures are not ready yet. */
  decoding = 0;
  /** Along each side of a pixel. More give smoother edges, and a lower frame rate. */
  samples = 1;

  /**
   * Null in a browser without WebGL 2.
   * @param {() => void} onTexture is called whenever a texture has been decoded.
   */
  static create(onTexture) {
    const gl = document.createElement('canvas').getContext('webgl2', { antialias: false });
    return gl && new SkinRenderer(gl, onTexture);
  }

  /** @param {WebGL2RenderingContext} gl @param {() => void} onTexture */
  constructor(gl, onTexture) {
    this.gl = gl;
    this.onTexture = onTexture;
    /** @type {Map<Character, {vertices: WebGLVertexArrayObject, shape: Shape, textures: WebGLTexture[]}>} */
    this.uploaded = new Map();
    this.program = gl.createProgram();
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX_SHADER : FRAGMENT_SHADER);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.uniform1i(this.uniform('drivers'), 1);
    gl.activeTexture(gl.TEXTURE1);
    this.whiteTexture();
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.activeTexture(gl.TEXTURE0);
    this.white = this.whiteTexture();
  }

  /** @param {string} name */
  uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  whiteTexture() {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4).fill(255));
    return texture;
  }

  /** It is white until its image is decoded, and stays so if that is damaged. @param {string} base64 */
  textureOf(base64) {
    const { gl } = this;
    const texture = this.whiteTexture();
    ++this.decoding;
    createImageBitmap(new Blob([bytesOf(base64)]), { premultiplyAlpha: 'none' })
      .then((image) => {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
        gl.generateMipmap(gl.TEXTURE_2D);
      })
      .catch((error) => console.warn('A texture could not be decoded.', error))
      .finally(() => {
        --this.decoding;
        this.onTexture();
      });
    return texture;
  }

  /** @param {Character} character */
  upload(character) {
    const { gl } = this;
    const vertices = gl.createVertexArray();
    gl.bindVertexArray(vertices);
    const shape = new Shape(gl, character);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, bytesOf(character.triangles), gl.STATIC_DRAW);
    let offset = 0;
    [3, 3, 2, 4, 4].forEach((floats, location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, floats, gl.FLOAT, false, 64, offset);
      offset += 4 * floats;
    });
    const result = { vertices, shape, textures: character.textures.map((image) => this.textureOf(image)) };
    this.uploaded.set(character, result);
    return result;
  }

  /**
   * Returns a canvas to be drawn at that size, which is clear around the figures.
   * @param {Figure[]} figures @param {number} slot @param {{matrix: number[], lamp: number[], isCloseUp?: boolean}} lens
   * @param {{width: number, height: number}} size
   */
  draw(figures, slot, lens, size) {
    const { gl } = this;
    const [width, height] = [this.samples * size.width, this.samples * size.height];
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.uniform('camera'), true, lens.matrix);
    gl.uniform3fv(this.uniform('lamp'), lens.lamp);
    for (const figure of figures) {
      const { vertices, shape, textures } = this.uploaded.get(figure.character) ?? this.upload(figure.character);
      gl.bindVertexArray(vertices);
      shape.morph(figure.face, slot);
      gl.activeTexture(gl.TEXTURE1);
      const moves = driverTransforms(figure, slot, Boolean(lens.isCloseUp));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 2, figure.drivers.length, 0, gl.RGBA, gl.FLOAT, moves);
      gl.activeTexture(gl.TEXTURE0);
      let first = 0;
      for (const material of figure.character.materials) {
        gl[material.doubleSided ? 'disable' : 'enable'](gl.CULL_FACE);
        gl.uniform4fv(this.uniform('tint'), material.colour);
        gl.bindTexture(gl.TEXTURE_2D, textures[material.texture] ?? this.white);
        gl.drawElements(gl.TRIANGLES, 3 * material.triangles, gl.UNSIGNED_INT, 12 * first);
        first += material.triangles;
      }
    }
    return gl.canvas;
  }
}
