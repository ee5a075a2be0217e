// Compares each built entry point with its listing in api/. With --write, it updates the listings.
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { publishedPackages, root } from './workspace.ts';

const write = process.argv.includes('--write');
const reportFolder = join(root, 'api');
mkdirSync(reportFolder, { recursive: true });

for (const { directory, exports = {} } of publishedPackages()) {
  for (const [subpath, target] of Object.entries(exports)) {
    if (typeof target === 'string') continue;
    const projectFolder = join(root, directory);
    const entry = join(projectFolder, target.types);
    const reportFileName = join(basename(directory), subpath).replace('/', '.');
    const compilerOptions = { module: 'nodenext', target: 'esnext', types: ['node'], strict: true, skipLibCheck: true };
    const config = ExtractorConfig.prepare({
      configObjectFullPath: undefined,
      packageJsonFullPath: join(projectFolder, 'package.json'),
      configObject: {
        projectFolder,
        mainEntryPointFilePath: entry,
        newlineKind: 'lf',
        compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
        apiReport: {
          enabled: true,
          reportFileName,
          reportFolder,
          reportTempFolder: join(root, '.cache/api'),
          // A type that an export refers to can break its users, whether or not it has a name of its own.
          includeForgottenExports: true,
        },
        messages: { extractorMessageReporting: { default: { logLevel: ExtractorLogLevel.None } } },
      },
    });
    const { apiReportChanged, errorCount } = Extractor.invoke(config, {
      localBuild: write,
      messageCallback(message) {
        message.handled = message.logLevel !== ExtractorLogLevel.Error;
      },
    });
    if (errorCount > 0 || (apiReportChanged && !write)) {
      console.error(`api/${reportFileName}.api.md is out of date. Run "pnpm check:api --write" and review the change.`);
      process.exitCode = 1;
    }
  }
}
