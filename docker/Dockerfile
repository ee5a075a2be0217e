# Build from the repository root: docker build -f docker/Dockerfile -t a2a-gateway .
FROM node:24.22.3-bookworm-slim@sha256:873f586f3794f52281bd039bf02c048a0be08fde619338f9941bad1eb6b34530 AS base

FROM base AS build
ENV CI=true
WORKDIR /src
COPY package.json ./
RUN npm install --global "$(node --print 'require("./package.json").packageManager')"
COPY . .
RUN pnpm install --frozen-lockfile
RUN pnpm build
RUN pnpm --filter @a2a-gateway/gateway deploy --prod /out

FROM base
ENV NODE_ENV=production \
    GATEWAY_HOST=0.0.0.0 \
    GATEWAY_PORT=8765 \
    GATEWAY_DATA_DIR=/var/lib/a2a-gateway
WORKDIR /app
COPY --from=build /out ./
RUN chmod +x dist/cli.js \
    && ln -s /app/dist/cli.js /usr/local/bin/a2a-gateway \
    && install -d -o node -g node -m 700 "$GATEWAY_DATA_DIR"
# A number, so that Kubernetes' runAsNonRoot can check it.
USER 1000:1000
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.GATEWAY_PORT}/ready`).then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["a2a-gateway"]
CMD ["serve"]
