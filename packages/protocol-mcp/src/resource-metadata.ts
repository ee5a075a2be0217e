import type { EntryPoint, HttpError, Route } from '@a2a-gateway/gateway-core';
import type { McpOptions } from './mcp-options.ts';

type OAuth = NonNullable<McpOptions['oauth']>;
type Params = Readonly<Record<string, unknown>>;

const wellKnown = '/.well-known/oauth-protected-resource';

export const metadataRoute: Route = {
  path: `${wellKnown}/{endpoint_id}/{part_id}/mcp`,
  methods: ['GET'],
  entryPoint: 'resourceMetadata',
  ...{ auth: false, core: true, last: true },
};

function resourcePath({ endpoint_id, part_id }: Params): string {
  // A client compares this with the address that it was given, in which ":" and "@" are not escaped.
  const segment = (id: unknown): string => encodeURI(String(id)).replace(/[/?#]/g, encodeURIComponent);
  return `/${segment(endpoint_id)}/${segment(part_id)}/mcp`;
}

/** RFC 9728. It is the same for every partition but for the address, so it tells nobody which exist. */
export function serveMetadata({ issuer, scopes }: OAuth): EntryPoint {
  return (request, response, { publicUrl }) => {
    response.json({
      resource: publicUrl + resourcePath(request.params),
      authorization_servers: [issuer],
      scopes_supported: scopes,
      bearer_methods_supported: ['header'],
    });
  };
}

/** Points a client that is not signed in at the metadata. */
export function challenge(
  { scopes }: OAuth,
  { status }: HttpError,
  params: Params,
  publicUrl: string,
): Record<string, string> {
  // A manifest may mount the endpoint at a path of its own, which has no metadata.
  if (status !== 401 || params.part_id === undefined) return {};
  const scope = scopes?.length ? `, scope=${JSON.stringify(scopes.join(' '))}` : '';
  return { 'WWW-Authenticate': `Bearer resource_metadata="${publicUrl}${wellKnown}${resourcePath(params)}"${scope}` };
}
