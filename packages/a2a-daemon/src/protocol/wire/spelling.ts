import type * as a2a from '@a2a-js/sdk';

/** How one JSON form of A2A writes the SDK's messages. */
export interface Spelling {
  task(task: a2a.Task): object;
  /** Wraps a written task, as the result of a send or as a stream's first event. */
  taskEvent(task: object): object;
  statusEvent(event: a2a.TaskStatusUpdateEvent, final: boolean): object;
  artifactEvent(event: a2a.TaskArtifactUpdateEvent & { artifact: a2a.Artifact }): object;
  pushConfig(config: a2a.TaskPushNotificationConfig): object;
  pushConfigs(configs: object[], nextPageToken: string): object;
  /** The result of a deletion. */
  nothing: object | null;
}
