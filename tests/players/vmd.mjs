// Usage: vmd.mjs MODEL.pmx MOTION.vmd FRAMES ik|no-ik
// Prints, for each frame, where babylon-mmd puts each bone, in MMD's axes and unit.
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { animatedModel } from './mmd/model.mjs';

const [modelFile, motionFile, frameCount, solvers] = process.argv.slice(2);
const { model, close } = await animatedModel(modelFile, motionFile);
if (solvers === 'no-ik') model.ikSolverStates.fill(0);

function poseAt(frame) {
  model.beforePhysics(frame);
  model.afterPhysics();
  const pose = {};
  for (const bone of model.runtimeBones) pose[bone.name] = bone.getWorldTranslationToRef(new Vector3()).asArray();
  return pose;
}

console.log(JSON.stringify(Array.from({ length: Number(frameCount) }, (_, frame) => poseAt(frame))));
close();
