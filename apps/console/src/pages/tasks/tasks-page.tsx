import type { Paged, Status, TaskSummary } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { gatewayNow } from '../../api/http.ts';
import { PageHeader } from '../../ui/page-header.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';
import { useLoad } from '../../ui/use-load.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { StatusBadge, statusLooks } from './status.tsx';
import { TaskDetail } from './task-detail.tsx';

const pageSize = 25;
const highestTotal = 10_000;
const periods = { 1: 'Last hour', 24: 'Last 24 hours', 168: 'Last 7 days' };

function Filters({ filters }: { filters: Params }): VNode {
  const { api, link } = useWorkspace();
  const agents = useLoad(() => api.call('GET agents')).data?.agents ?? [];
  // A deleted agent's tasks remain.
  const agentIds = new Set([...agents.map(({ id }) => id), ...(filters.agent ? [filters.agent] : [])]);

  const select = (name: string, label: string, any: string, options: string[][]): VNode => (
    <select
      aria-label={label}
      value={filters[name] ?? ''}
      onChange={(event) => location.replace(link('tasks', { ...filters, [name]: event.currentTarget.value }))}
    >
      {[['', any], ...options].map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );

  return (
    <div class="filters">
      {select(
        'status',
        'Status',
        'Any status',
        Object.entries(statusLooks).map(([id, [label]]) => [id, label]),
      )}
      {select(
        'agent',
        'Agent',
        'Any agent',
        [...agentIds].map((id) => [id, id]),
      )}
      {select('hours', 'Updated', 'Any time', Object.entries(periods))}
      {filters.context && <span class="badge neutral">One conversation</span>}
      {Object.values(filters).some(Boolean) && <a href={link('tasks')}>Clear filters</a>}
    </div>
  );
}

function Table({ tasks, filters }: { tasks: TaskSummary[]; filters: Params }): VNode {
  const { link } = useWorkspace();
  return (
    <table class="card tasks">
      <thead>
        <tr>
          <th>Request</th>
          <th>Status</th>
          <th>Agent</th>
          <th>Caller</th>
          <th>Updated</th>
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <tr key={task.id}>
            <td>
              <a href={link('tasks', { ...filters, task: task.id })}>{task.preview.trim() || 'No text'}</a>
            </td>
            <td>
              <StatusBadge task={task} />
            </td>
            <td>{task.agentId}</td>
            <td>{task.caller}</td>
            <td>
              <Ago at={task.updatedAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Results({ filters, live }: { filters: Params; live: boolean }): VNode {
  const { api, link, revision } = useWorkspace();
  const [cursors, setCursors] = useState<string[]>([]);
  const shownRevision = useRef(revision);
  if (live) shownRevision.current = revision;

  function fetchPage(): Promise<Paged & { tasks: TaskSummary[] }> {
    const { status = '', agent: agentId = '', context: contextId = '', hours = '' } = filters;
    const since = Object.hasOwn(periods, hours) ? new Date(gatewayNow() - Number(hours) * 3_600_000).toISOString() : '';
    const query = { status: status as Status, agentId, contextId, since, limit: pageSize, cursor: cursors.at(-1) };
    return api.call('GET tasks', { query });
  }

  const first = cursors.length * pageSize;
  return (
    <Loaded load={useLoad(fetchPage, cursors.at(-1), shownRevision.current)}>
      {({ tasks, nextCursor, total }) => {
        if (tasks.length === 0 && first === 0) {
          return Object.values(filters).some(Boolean) ? (
            <Empty icon="tasks" title="No task matches">
              Try a wider filter.
            </Empty>
          ) : (
            <Empty icon="tasks" title="No tasks yet">
              Every message to an agent becomes a task. <a href={link('playground')}>Send one from the playground</a>
            </Empty>
          );
        }
        return (
          <>
            <Table tasks={tasks} filters={filters} />
            <div class="row between">
              <p class="muted">
                {first + 1}–{first + tasks.length} of {total.toLocaleString()}
                {total >= highestTotal && '+'}
              </p>
              <div class="row">
                <button type="button" disabled={first === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
                  Newer
                </button>
                <button type="button" disabled={!nextCursor} onClick={() => setCursors([...cursors, nextCursor ?? ''])}>
                  Older
                </button>
              </div>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

export function TasksPage({ params: { task, status, agent, context, hours } }: { params: Params }): VNode {
  const [live, setLive] = useState(true);
  const filters = { status, agent, context, hours };
  if (task) return <TaskDetail key={task} id={task} filters={filters} />;
  return (
    <div class="page">
      <PageHeader title="Tasks" about="What the agents were asked, the latest change first.">
        <label class="check">
          <input type="checkbox" checked={live} onChange={() => setLive(!live)} /> Update live
        </label>
      </PageHeader>
      <Filters filters={filters} />
      <Results key={JSON.stringify(filters)} filters={filters} live={live} />
    </div>
  );
}
