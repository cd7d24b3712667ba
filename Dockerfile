FROM node:22-alpine AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY .swcrc nest-cli.json tsconfig.json tsconfig.build.json ./
COPY apps apps
COPY libs libs
RUN npm run build && npm prune --omit=dev --omit=optional --ignore-scripts
# Source maps and TypeScript are half of node_modules, and nothing loads them.
RUN find node_modules -type f \( -name '*.map' -o -name '*.ts' -o -name '*.[cm]ts' \) -delete

FROM node:22-alpine
ENV NODE_ENV=production RAILSEAT_HOST=0.0.0.0
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json ./
COPY bin bin
COPY deploy/docker/ /usr/local/bin/
RUN mkdir /var/lib/railseat && chown node:node /var/lib/railseat
USER node
EXPOSE 3001 3002 3003 3011
ENTRYPOINT ["railseat"]
CMD ["--help"]
