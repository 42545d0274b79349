# docker compose -f docker-compose.yml -f docker-compose.replicas.yml up -d --build
# Two of every service, behind the frontend on port 3000. See docs/scaling.md.

x-twice: &twice
  deploy: {replicas: 2}

services:
  gateway:
    <<: *twice
    # Only one container can publish a port.
    ports: !reset []
  document: *twice
  tree: *twice
  query: *twice
  chat: *twice
  storage: *twice
  cache: *twice
  settings: *twice
