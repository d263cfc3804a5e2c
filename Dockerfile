FROM node:24-bookworm-slim AS build
WORKDIR /opt/galley
COPY . .
# No dependency needs its install script, and ONNX Runtime's would download CUDA libraries.
RUN npm ci --ignore-scripts \
 && npm run build \
 && npx tsx scripts/runtime.ts \
 && npm prune --omit=dev --ignore-scripts \
 && rm -rf node_modules/@galley node_modules/.bin/galley

FROM node:24-bookworm-slim
# Process 1 gets no default signal handlers, so without tini a command other than the worker would ignore SIGTERM.
RUN apt-get update && apt-get install -y --no-install-recommends tini && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/galley
COPY --from=build /opt/galley/package.json /opt/galley/LICENSE ./
COPY --from=build /opt/galley/node_modules node_modules
COPY --from=build /opt/galley/apps/cli/bin apps/cli/bin
COPY --from=build /opt/galley/dist dist
COPY --from=build /opt/galley/models models
RUN ln -s /opt/galley/apps/cli/bin/galley.js /usr/local/bin/galley
# The image's own user, by number so that Kubernetes can see that it is not root.
USER 1000:1000
WORKDIR /home/node
EXPOSE 9090
ENTRYPOINT ["tini", "--", "galley"]
CMD ["worker", "--host", "0.0.0.0", "--port", "9090"]
