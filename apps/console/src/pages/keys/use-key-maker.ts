import type { Key, NewKey } from '@a2a-gateway/cli/api';
import { useEffect, useRef } from 'preact/hooks';
import { gatewayNow, isOutage } from '../../api/http.ts';
import type { Load } from '../../ui/use-load.ts';
import { useDraft } from '../../workspace/drafts.ts';
import { useWorkspace } from '../../workspace/workspace.ts';

/** A request for a key whose secret has not been shown. */
interface Attempt {
  name: string;
  at: number;
  /** The keys of that name that it did not make. */
  others: string[];
}

/** Gives the secret, or nothing if nobody is there to see it by then. */
export type MakeKey = (body: NewKey, isWanted: () => boolean) => Promise<string | undefined>;

/** Longer than a request may take. A key that is made later is some other request's. */
const attemptMs = 60_000;
const none: Attempt[] = [];

/** Makes keys, and revokes one whose secret was never shown: after a cancel, a lost reply or a reload. */
export function useKeyMaker({ data, reload }: Load<{ keys: Key[] }>): MakeKey {
  const { api, me, revision } = useWorkspace();
  const [attempts, setAttempts] = useDraft('unshown keys', none);
  const running = useRef(0);
  const latest = useRef(attempts);
  latest.current = attempts;
  const forget = (attempt: Attempt): void => setAttempts((all) => all.filter(({ at }) => at !== attempt.at));

  async function sweep(attempt: Attempt): Promise<void> {
    const { name, at, others } = attempt;
    const isOver = gatewayNow() > at + attemptMs;
    const { keys } = await api.call('GET keys');
    // A second try's key has the same name, and is not known to be another until its reply is here.
    if (running.current > 0 || latest.current !== attempts) return;
    const unshown = keys.filter(
      (key) =>
        key.name === name &&
        key.createdBy === me.subject &&
        !others.includes(key.id) &&
        Date.parse(key.createdAt) < at + attemptMs,
    );
    for (const { id } of unshown) await api.call('DELETE keys/{id}', { id });
    if (unshown.length > 0 || isOver) forget(attempt);
    if (unshown.length > 0) reload();
  }

  useEffect(() => {
    // What fails here is tried again at the next revision.
    if (running.current === 0) for (const attempt of attempts) sweep(attempt).catch(() => {});
  }, [data, revision]);

  return async (body, isWanted) => {
    const { keys } = await api.call('GET keys');
    if (!isWanted()) return undefined;
    const others = keys.filter(({ name }) => name === body.name).map(({ id }) => id);
    const attempt = { name: body.name, at: gatewayNow(), others };
    running.current += 1;
    setAttempts((all) => [...all, attempt]);
    try {
      const { id, key } = await api.call('POST keys', { body }).catch((error: unknown) => {
        if (!isOutage(error)) forget(attempt);
        throw error;
      });
      const isShown = isWanted();
      if (!isShown) await api.call('DELETE keys/{id}', { id });
      forget(attempt);
      setAttempts((all) => all.map((earlier) => ({ ...earlier, others: [...earlier.others, id] })));
      return isShown ? key : undefined;
    } finally {
      running.current -= 1;
      reload();
    }
  };
}
