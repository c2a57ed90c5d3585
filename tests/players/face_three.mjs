// Usage: face_three.mjs FRAMES MOTION [AVATAR.vrm]
// Prints the weight of each morph target in each frame at 30 fps, as three.js plays a GLB or an FBX, or as three-vrm plays
// a VRMA on the avatar. For that, "yaw" is how far it looks to its left.
import { readFileSync } from 'node:fs';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import { AnimationMixer } from 'three';
import { FBXLoader } from 'three/examples/jsm/loaders/FBXLoader.js';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const [frameCount, motionFile, avatarFile] = process.argv.slice(2);
Object.assign(globalThis, { window: globalThis });
console.warn = () => {};
const bytesOf = (file) => Uint8Array.from(readFileSync(file)).buffer;

async function load() {
  if (motionFile.endsWith('.fbx')) {
    const scene = new FBXLoader().parse(bytesOf(motionFile), '');
    return { scene, clip: scene.animations[0] };
  }
  const loader = new GLTFLoader();
  if (!avatarFile) {
    const { scene, animations } = await loader.parseAsync(bytesOf(motionFile), '');
    return { scene, clip: animations[0] };
  }
  for (const Plugin of [VRMLoaderPlugin, VRMAnimationLoaderPlugin]) loader.register((parser) => new Plugin(parser));
  const { vrm } = (await loader.parseAsync(bytesOf(avatarFile), '')).userData;
  const { vrmAnimations } = (await loader.parseAsync(bytesOf(motionFile), '')).userData;
  return { scene: vrm.scene, clip: createVRMAnimationClip(vrmAnimations[0], vrm), vrm };
}

const { scene, clip, vrm } = await load();
clip.duration = Infinity;
const mixer = new AnimationMixer(scene);
mixer.clipAction(clip).play();

const curves = {};
for (let frame = 0; frame < Number(frameCount); ++frame) {
  mixer.setTime(frame / 30);
  vrm?.update(0);
  if (vrm) (curves.yaw ??= []).push((vrm.lookAt.yaw * Math.PI) / 180);
  scene.traverse((node) => {
    for (const [name, index] of Object.entries(node.morphTargetDictionary ?? {})) {
      (curves[name] ??= [])[frame] = node.morphTargetInfluences[index];
    }
  });
}
console.log(JSON.stringify(curves));
