import type { GatewayModule } from '../module.ts';
import type { BoundRoute } from '../routes/route-table.ts';

/** What `loadManifest` read. Pass it on, with the same modules, to `createGateway` or `createRouter`. */
export interface Manifest {
  /** The third-party modules that it loaded. The gateway closes them. */
  readonly modules: readonly GatewayModule[];
  /** Every route to mount. */
  readonly routes: readonly BoundRoute[];
}
