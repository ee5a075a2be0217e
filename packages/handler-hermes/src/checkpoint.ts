/** What the gateway stores to find a run again. */
export interface HermesCheckpoint {
  runId: string;
  /** An approval came too late to be passed on, which `resume` has to say. */
  missedApproval?: true;
  /** The last event that was read, from a Hermes that can replay them. */
  seq?: number;
  /** The unanswered requests for approval, oldest first, from a Hermes that gives them ids. */
  requests?: ApprovalRequest[];
}

/** A request for approval that has an id. */
export interface ApprovalRequest {
  id: string;
  command: string;
  description?: string;
  /** Epoch seconds, by Hermes' clock. */
  askedAt?: number;
}
