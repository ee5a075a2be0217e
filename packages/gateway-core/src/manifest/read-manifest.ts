import { ConfigFileError } from '../config-error.ts';
import { silentLogger, withFields } from '../log-fields.ts';
import type { GatewayModule } from '../module.ts';
import { pathShape } from '../routes/path-pattern.ts';
import { type BoundRoute, bindRoute, type Manifest } from '../routes/route-table.ts';
import { check, type Located, partOf } from '../yaml-file.ts';
import { bindEntry } from './bind-entry.ts';
import { importModule } from './import-module.ts';
import { listItems, readManifestFile } from './includes.ts';
import type { ManifestOptions } from './manifest-options.ts';
import { type ModuleEntry, moduleSchema, rootSchema, routeSchema } from './schema.ts';

export async function readManifest(file: string, options: ManifestOptions): Promise<Manifest> {
  const logger = options.logger ?? silentLogger;
  const problems: string[] = [];
  const imported: GatewayModule[] = [];
  const routes: BoundRoute[] = [];
  const withoutCore = new Set<GatewayModule>();
  const mountedAt = new Map<string, string>();

  async function findModule(entry: Located<ModuleEntry>): Promise<GatewayModule | undefined> {
    const { name, package: specifier, config } = entry.value;
    const given = options.modules.find((module) =>
      [module.name, ...(module.aliases ?? [])].includes(specifier ?? name),
    );
    if (given) {
      if (config !== undefined) logger.warn({ at: entry.where('config') }, 'a built-in module ignores "config"');
      return given;
    }
    if (specifier === undefined) {
      const known = options.modules.map((module) => module.name).join(', ');
      problems.push(`${entry.where('name')}: There is no module "${name}". Use one of ${known}, or add its "package".`);
      return undefined;
    }
    try {
      const setup = { config: config ?? {}, logger: withFields(logger, { module: name }) };
      const module = await importModule(specifier, entry.file, setup);
      imported.push(module);
      return module;
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      problems.push(`${entry.where('package')}: Cannot load "${specifier}": ${reason}.`);
      return undefined;
    }
  }

  function mount(route: BoundRoute, at: string): void {
    for (const method of new Set(route.methods)) {
      const key = `${method} ${pathShape(route.path)}`;
      const earlier = mountedAt.get(key);
      if (earlier) problems.push(`${at}: ${method} ${route.path} is already mounted at ${earlier}.`);
      else mountedAt.set(key, at);
    }
    routes.push(route);
  }

  async function addModule(entry: Located<ModuleEntry>): Promise<void> {
    const module = await findModule(entry);
    if (!module) return;
    if (!entry.value.core_routes) withoutCore.add(module);
    if (entry.value.routes === undefined) {
      for (const route of module.routes) if (!route.core) mount(bindRoute(module, route), entry.where());
      return;
    }
    for (const item of await listItems(partOf(entry, entry.value.routes, 'routes'))) {
      const listed = check(item, routeSchema, problems);
      for (const route of listed ? bindEntry(module, listed, problems) : []) mount(route, item.where('path'));
    }
  }

  try {
    const root = check(await readManifestFile(file), rootSchema, problems);
    for (const item of root ? await listItems(partOf(root, root.value.modules, 'modules')) : []) {
      const entry = check(item, moduleSchema, problems);
      if (entry) await addModule(entry);
    }
    // Last, so that a listed route with the same path and method takes a core route's place.
    for (const module of [...options.modules, ...imported]) {
      if (withoutCore.has(module)) continue;
      routes.push(...module.routes.filter((route) => route.core).map((route) => bindRoute(module, route)));
    }
  } catch (error) {
    problems.push(...(error instanceof ConfigFileError ? error.problems : [`${file}: ${(error as Error).message}`]));
  }
  if (problems.length === 0) return { modules: imported, routes };
  await Promise.allSettled(imported.map(async (module) => module.close?.()));
  throw new ConfigFileError(problems);
}
