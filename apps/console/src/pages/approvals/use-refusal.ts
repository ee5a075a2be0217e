import type { Approval } from '@a2a-gateway/cli/api';
import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useWorkspace } from '../../workspace/workspace.ts';
import { readStanding } from './outcome.tsx';

/** Why the gateway would refuse this person's approval. It asks only for a card that is in view and still waits. */
export function useRefusal(approval: Approval, card: RefObject<HTMLElement | null>, waits: boolean): string | null {
  const { api, revision } = useWorkspace();
  const [isInView, setInView] = useState(false);
  const [refusal, setRefusal] = useState<string | null>(null);

  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setInView(changes.at(-1)?.isIntersecting === true), {
      rootMargin: '200px',
    });
    observer.observe(card.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!isInView || !waits) return;
    let isWanted = true;
    async function ask(): Promise<void> {
      const query = { approvalId: approval.id };
      const reply = await api.call('GET tasks/{id}/may-approve', { id: approval.taskId, query });
      // A settled approval is refused too, in words that are meant for programs.
      if (reply.refusal !== null && (await readStanding(api, approval)).outcome) return;
      if (isWanted) setRefusal(reply.refusal);
    }
    // Without an answer the button stays, and the gateway still judges the click.
    ask().catch(() => {});
    return () => {
      isWanted = false;
    };
  }, [api, isInView, waits, approval.approvedBy?.length, refusal && revision]);

  return refusal;
}
