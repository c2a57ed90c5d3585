// Usage: gif.cjs FILE.gif. Decodes every picture with omggif, and prints what it found as JSON.
const { readFileSync } = require('node:fs');
const { GifReader } = require('omggif');

const gif = new GifReader(readFileSync(process.argv[2]));
const pixels = Buffer.alloc(4 * gif.width * gif.height);
const pictures = new Set();
let centiseconds = 0;
for (let index = 0; index < gif.numFrames(); ++index) {
  gif.decodeAndBlitFrameRGBA(index, pixels);
  pictures.add(pixels.toString('base64'));
  centiseconds += gif.frameInfo(index).delay;
}
const greenPixels = pixels.filter((red, at) => at % 4 === 0 && red < 20 && pixels[at + 1] > 80 && pixels[at + 2] < 20).length;
console.log(JSON.stringify({ pictures: gif.numFrames(), different: pictures.size, centiseconds, repeats: gif.loopCount() === 0, greenPixels }));
