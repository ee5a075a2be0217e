import type { Paged, Status, TaskSummary } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { gatewayNow, unlessMissing } from '../../api/http.ts';
import type { PartitionApi } from '../../api/partition-api.ts';
import { count } from '../../ui/count.ts';
import { ChoiceFilter, TextFilter } from '../../ui/filters.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { cursorsOf, Pager } from '../../ui/pager.tsx';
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

function isFiltered({ after: _, ...filters }: Params): boolean {
  return Object.values(filters).some(Boolean);
}

function Filters({ params }: { params: Params }): VNode {
  const { api, link } = useWorkspace();
  const agents = useLoad(() => api.call('GET agents')).data?.agents ?? [];
  // A deleted agent's tasks remain.
  const agentIds = new Set([...agents.map(({ id }) => id), ...(params.agent ? [params.agent] : [])]);
  const statuses = Object.entries(statusLooks).map(([id, [label]]) => [id, label]);
  const list = { page: 'tasks', params };
  return (
    <div class="filters">
      <TextFilter {...list} name="search" label="Find by ID, caller or text" />
      <ChoiceFilter {...list} name="status" label="Status" options={[['', 'Any status'], ...statuses]} />
      <ChoiceFilter
        {...list}
        name="agent"
        label="Agent"
        options={[['', 'Any agent'], ...[...agentIds].map((id) => [id])]}
      />
      <ChoiceFilter {...list} name="hours" label="Updated" options={[['', 'Any time'], ...Object.entries(periods)]} />
      {params.context && <span class="badge neutral">One conversation</span>}
      {params.caller && <span class="badge neutral">One caller</span>}
      {isFiltered(params) && <a href={link('tasks')}>Clear filters</a>}
    </div>
  );
}

function Table({ tasks, params }: { tasks: TaskSummary[]; params: Params }): VNode {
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
              <a dir="auto" href={link('tasks', { ...params, task: task.id })}>
                {task.preview.trim() || 'No text'}
              </a>
              {(task.status === 'failed' || task.status === 'rejected') && <small dir="auto">{task.reason}</small>}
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

async function fetchPage(api: PartitionApi, params: Params): Promise<Paged & { tasks: TaskSummary[] }> {
  const { status, agent: agentId, context: contextId, caller, search, hours = '' } = params;
  const since = Object.hasOwn(periods, hours) ? new Date(gatewayNow() - Number(hours) * 3_600_000).toISOString() : '';
  const filters = { status: status as Status, agentId, contextId, caller, search, since };
  const page = await api.call('GET tasks', {
    query: { ...filters, limit: pageSize, cursor: cursorsOf(params).at(-1) },
  });
  if (!search || page.tasks.length > 0 || page.nextCursor === null) return page;
  // A search looks at only so many tasks at a time, but a whole id finds one of any age.
  const task = await api.call('GET tasks/{id}', { id: search }).catch(unlessMissing);
  return task ? { tasks: [task], nextCursor: null, total: 1 } : page;
}

function Results({ params, live }: { params: Params; live: boolean }): VNode {
  const { api, link, revision } = useWorkspace();
  const shownRevision = useRef(revision);
  if (live) shownRevision.current = revision;
  const first = cursorsOf(params).length * pageSize;

  return (
    <Loaded load={useLoad(() => fetchPage(api, params), JSON.stringify(params), shownRevision.current)}>
      {({ tasks, nextCursor, total }) => {
        if (tasks.length === 0 && first === 0 && nextCursor === null) {
          return isFiltered(params) ? (
            <Empty icon="tasks" title="No task matches">
              Try a wider filter.
            </Empty>
          ) : (
            <Empty icon="tasks" title="No tasks yet">
              Every message to an agent becomes a task. <a href={link('playground')}>Send one from the playground</a>
            </Empty>
          );
        }
        const range = `${first + 1}–${first + tasks.length} of ${total.toLocaleString()}${total >= highestTotal ? '+' : ''}`;
        const found = `${count(tasks.length, 'task')} here.${nextCursor ? ' Older looks further back.' : ''}`;
        return (
          <>
            {tasks.length > 0 && <Table tasks={tasks} params={params} />}
            <Pager page="tasks" params={params} next={nextCursor}>
              {params.search || tasks.length === 0 ? found : range}
            </Pager>
          </>
        );
      }}
    </Loaded>
  );
}

export function TasksPage({ params: { task, partition: _, ...params } }: { params: Params }): VNode {
  const [wantsLive, setLive] = useState(true);
  // A search reads up to a thousand tasks, which is too much to repeat at every change.
  const live = wantsLive && !params.search;
  if (task) return <TaskDetail key={task} id={task} filters={params} />;
  return (
    <div class="page">
      <PageHeader title="Tasks" about="What the agents were asked, the latest change first.">
        <label class="check">
          <input type="checkbox" checked={live} disabled={!!params.search} onChange={() => setLive(!live)} /> Update
          live
        </label>
      </PageHeader>
      <Filters params={params} />
      <Results params={params} live={live} />
    </div>
  );
}
