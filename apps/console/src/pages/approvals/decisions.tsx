import type { Decision } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Moment } from '../../ui/time.tsx';
import { ActionText } from './approval-card.tsx';
import { OutcomeLine } from './outcome.tsx';

export function Decisions({ decisions }: { decisions: Decision[] }): VNode {
  return (
    <>
      {decisions.map((decision) => (
        <div key={decision.approvalId} class="decision">
          <div class="row between">
            <OutcomeLine {...decision} />
            <small>
              <Moment at={decision.at} />
            </small>
          </div>
          <ActionText action={decision.action} />
        </div>
      ))}
    </>
  );
}
