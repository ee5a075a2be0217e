import type { Sql } from 'postgres';

export interface Orders {
  of(customer: string): Promise<object[]>;
  /** Pays a customer's own order back. The result is for the model. */
  refund(order: number, customer: string, taskId: string, callId: string): Promise<string>;
  /** Marks the orders that a task set out to refund: `done` if the provider has paid, else `check`. Safe to repeat. */
  settle(taskId: string, signal: AbortSignal): Promise<void>;
}

/** The shop's orders, and its payment provider, which pays as often as it is asked. */
export async function openOrders(sql: Sql, paymentsUrl: string): Promise<Orders> {
  await sql`create table if not exists shop_orders
    (id int primary key, customer text not null, state text not null default 'paid', task text, call text)`;
  await sql`insert into shop_orders select generate_series(1, 6), 'ada' on conflict do nothing`;

  async function callProvider(order: number, init: RequestInit): Promise<{ refunds: number }> {
    const response = await fetch(`${paymentsUrl}/orders/${order}/refunds`, init);
    if (!response.ok) throw new Error(`The payment provider answered HTTP ${response.status}.`);
    return (await response.json()) as { refunds: number };
  }

  return {
    of: (customer) => sql`select id, state from shop_orders where customer = ${customer} order by id`,

    async refund(order, customer, taskId, callId) {
      // This keeps other tool calls off the order. That one call runs at most once is left to the gateway.
      const { count } = await sql`update shop_orders set task = ${taskId}, call = ${callId}
        where id = ${order} and customer = ${customer} and (task is null or (task, call) = (${taskId}, ${callId}))`;
      if (count === 0) return `${customer} has no order ${order} to refund.`;
      await callProvider(order, { method: 'POST' });
      return `Order ${order} is refunded to ${customer}.`;
    },

    async settle(taskId, signal) {
      for (const { id } of await sql`select id from shop_orders where task = ${taskId}`) {
        const { refunds } = await callProvider(id, { signal });
        await sql`update shop_orders set state = ${refunds > 0 ? 'done' : 'check'} where id = ${id}`;
      }
    },
  };
}
