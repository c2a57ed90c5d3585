// Usage: page.cjs PAGE.html SCREENSHOT.png. Drives the page in headless Chromium, and prints what happened as JSON.
const { execSync } = require('node:child_process');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

async function drive(page, file, screenshot) {
  const seen = { errors: [], requests: 0 };
  page.on('pageerror', (error) => seen.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && seen.errors.push(message.text()));
  page.on('request', () => seen.requests++);
  await page.goto(pathToFileURL(file).href);
  await page.screenshot({ path: screenshot, fullPage: true });

  const clock = () => page.textContent('#clock');
  const picture = () => page.$eval('#view', (canvas) => canvas.toDataURL());
  seen.text = await page.innerText('body');
  seen.scripts = await page.locator('script').count();
  seen.opensAt = await clock();
  await page.fill('#scrub', '5');
  await page.click('#forward');
  seen.stepsTo = await clock();

  let before = await picture();
  await page.uncheck('#overlay');
  seen.hasOverlay = before !== (await picture());
  before = await picture();
  await page.dragAndDrop('#view', '#view', { sourcePosition: { x: 100, y: 100 }, targetPosition: { x: 300, y: 120 } });
  seen.orbits = before !== (await picture());
  await page.click('#play');
  await page.locator('#clock').filter({ hasNotText: seen.stepsTo }).waitFor();
  return seen;
}

async function main() {
  const executablePath = process.env.CHROMIUM ?? execSync('command -v chromium || command -v chromium-browser').toString().trim();
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  try {
    console.log(JSON.stringify(await drive(await browser.newPage(), ...process.argv.slice(2))));
  } finally {
    await browser.close();
  }
}

main();
