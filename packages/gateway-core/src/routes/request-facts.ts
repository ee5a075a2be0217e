// A getter in an object literal is a new function each time, which V8 puts in its old generation. There it kept every
// request, with its response and its task, alive until the next full collection. These classes share their getters.
import type { Request } from 'express';
import type { AdmissionRequest } from '../access/admission.ts';
import { publicUrlOf } from '../http/public-url.ts';

/** An HTTP request as `admit` takes it. The address is worked out only if the rate limit needs it. */
export class HttpAdmission implements AdmissionRequest {
  readonly request: Request;
  readonly endpoint: string | undefined;
  readonly part: string | undefined;
  readonly auth: boolean;

  constructor(request: Request, auth: boolean) {
    const params = request.params as Record<string, string>;
    this.request = request;
    this.endpoint = params.endpoint_id;
    this.part = params.part_id;
    this.auth = auth;
  }

  get address(): string | undefined {
    return this.request.ip;
  }
}

/** Has a `publicUrl` that is worked out when read. It is an own property, so a spread copies it. */
export class WithPublicUrl {
  static readonly #property: PropertyDescriptor = {
    enumerable: true,
    get(this: WithPublicUrl): string {
      return this.#fixedUrl ?? publicUrlOf(this.#request);
    },
  };
  declare readonly publicUrl: string;
  readonly #request: Request;
  readonly #fixedUrl: string | undefined;

  constructor(request: Request, fixedUrl: string | undefined) {
    this.#request = request;
    this.#fixedUrl = fixedUrl;
    Object.defineProperty(this, 'publicUrl', WithPublicUrl.#property);
  }
}
