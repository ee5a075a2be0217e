import type { GatewayModule, HttpError, Route } from '@a2a-gateway/gateway-core';
import type { McpOptions } from './mcp-options.ts';
import { challenge, metadataRoute, serveMetadata } from './resource-metadata.ts';
import { Waits } from './waits.ts';

/** A refusal from before the request reached the protocol, as a JSON-RPC error. */
function errorFields({ status, message }: HttpError): object {
  const malformed = /not valid JSON/.test(message) ? -32700 : -32600;
  const code = status === 400 ? malformed : status === 500 ? -32603 : -32000;
  return { jsonrpc: '2.0', id: null, error: { code, message } };
}

/**
 * Serves each partition's agents as MCP tools, at `/{endpoint}/{part}/mcp`.
 *
 * @example
 * const mcp = daemon.guardStreams(createMcpModule({ engine: daemon.engine }));
 * const gateway = createGateway({ modules: [daemon, mcp], authenticate: daemon.authenticate });
 */
export function createMcpModule(options: McpOptions): GatewayModule {
  const { oauth, waitMs = 45_000 } = options;
  if (!(waitMs >= 0 && waitMs <= 3_600_000)) throw new TypeError('waitMs must be from 0 to 3,600,000.');
  if (oauth && !URL.canParse(oauth.issuer)) throw new TypeError('oauth.issuer must be the URL of the issuer.');
  const waits = new Waits(waitMs);
  let serving: Promise<typeof import('./serve.ts')> | undefined;
  const route: Route = {
    ...{ path: '/{endpoint_id}/{part_id}/mcp', methods: ['POST', 'GET'], entryPoint: 'mcp', core: true, last: true },
    errorFields,
    errorHeaders: oauth && ((error, { params }, publicUrl) => challenge(oauth, error, params, publicUrl)),
  };
  return {
    name: 'mcp',
    entryPoints: {
      async mcp(request, response, context) {
        // The SDK takes 16 MB, which a gateway that no MCP client calls need not hold.
        serving ??= import('./serve.ts');
        const { serve } = await serving;
        await serve({ request, response, context, options, waits });
      },
      ...(oauth && { resourceMetadata: serveMetadata(oauth) }),
    },
    routes: oauth ? [route, metadataRoute] : [route],
    drain: () => waits.end(),
  };
}
