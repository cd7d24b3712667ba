import { execa } from 'execa';
import { type BrowserContextOptions, chromium, type Locator } from 'playwright-core';
import { afterFile, eventually } from '../support';

const ACTION_TIMEOUT_MS = 30_000;
const OFFLINE_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

async function findChromium() {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const search = 'command -v chromium || command -v chromium-browser || command -v google-chrome';
  const { stdout } = await execa('sh', ['-c', search], { reject: false });
  if (!stdout) throw new Error('Install Chromium, or set CHROMIUM_PATH.');
  return stdout;
}

export async function launchBrowser() {
  const browser = await chromium.launch({
    executablePath: await findChromium(),
    args: OFFLINE_FLAGS,
  });
  afterFile(() => browser.close());
  /** Script errors, breaches of the page's policy, and requests to other hosts. */
  const faults: string[] = [];

  /** Each page is a new visitor, with storage of its own. */
  async function newPage(options: BrowserContextOptions = {}) {
    const viewport = { width: 1200, height: 800 };
    const page = await browser.newPage({ locale: 'en-US', viewport, ...options });
    page.setDefaultTimeout(ACTION_TIMEOUT_MS);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
    });
    page.on('request', (request) => {
      if (!/^(http:\/\/(127\.0\.0\.1|localhost):|data:)/.test(request.url()))
        faults.push(request.url());
    });
    return page;
  }

  async function closePages() {
    await Promise.all(browser.contexts().map((context) => context.close()));
    return faults.splice(0);
  }
  return { newPage, closePages };
}

/** Waits until the elements that match have these texts. */
export function expectTexts(locator: Locator, ...texts: unknown[]) {
  return eventually(async () => expect(await locator.allTextContents()).toEqual(texts));
}
