import type { GatewayModule } from '@a2a-gateway/gateway-core';

/** One binding's share of the daemon's module. */
export type Surface = Pick<GatewayModule, 'entryPoints' | 'routes'>;
