// Usage: face_mmd.mjs FRAMES MOTION.vmd MODEL.pmx
// Prints the weight of each morph in each frame, as babylon-mmd plays it, and as "yaw" how far the left eye looks left.
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { animatedModel } from './mmd/model.mjs';

const [frameCount, motionFile, modelFile] = process.argv.slice(2);
const { model, close } = await animatedModel(modelFile, motionFile);

function heading(name) {
  const world = model.runtimeBones.find((bone) => bone.name === name).getWorldMatrixToRef(new Matrix());
  const ahead = Vector3.TransformNormal(new Vector3(0, 0, -1), world);
  return Math.atan2(ahead.x, -ahead.z);
}

const curves = { yaw: [] };
for (let frame = 0; frame < Number(frameCount); ++frame) {
  model.beforePhysics(frame);
  model.afterPhysics();
  for (const { name } of model.morph.morphs) (curves[name] ??= []).push(model.morph.getMorphWeight(name));
  curves.yaw.push(heading('左目') - heading('頭'));
}
console.log(JSON.stringify(curves));
close();
