// Usage: page.cjs BROWSER SCREENSHOTS NAME... Drives each NAME.html by mouse and by keyboard, at 1,280 and 400 pixels.
// It prints what happened as JSON, and leaves a picture of each in the folder SCREENSHOTS.
const { pathToFileURL } = require('node:url');
const { withBrowser } = require('./browser.cjs');

const text = (page, selector) => page.$eval(selector, (node) => node.value || node.innerText);
const isPlaying = async (page) => (await page.$eval('#play', (button) => button.textContent)) === 'Pause';
const picture = (page) => page.$eval('#view', (canvas) => canvas.toDataURL());

/** Whether the view looks different after `act`. */
async function changes(page, act) {
  const before = await picture(page);
  await act();
  return before !== (await picture(page));
}

async function withShift(page, act) {
  await page.keyboard.down('Shift');
  await act();
  await page.keyboard.up('Shift');
}

async function drag(page) {
  await page.hover('#view');
  const { x, y, width, height } = await (await page.$('#view')).boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 60, y + height / 2 + 10);
  await page.mouse.up();
}

async function byMouse(page) {
  const start = await text(page, '#clock');
  await page.click('#forward');
  const worked = { step: start !== (await text(page, '#clock')) };
  worked.overlay = await changes(page, () => page.click('#overlay'));
  const first = await picture(page);
  worked.orbit = await changes(page, () => drag(page));
  worked.pan = await changes(page, () => withShift(page, () => drag(page)));
  worked.zoom = await changes(page, () => page.click('#closer'));
  await page.click('#reset');
  worked.reset = first === (await picture(page));
  return worked;
}

async function byKeyboard(page) {
  const press = (key) => page.keyboard.press(key);
  const first = await picture(page);
  await page.focus('#view');
  const worked = { orbit: await changes(page, () => press('ArrowLeft')) };
  worked.pan = await changes(page, () => withShift(page, () => press('ArrowUp')));
  worked.zoom = await changes(page, () => press('-'));
  await press('0');
  worked.reset = first === (await picture(page));
  await page.focus('#overlay');
  worked.checkbox = (await changes(page, () => press(' '))) && !(await isPlaying(page));
  await page.focus('#forward');
  worked.step = (await changes(page, () => press(' '))) && !(await isPlaying(page));
  await page.focus('#view');
  const clock = await text(page, '#clock');
  await press(' ');
  await page.waitForFunction((node, old) => node.textContent !== old, {}, await page.$('#clock'), clock);
  await press(' ');
  worked.pause = !(await isPlaying(page));
  return worked;
}

async function playsOnSpace(page) {
  await page.keyboard.press(' ');
  const started = await isPlaying(page);
  await page.keyboard.press(' ');
  return started && !(await isPlaying(page));
}

/** Goes down the table by keyboard, and says what each row led to. */
async function visitRows(page) {
  const tableTop = () => page.$eval('#ranking', (node) => node.offsetTop);
  const [top, rows] = [await tableTop(), []];
  await page.focus('#rows button[tabindex="0"]');
  await page.keyboard.press('Home');
  for (let left = (await page.$$('#rows tr')).length; left > 0; --left) {
    await page.keyboard.press('Enter');
    const isShown = (selector) => page.$eval(selector, (node) => !node.hidden);
    rows.push({
      name: await text(page, '#chosen'),
      clock: (await isShown('#player')) ? await text(page, '#clock') : '',
      now: await text(page, '#now'),
      command: (await isShown('#elsewhere')) ? await text(page, '#command') : '',
      tabStops: await page.$$eval('#rows button', (buttons) => buttons.filter((button) => button.tabIndex === 0).length),
      moved: top !== (await tableTop()),
    });
    await page.keyboard.press('ArrowDown');
  }
  return rows;
}

/** How many of the view's pixels are mostly green. Only the tests' texture is. */
const greenPixels = (page) =>
  page.$eval('#view', (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red < 20 && data[at + 1] > 80 && data[at + 2] < 20 && data[at + 3] === 255).length;
  });

/** How many of the view's pixels have exactly this colour. */
const coloured = (page, colour) =>
  page.$eval(
    '#view',
    (canvas, rgb) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((_, at) => at % 4 === 0 && rgb.every((part, channel) => data[at + channel] === part)).length;
    },
    colour,
  );

/** The height in metres of the highest mark of a contact that the page draws in its last frame. */
const contactHeight = (page) =>
  page.evaluate(`(() => {
    const [line, scrub] = [WorldPen.prototype.line, input('scrub')];
    const [start, heights] = [scrub.value, [0]];
    const go = (slot) => Object.assign(scrub, { value: slot }).oninput();
    WorldPen.prototype.line = (from, to, colour) => colour.startsWith('#009e73') && heights.push(from[1]);
    go(scrub.max);
    WorldPen.prototype.line = line;
    go(start);
    return Math.max(...heights);
  })()`);

/** What the close-up says of frame 50, and whether it then looks different from frame 5. Null where there is none. */
const closeUp = (page) =>
  page.evaluate(`(() => {
    if (element('close-up').hidden) return null;
    const scrub = input('scrub');
    const start = scrub.value;
    const shown = (slot) => (Object.assign(scrub, { value: slot }).oninput(), element('face').toDataURL());
    const seen = { changes: shown(5) !== shown(50), text: element('expressions').textContent };
    shown(start);
    return seen;
  })()`);

async function drive(browser, file, width, screenshot) {
  const page = await browser.newPage();
  const seen = { width, errors: [], requests: [] };
  page.on('pageerror', (error) => seen.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && seen.errors.push(message.text()));
  page.on('request', (request) => /^(file|data):/.test(request.url()) || seen.requests.push(request.url()));
  await page.setViewport({ width, height: 900 });
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector('#view:not([aria-busy=true])');

  seen.text = await text(page, 'body');
  seen.scripts = (await page.$$('script')).length;
  seen.scrollsSideways = await page.$$eval('html, #ranking', (nodes) => nodes.some((node) => node.scrollWidth > node.clientWidth));
  seen.opensAt = await text(page, '#clock');
  seen.opensWith = { distrust: await text(page, '#distrust'), expected: await coloured(page, [176, 48, 144]), actual: await coloured(page, [230, 120, 0]) };
  seen.contactHeight = await contactHeight(page);
  seen.closeUp = await closeUp(page);
  seen.wholeRows = await page.$eval('#ranking', (box) => [...box.querySelectorAll('tbody tr')].filter((row) => row.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom).length);
  seen.hasWebGl = await page.$eval('#no-webgl', (node) => node.hidden);
  seen.mouse = await byMouse(page);
  seen.keyboard = await byKeyboard(page);
  seen.greenPixels = await greenPixels(page);

  await page.focus('#scrub');
  await page.keyboard.press('Home');
  seen.startsAt = await text(page, '#clock');
  await page.keyboard.press('n');
  seen.repair = { clock: await text(page, '#clock'), name: await text(page, '#repair'), distrust: await text(page, '#distrust') };
  seen.worst = [];
  for (const link of await page.$$('#worst button')) {
    await link.click();
    seen.worst.push(`${await text(page, '#clock')} ${await text(page, '#now')}`);
  }
  await page.screenshot({ path: screenshot, fullPage: true });
  await page.click('#forward');
  seen.rows = await visitRows(page);
  await page.focus('#rows .playable button');
  await page.keyboard.press('Enter');
  seen.playsFromRow = await playsOnSpace(page);
  await page.close();
  return seen;
}

const [name, folder, ...pages] = process.argv.slice(2);
withBrowser(name, async (browser) => {
  const result = {};
  for (const page of pages) {
    result[page] = [];
    for (const width of [1280, 400]) result[page].push(await drive(browser, `${page}.html`, width, `${folder}/${page}-${name}-${width}.png`));
  }
  console.log(JSON.stringify(result));
});
