// Usage: vmd.mjs MODEL.pmx MOTION.vmd FRAMES ik|no-ik
// Prints, for each frame, where babylon-mmd puts each bone, in MMD's axes and unit.
import { readFileSync } from 'node:fs';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import 'babylon-mmd/esm/Loader/pmxLoader.js';
import { VmdLoader } from 'babylon-mmd/esm/Loader/vmdLoader.js';
import 'babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.js';
import { MmdRuntime } from 'babylon-mmd/esm/Runtime/mmdRuntime.js';

const [modelFile, motionFile, frameCount, solvers] = process.argv.slice(2);
Logger.LogLevels = Logger.NoneLogLevel;
const scene = new Scene(new NullEngine());

async function loadModel() {
  const options = { pluginExtension: '.pmx', pluginOptions: { mmdmodel: { materialBuilder: null } } };
  const { meshes } = await LoadAssetContainerAsync(Uint8Array.from(readFileSync(modelFile)), scene, options);
  return new MmdRuntime(scene).createMmdModel(meshes[0], { materialProxyConstructor: null, buildPhysics: false });
}

const model = await loadModel();
const animation = await new VmdLoader(scene).loadFromBufferAsync('take', Uint8Array.from(readFileSync(motionFile)).buffer);
model.setRuntimeAnimation(model.createRuntimeAnimation(animation), false);
if (solvers === 'no-ik') model.ikSolverStates.fill(0);

function poseAt(frame) {
  model.beforePhysics(frame);
  model.afterPhysics();
  const pose = {};
  for (const bone of model.runtimeBones) pose[bone.name] = bone.getWorldTranslationToRef(new Vector3()).asArray();
  return pose;
}

console.log(JSON.stringify(Array.from({ length: Number(frameCount) }, (_, frame) => poseAt(frame))));
scene.getEngine().dispose();
