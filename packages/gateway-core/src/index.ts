export type { Principal, Role } from './access/principal.ts';
export type { Logger } from './logger.ts';
