import type { JsonObject } from './json.ts';

/** What a part carried that handlers do not see. */
export type PartExtras = { metadata?: JsonObject; mediaType?: string; filename?: string };

/** What a message carried beside its parts. It is stored, to show the message again as it was sent. */
export type MessageExtras = {
  metadata?: JsonObject;
  extensions?: string[];
  referenceTaskIds?: string[];
  parts?: PartExtras[];
};
