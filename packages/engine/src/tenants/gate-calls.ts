import type { Access } from '../access.ts';
import type { TenantGate } from './tenant-gate.ts';
import type { TenantRegister } from './tenant-register.ts';

interface Rules<T> {
  /** For an object that is bound to one. Otherwise each method that takes an `Access` first is gated. */
  access?: Access;
  /** Methods that return no promise, and so cannot wait for the gate. */
  immediate?: readonly (keyof T)[];
  /** Methods that can store a tenant's first row. */
  creating?: readonly (keyof T)[];
}

function isAccess(value: unknown): value is Access {
  return typeof value === 'object' && value !== null && 'principal' in value && 'partition' in value;
}

export type GateCalls = <T extends object>(target: T, rules?: Rules<T>) => T;

/** Makes an object's methods refuse a tenant that is out of service. A proxy, so that no later method is forgotten. */
export function createGateCalls(gate: TenantGate, register: TenantRegister): GateCalls {
  return (target, { access: bound, immediate = [], creating = [] } = {}) =>
    new Proxy(target, {
      get(_, name) {
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== 'function' || name in Object.prototype) return member;
        return (...args: unknown[]) => {
          const access = bound ?? args[0];
          if (!isAccess(access) || immediate.includes(name as never)) return member.apply(target, args);
          return gate.require(access).then(async () => {
            const result: unknown = await member.apply(target, args);
            if (creating.includes(name as never)) await register.note(access.partition);
            return result;
          });
        };
      },
    });
}
