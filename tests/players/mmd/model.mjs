// A PMX with a VMD, in babylon-mmd without a screen or physics.
import { readFileSync } from 'node:fs';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import 'babylon-mmd/esm/Loader/pmxLoader.js';
import { VmdLoader } from 'babylon-mmd/esm/Loader/vmdLoader.js';
import 'babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.js';
import { MmdRuntime } from 'babylon-mmd/esm/Runtime/mmdRuntime.js';

export async function animatedModel(modelFile, motionFile) {
  Logger.LogLevels = Logger.NoneLogLevel;
  const scene = new Scene(new NullEngine());
  const options = { pluginExtension: '.pmx', pluginOptions: { mmdmodel: { materialBuilder: null } } };
  const { meshes } = await LoadAssetContainerAsync(Uint8Array.from(readFileSync(modelFile)), scene, options);
  const model = new MmdRuntime(scene).createMmdModel(meshes[0], { materialProxyConstructor: null, buildPhysics: false });
  const animation = await new VmdLoader(scene).loadFromBufferAsync('take', Uint8Array.from(readFileSync(motionFile)).buffer);
  model.setRuntimeAnimation(model.createRuntimeAnimation(animation), false);
  return { model, close: () => scene.getEngine().dispose() };
}
