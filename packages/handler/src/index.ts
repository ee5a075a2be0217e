export type { AgentEvent, Artifact, Progress, Usage } from './agent-event.ts';
export { type AgentHandler, defineHandler } from './agent-handler.ts';
export type { ConfigSpec } from './config-spec.ts';
export { HandlerError, type HandlerErrorCode } from './handler-error.ts';
export { type DataPart, type FilePart, type Json, type Part, type TextPart, textOf } from './part.ts';
export type { Approval, Pause, Question, Reply } from './pause.ts';
export { withTextFiles } from './text-file.ts';
export type { Caller, HistoryMessage, Turn } from './turn.ts';
