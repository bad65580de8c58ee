FROM node:24.11.1-bookworm-slim AS base
WORKDIR /app

FROM base AS build
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM base
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# A new named volume takes its owner and mode from this folder.
RUN install -d -m 700 -o node -g node /data && ln -s /app/dist/turnscope.js /usr/local/bin/turnscope
USER node
ENV TURNSCOPE_HOME=/data TURNSCOPE_HOST=0.0.0.0 TURNSCOPE_PORT=7420
VOLUME /data
EXPOSE 7420
HEALTHCHECK --interval=15s --timeout=5s --start-period=15s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.TURNSCOPE_PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/turnscope.js"]
CMD ["serve"]
