import { createHash, randomUUID, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Principal } from '@a2a-gateway/gateway-core';
import type { RequestHandler } from 'express';
import type { Sql } from 'postgres';

export const partition = 'shop#main';

const roles = new Map<string, Principal['role']>([
  ['ada', 'caller'],
  ['bob', 'caller'],
  ['sam', 'approver'],
]);

const digest = (text: unknown): Buffer => createHash('sha256').update(String(text)).digest();

export interface Sessions {
  signIn: RequestHandler;
  authenticate(request: { headers: IncomingHttpHeaders }): Promise<Principal | undefined>;
}

/** The shop's own cookie sessions. Its two customers and its clerk share one password, to keep the example short. */
export async function openSessions(sql: Sql, password: string): Promise<Sessions> {
  await sql`create table if not exists shop_sessions (id text primary key, name text not null)`;
  return {
    async signIn({ body }, response) {
      if (!roles.has(body?.name) || !timingSafeEqual(digest(body.password), digest(password))) {
        return void response.sendStatus(401);
      }
      const id = randomUUID();
      await sql`insert into shop_sessions values (${id}, ${body.name})`;
      response.cookie('session', id, { httpOnly: true, sameSite: 'strict' }).sendStatus(204);
    },
    async authenticate({ headers }) {
      const id = /(?:^|; )session=([\w-]+)/.exec(headers.cookie ?? '')?.[1] ?? '';
      const [session] = await sql`select name from shop_sessions where id = ${id}`;
      return session && { subject: session.name, role: roles.get(session.name) ?? 'caller', partitions: [partition] };
    },
  };
}
