// Starts the system's own Chromium or Firefox, without a window.
const { execSync } = require('node:child_process');
const puppeteer = require('puppeteer-core');

const found = (...names) => execSync(names.map((name) => `command -v ${name}`).join(' || ')).toString().trim();

// Chromium draws WebGL on the processor here, so that a machine without a GPU tests the same.
const OPTIONS = {
  chromium: () => ({
    executablePath: process.env.CHROMIUM ?? found('chromium', 'chromium-browser'),
    pipe: true,
    args: ['--no-sandbox', '--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  }),
  firefox: () => ({ browser: 'firefox', executablePath: process.env.FIREFOX ?? found('firefox-esr', 'firefox') }),
};

exports.withBrowser = async (name, use) => {
  const browser = await puppeteer.launch({ timeout: 120000, ...OPTIONS[name]() });
  try {
    return await use(browser);
  } finally {
    await browser.close();
  }
};
