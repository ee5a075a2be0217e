import { isSubject } from '../access/claims.ts';
import { isPartitionPattern } from '../access/partition.ts';
import { ConfigFileError } from '../config-error.ts';
import { check, readYamlFile } from '../yaml-file.ts';

/** Someone who may log in with a password. */
export interface LocalUser {
  username: string;
  /** A bcrypt hash. */
  passwordHash: string;
  roles: readonly string[];
  partitions?: readonly string[];
  agents?: readonly string[];
}

/**
 * Reads a users.json: a list of `{username, hashed_password, roles, partitions, agents}`, the last three optional.
 * Throws a `ConfigFileError` that names each mistake's line.
 */
export async function loadUsers(file: string): Promise<LocalUser[]> {
  const { z } = await import('zod');
  const partition = z.string().refine(isPartitionPattern, 'Write each like "a2a#acme" or "a2a#*".');
  const user = z.object({
    username: z.string().refine(isSubject, 'Use 1 to 256 characters, with no control characters.'),
    hashed_password: z
      .string()
      .regex(/^\$2[aby]\$(0[4-9]|[12]\d|3[01])\$[./A-Za-z0-9]{53}$/, 'Use a bcrypt hash, which starts with $2b$.'),
    roles: z.array(z.string()).nullish(),
    partitions: z.array(partition).nullish(),
    agents: z.array(z.string()).nullish(),
  });
  const problems: string[] = [];
  const list = check(await readYamlFile(file), z.array(user, 'The file must hold a list of users.'), problems);
  const seen = new Set<string>();
  for (const [index, { username }] of list?.value.entries() ?? []) {
    if (seen.has(username)) problems.push(`${list?.where(index)}: ${JSON.stringify(username)} is listed twice.`);
    seen.add(username);
  }
  if (!list || problems.length > 0) throw new ConfigFileError(problems);
  return list.value.map((entry) => ({
    username: entry.username,
    passwordHash: entry.hashed_password,
    roles: entry.roles ?? [],
    partitions: entry.partitions ?? undefined,
    agents: entry.agents ?? undefined,
  }));
}
