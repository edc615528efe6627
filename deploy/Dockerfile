# From the project's root: npm run build && docker build -f deploy/Dockerfile -t podcause:0.1.0 dist
FROM node:22-bookworm-slim
COPY . /app
# The kubelet passes on only the user's number. Without an entry for it, the runtime would choose group 0.
RUN mkdir -p /etc && echo 'podcause:x:65532:65532::/:/bin/false' >>/etc/passwd
USER 65532:65532
ENTRYPOINT ["node", "/app/cli.js"]
