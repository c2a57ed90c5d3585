// Usage: playback.cjs PAGE.html. Prints how fast a page opens and plays in Chromium, without a GPU.
const { pathToFileURL } = require('node:url');
const { withBrowser } = require('../players/browser.cjs');

const SECONDS = 5;

withBrowser('chromium', async (browser) => {
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 900 });
  const start = performance.now();
  await page.goto(pathToFileURL(process.argv[2]).href);
  const opening = (performance.now() - start) / 1000;
  await page.click('#play');
  const frames = await page.$eval(
    '#clock',
    (clock, seconds) =>
      new Promise((resolve) => {
        let count = 0;
        new globalThis.MutationObserver(() => ++count).observe(clock, { childList: true });
        setTimeout(() => resolve(count), 1000 * seconds);
      }),
    SECONDS,
  );
  console.log(`the page opens in ${opening.toFixed(1)} s, and plays ${(frames / SECONDS).toFixed(1)} frames a second`);
});
