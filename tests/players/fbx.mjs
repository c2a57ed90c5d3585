// Plays an FBX with three.js. Usage: fbx.mjs FILE FRAMES
// Prints for each frame the world position of each bone by its name, in the file's unit. "skin" is the middle of the
// skinned vertices.
import fs from 'node:fs';
import { AnimationMixer, Bone, SkinnedMesh, Texture, TextureLoader, Vector3 } from 'three';
import { FBXLoader } from 'three/examples/jsm/loaders/FBXLoader.js';

Object.assign(globalThis, { window: globalThis });
TextureLoader.prototype.load = () => new Texture();
const scene = new FBXLoader().parse(new Uint8Array(fs.readFileSync(process.argv[2])).buffer, '');
const mixer = new AnimationMixer(scene);
const [clip] = scene.animations;
clip.duration += 1; // The last frame would otherwise wrap round to the first.
mixer.clipAction(clip).play();

function middleOf(mesh) {
  const sum = new Vector3();
  const { count } = mesh.geometry.attributes.position;
  for (let index = 0; index < count; ++index) sum.add(mesh.getVertexPosition(index, new Vector3()));
  return sum.divideScalar(count);
}

const frames = [];
for (let frame = 0; frame < Number(process.argv[3]); ++frame) {
  mixer.setTime(frame / 30);
  scene.updateMatrixWorld(true);
  const joints = {};
  scene.traverse((node) => {
    if (node instanceof Bone) joints[node.name] = node.getWorldPosition(new Vector3()).toArray();
    if (node instanceof SkinnedMesh) joints.skin = middleOf(node).toArray();
  });
  frames.push(joints);
}
console.log(JSON.stringify(frames));
