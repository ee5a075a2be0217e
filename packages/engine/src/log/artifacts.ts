import type { Artifact } from '@a2a-gateway/handler';

/** Every artifact that was sent, the latest first. Adding one costs the same however many there are. */
export interface SentArtifacts {
  latest: Artifact;
  earlier: SentArtifacts | undefined;
}

/** The last version of each artifact, in the order that they first came. */
export function artifactsOf(sent: SentArtifacts | undefined): Artifact[] {
  const all: Artifact[] = [];
  for (let link = sent; link; link = link.earlier) all.push(link.latest);
  return [...new Map(all.reverse().map((artifact) => [artifact.id, artifact])).values()];
}
