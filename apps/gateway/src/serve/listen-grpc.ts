import type { App } from '../compose/compose.ts';
import type { Config } from '../config/config.ts';
import { messageOf } from '../config/config-error.ts';

/** Starts gRPC if it is configured, and returns what closes it and the app. If it cannot start, it closes the app. */
export async function listenGrpc({ grpc, server, requests }: Config, app: App, url: string): Promise<App['close']> {
  if (!grpc) return app.close;
  try {
    const { startGrpcServer } = await import('@a2a-gateway/a2a-daemon/grpc');
    const listening = await startGrpcServer({
      daemon: app.daemon,
      admit: app.gateway.admit,
      publicUrl: server.options.publicUrl ?? url,
      host: server.host,
      port: grpc.port,
      limits: requests.limits,
    });
    return async () => {
      // Running tasks finish first, while their gRPC streams are still open.
      await app.daemon.drain();
      await listening.close();
      await app.close();
    };
  } catch (error) {
    await app.close();
    throw new Error(
      `Could not serve gRPC on ${server.host}:${grpc.port} (${messageOf(error)}). Change GATEWAY_GRPC_PORT.`,
    );
  }
}
