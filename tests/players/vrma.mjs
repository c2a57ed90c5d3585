// Usage: vrma.mjs AVATAR.vrm MOTION.vrma FRAMES
// Prints, for each frame at 30 fps, where three-vrm puts the avatar's Humanoid bones, facing +Z.
import { readFileSync } from 'node:fs';
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const [avatarFile, motionFile, frameCount] = process.argv.slice(2);
console.warn = () => {};

async function extrasOf(file) {
  const loader = new GLTFLoader();
  for (const Plugin of [VRMLoaderPlugin, VRMAnimationLoaderPlugin]) loader.register((parser) => new Plugin(parser));
  return (await loader.parseAsync(Uint8Array.from(readFileSync(file)).buffer, '')).userData;
}

const avatar = (await extrasOf(avatarFile)).vrm;
VRMUtils.rotateVRM0(avatar);
const clip = createVRMAnimationClip((await extrasOf(motionFile)).vrmAnimations[0], avatar);
clip.duration = Infinity;
const mixer = new AnimationMixer(avatar.scene);
mixer.clipAction(clip).play();

function poseAt(frame) {
  mixer.setTime(frame / 30);
  avatar.humanoid.update();
  const pose = {};
  for (const [name, { node }] of Object.entries(avatar.humanoid.rawHumanBones)) {
    pose[name[0].toUpperCase() + name.slice(1)] = node.getWorldPosition(new Vector3()).toArray();
  }
  return pose;
}

console.log(JSON.stringify(Array.from({ length: Number(frameCount) }, (_, frame) => poseAt(frame))));
