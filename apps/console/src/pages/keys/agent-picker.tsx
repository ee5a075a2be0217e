import type { VNode } from 'preact';
import { Loaded } from '../../ui/states.tsx';
import { useLoad } from '../../ui/use-load.ts';
import { useWorkspace } from '../../workspace/workspace.ts';

/** Its boxes are the form's `agents`. */
export function AgentPicker(): VNode {
  const { api } = useWorkspace();
  return (
    <fieldset class="field">
      <legend class="field-name">Agents</legend>
      <Loaded load={useLoad(() => api.call('GET agents'))}>
        {({ agents }) => (
          <div class="picker">
            {agents.map(({ id, name, status }) => (
              <label key={id} class="check">
                <input type="checkbox" name="agents" value={id} /> <bdi>{name}</bdi>
                {name !== id && <code class="muted">{id}</code>}
                {status !== 'active' && <small>inactive</small>}
              </label>
            ))}
          </div>
        )}
      </Loaded>
      <small>With none ticked, the key may use all that you may, and those that are added later.</small>
    </fieldset>
  );
}
