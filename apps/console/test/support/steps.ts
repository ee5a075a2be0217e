import { join } from 'node:path';
import { type CliOptions, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { buildConsole, launchChromium, openTab } from './browser.ts';
import { tenantOf } from './tenant.ts';

export const button = (page: Pick<Page, 'getByRole'>, name: string) => page.getByRole('button', { name, exact: true });
export const link = (page: Pick<Page, 'getByRole'>, name: string) => page.getByRole('link', { name });
export const field = (page: Pick<Page, 'getByLabel'>, label: string) => page.getByLabel(label, { exact: true });
export const see = (page: Pick<Page, 'getByText'>, text: string | RegExp) => page.getByText(text).first().waitFor();
export const goTo = (page: Page, name: string) => link(page.getByRole('navigation'), name).click();
export const phone = { viewport: { width: 320, height: 640 } };

export async function signIn(page: Page, token: string): Promise<void> {
  await field(page, 'Token or API key').fill(token);
  await page.keyboard.press('Enter');
}

export async function say(page: Page, text: string): Promise<void> {
  await field(page, 'Message').fill(text);
  await button(page, 'Send').click();
}

/** Lets the next such request reach the gateway, and keeps its reply from the page until `release`, or for good. */
export async function holdReply(page: Page, method: string, address: string) {
  const arrived = Promise.withResolvers<void>();
  const fate = Promise.withResolvers<boolean>();
  let isUsed = false;
  await page.route(address, async (route) => {
    if (isUsed || route.request().method() !== method) return route.fallback();
    isUsed = true;
    const response = await route.fetch();
    arrived.resolve();
    await ((await fate.promise) ? route.fulfill({ response }) : route.abort());
  });
  return { arrived: arrived.promise, release: () => fate.resolve(true), lose: () => fate.resolve(false) };
}

/** From its next load, the page hears of no change, so a test can act between a change and the news of it. */
export async function deafen(page: Page): Promise<void> {
  await page.route('**/api/events', () => {});
  await page.addInitScript(() => {
    const repeat = setInterval;
    Object.assign(window, { setInterval: (run: () => void, ms: number) => (ms < 20_000 ? repeat(run, ms) : 0) });
  });
  await page.reload();
}

/** Gives a way to open a tab. The test fails on any fault in the browser but the `expected` ones. */
export function tabsOf(browser: Browser) {
  return async (url: string, expected?: RegExp, options?: BrowserContextOptions): Promise<Page> => {
    const { page, faults } = await openTab(browser, url, options);
    onTestFinished(async () => {
      await page.context().close();
      expect(faults.filter((fault) => !expected?.test(fault))).toEqual([]);
    });
    return page;
  };
}

/** A browser, a gateway and a fake Hermes for the tests of one file. */
export async function startConsole(env: CliOptions['env'] = {}) {
  buildConsole();
  const handlers = ['painter.ts', 'interviewer.ts', '../../../gateway/test/fixtures/refunder.ts'];
  const GATEWAY_HANDLERS = handlers.map((file) => join(import.meta.dirname, file)).join();
  const [browser, hermes, gateway] = await Promise.all([
    launchChromium(),
    startFakeHermes(),
    startGatewayProcess({ env: { GATEWAY_HANDLERS, ...env } }),
  ]);
  afterAll(() => Promise.all([browser.close(), gateway.stop(), hermes.close()]));
  const onHermes = { agent_type: 'hermes', hermes_api_url: hermes.url, hermes_api_key: hermes.apiKey };

  /** A tenant with the agent `buyer`, which is on the fake Hermes. */
  async function tenantWith(metadata: object = {}) {
    const tenant = tenantOf(gateway);
    await tenant.api('PUT', 'agents/buyer', { metadata: { ...onHermes, ...metadata } });
    return tenant;
  }
  return { hermes, gateway, onHermes, tenantWith, open: tabsOf(browser) };
}
