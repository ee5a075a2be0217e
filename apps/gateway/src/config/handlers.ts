import { existsSync } from 'node:fs';
import { resolve as resolvePath } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AgentHandler } from '@a2a-gateway/handler';
import { createA2AHandler } from '@a2a-gateway/handler-a2a';
import { createHermesHandler } from '@a2a-gateway/handler-hermes';
import { createLangGraphHandler } from '@a2a-gateway/handler-langgraph';
import { createOpenClawHandler } from '@a2a-gateway/handler-openclaw';
import { demoHandler } from '../demo-agent.ts';
import { importPlugin } from './import-plugin.ts';
import type { Variables } from './variables.ts';

/** Looks from the working directory first, then beside the gateway, where a global install puts packages. */
async function locate(specifier: string): Promise<string> {
  if (/^[./]|\.[cm]?[jt]s$/.test(specifier) && existsSync(specifier)) return pathToFileURL(specifier).href;
  if (/^[./]/.test(specifier)) throw new Error(`there is no file ${resolvePath(specifier)}.`);
  const { resolve } = await import('import-meta-resolve');
  for (const parent of [pathToFileURL('./').href, import.meta.url]) {
    try {
      return resolve(specifier, parent);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    }
  }
  throw new Error('no such package or file was found. Install it in the working directory.');
}

function isHandler(value: Partial<AgentHandler> | undefined): value is AgentHandler {
  const hasSchema = value?.config?.schema?.['~standard']?.jsonSchema !== undefined;
  return hasSchema && !!value.name && Array.isArray(value.accepts) && typeof value.askModel === 'function';
}

async function importHandler(specifier: string): Promise<AgentHandler> {
  const { default: exported } = await importPlugin(await locate(specifier));
  const handler = typeof exported === 'function' ? await exported() : exported;
  if (isHandler(handler)) return handler;
  throw new Error(
    'its default export must be a handler ({ name, config, accepts, askModel }) or a function that returns one.',
  );
}

/** Hermes comes first, which makes it the handler of an agent that names none. */
export async function loadHandlers(variables: Variables, { demo }: { demo: boolean }): Promise<AgentHandler[]> {
  const http = { maxEventSize: variables.integer('A2A_MAX_BACKEND_EVENT_LENGTH') };
  const handlers: AgentHandler[] = [
    createHermesHandler(http),
    createOpenClawHandler(http),
    createLangGraphHandler(http),
    createA2AHandler(),
  ];
  if (demo) handlers.push(demoHandler);
  for (const specifier of variables.list('GATEWAY_HANDLERS') ?? []) {
    await variables.attempt(`GATEWAY_HANDLERS: ${specifier}`, async () => {
      const handler = await importHandler(specifier);
      if (handlers.some(({ name }) => name === handler.name)) {
        throw new Error(`another handler is already named "${handler.name}".`);
      }
      handlers.push(handler);
    });
  }
  return handlers;
}
