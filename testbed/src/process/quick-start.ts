import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Optimising PGlite's WebAssembly takes half the CPU of a gateway that lives for one test: 5.7 s against 3.1 s. */
export const quickStartFlag = '--liftoff-only';

/** Where the binary keeps its compiled modules too. Without it, each process strips the types of 400 files. */
export const quickStartEnv = { NODE_COMPILE_CACHE: join(tmpdir(), 'node-compile-cache') };
