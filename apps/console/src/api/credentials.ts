import { gatewayNow, hasStatus } from './http.ts';
import { renewTokens, revokeTokens, type Tokens } from './redirect.ts';

/** What one sign-in left. Its `id` outlasts renewals. */
interface Kept extends Tokens {
  id: string;
}

const prefix = 'a2a-gateway.';
const keptKey = `${prefix}credentials`;
/** Where the first release kept a bare token. */
const bareKey = `${prefix}token`;
const stayKey = `${prefix}stay`;
/** Changes at each sign-out. A tab compares it with its own copy, so even one that slept through it finds out. */
const epochKey = `${prefix}signed-out`;

/** `crypto.randomUUID` is missing on plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function wipe(storage: Storage): void {
  for (const key of Object.keys(storage)) if (key.startsWith(prefix)) storage.removeItem(key);
}

function read(storage: Storage): Kept | undefined {
  const token = storage.getItem(bareKey);
  return JSON.parse(storage.getItem(keptKey) ?? 'null') ?? (token === null ? undefined : { id: token, token });
}

function drop(storage: Storage): void {
  for (const key of [keptKey, bareKey]) storage.removeItem(key);
}

/** Whether someone has signed out since this tab last asked. If so, all that the tab had stored is gone. */
export function noticeSignOut(): boolean {
  const [epoch, seen] = [localStorage.getItem(epochKey) ?? '', sessionStorage.getItem(epochKey)];
  const isBehind = seen !== null && seen !== epoch;
  if (isBehind) wipe(sessionStorage);
  sessionStorage.setItem(epochKey, epoch);
  return isBehind;
}

export function signOutEverywhere(): void {
  wipe(localStorage);
  localStorage.setItem(epochKey, randomId());
}

/** What was chosen at the last sign-in. */
export function staysSignedIn(): boolean {
  return localStorage.getItem(stayKey) !== null || read(localStorage) !== undefined;
}

export class Credentials {
  #kept: Kept;
  #renewal: Promise<boolean> | undefined;

  constructor(tokens: Tokens & { id?: string }) {
    this.#kept = { id: randomId(), ...tokens };
  }

  static restore(): Credentials | undefined {
    const kept = read(sessionStorage) ?? read(localStorage);
    return kept && new Credentials(kept);
  }

  get token(): string {
    return this.#kept.token;
  }

  keepForTab(): void {
    sessionStorage.setItem(keptKey, JSON.stringify(this.#kept));
  }

  keep(stays: boolean): void {
    for (const storage of [sessionStorage, localStorage]) drop(storage);
    (stays ? localStorage : sessionStorage).setItem(keptKey, JSON.stringify(this.#kept));
    if (stays) localStorage.setItem(stayKey, 'yes');
    else localStorage.removeItem(stayKey);
  }

  forget(): void {
    for (const storage of this.#homes()) drop(storage);
  }

  revoke(): void {
    const { refreshToken } = this.#latest();
    if (refreshToken) revokeTokens(refreshToken).catch(() => {});
  }

  /** Runs a request, and once more with a renewed token if the gateway refuses this one. */
  async use<Result>(send: (token: string) => Promise<Result>): Promise<Result> {
    const { token } = this;
    try {
      return await send(token);
    } catch (error) {
      if (!hasStatus(error, 401) || !(await this.#renewOnce(token))) throw error;
      return send(this.token);
    }
  }

  #homes(): Storage[] {
    return [sessionStorage, localStorage].filter((storage) => read(storage)?.id === this.#kept.id);
  }

  #latest(): Kept {
    return this.#homes().map(read)[0] ?? this.#kept;
  }

  /** An issuer may take a second use of a refresh token for theft, so tabs take turns. Plain HTTP has no locks. */
  #renewOnce(refused: string): Promise<boolean> {
    const renew = (): Promise<boolean> => this.#renew(refused);
    this.#renewal ??= (navigator.locks?.request(keptKey, renew) ?? renew()).finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  async #renew(refused: string): Promise<boolean> {
    this.#kept = this.#latest();
    const { id, token, refreshToken } = this.#kept;
    if (!refreshToken) return false;
    if (token !== refused && !hasExpired(token)) return true;
    try {
      this.#kept = { id, refreshToken, ...(await renewTokens(refreshToken)) };
    } catch (error) {
      if (hasStatus(error, 400, 404)) return false;
      throw error;
    }
    for (const storage of this.#homes()) storage.setItem(keptKey, JSON.stringify(this.#kept));
    return true;
  }
}

/** The token that another tab left may itself be old by now. */
function hasExpired(token: string): boolean {
  try {
    const claims = atob(String(token.split('.')[1]).replaceAll('-', '+').replaceAll('_', '/'));
    return JSON.parse(claims).exp * 1000 <= gatewayNow();
  } catch {
    return true;
  }
}
