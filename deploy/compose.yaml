# Three nodes on one machine, to try a cluster. See docs/install.md.
name: onefold

x-node: &node
  build: ..
  restart: unless-stopped
  stop_grace_period: 90s

x-settings: &settings
  ONEFOLD_PEERS: node1:7000,node2:7000,node3:7000
  ONEFOLD_ERASURE: 2+1
  ONEFOLD_CLUSTER_SECRET: ${ONEFOLD_CLUSTER_SECRET:?set it to the output of openssl rand -hex 32}
  ONEFOLD_ACCESS_KEY: ${ONEFOLD_ACCESS_KEY:?choose the first user's access key}
  ONEFOLD_SECRET_KEY: ${ONEFOLD_SECRET_KEY:?choose the first user's secret key}

services:
  node1:
    <<: *node
    environment: { <<: *settings, ONEFOLD_PEER_LISTEN: "node1:7000" }
    ports: ["127.0.0.1:9000:9000", "127.0.0.1:9001:9001"]
    volumes: ["node1:/data"]
  node2:
    <<: *node
    environment: { <<: *settings, ONEFOLD_PEER_LISTEN: "node2:7000" }
    ports: ["127.0.0.1:9010:9000", "127.0.0.1:9011:9001"]
    volumes: ["node2:/data"]
  node3:
    <<: *node
    environment: { <<: *settings, ONEFOLD_PEER_LISTEN: "node3:7000" }
    ports: ["127.0.0.1:9020:9000", "127.0.0.1:9021:9001"]
    volumes: ["node3:/data"]

volumes:
  node1:
  node2:
  node3:
