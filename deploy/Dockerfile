# An image of your project. Copy this file and Dockerfile.dockerignore next to its package.json.
# The build cannot see a checkout, so depend on a tarball in the project. In the checkout, run `npm ci` and
# `npm pack --pack-destination <project>`; in the project, `npm install ./tidemark-*.tgz`.
FROM node:22-slim

ENV NODE_ENV=production \
    TIDEMARK_HOST=0.0.0.0 \
    PATH=/app/node_modules/.bin:$PATH

# The image's `node` account, by number, so that Kubernetes can tell that it is not root.
RUN install -d -o 1000 -g 1000 /app
USER 1000:1000
WORKDIR /app

COPY --chown=1000:1000 package.json package-lock.json tidemark-*.tgz ./
RUN npm ci --omit=dev && npm cache clean --force
COPY --chown=1000:1000 . .

EXPOSE 4100
# With no shell or npm in between, SIGTERM reaches Tidemark, which hands its work over.
ENTRYPOINT ["tidemark"]
CMD ["start"]
