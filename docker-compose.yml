# The stack of `railseat dev`, in containers. `docker compose up` needs no settings.
name: railseat

x-with-secrets: &with-secrets
  secrets: { condition: service_completed_successfully }

x-railseat: &railseat
  build: .
  init: true
  environment:
    RAILSEAT_KAFKA_BROKERS: kafka:19092
    RAILSEAT_TICKET_RPC: ticket:3011
    RAILSEAT_TICKET_URL: http://ticket:3001
    RAILSEAT_ORDER_URL: http://order:3002
    # Only the gateway can reach the services from outside this network.
    RAILSEAT_TRUSTED_PROXIES: uniquelocal
    # Passed on from the shell when they are set there.
    RAILSEAT_HOLD_SECONDS:
    RAILSEAT_LOG_LEVEL:
  volumes: [state:/var/lib/railseat:ro]

x-service: &service
  <<: *railseat
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    mysql: { condition: service_healthy }
    redis: { condition: service_healthy }
    kafka: { condition: service_healthy }

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 2m

services:
  gateway:
    image: nginx:1.30-alpine
    user: nginx
    restart: unless-stopped
    ports: ['127.0.0.1:8080:8080']
    volumes: [./deploy/nginx.conf:/etc/nginx/nginx.conf:ro]
    # nginx looks the services' addresses up once, at its start.
    depends_on:
      ticket: { condition: service_healthy, restart: true }
      order: { condition: service_healthy, restart: true }
    healthcheck:
      <<: *health
      test: wget -q -O /dev/null http://127.0.0.1:8080/health/live

  ticket:
    <<: *service
    command: [serve, ticket]
    healthcheck:
      <<: *health
      test: wget -q -O /dev/null http://127.0.0.1:3001/health/ready

  order:
    <<: *service
    command: [serve, order]
    depends_on:
      sample: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: wget -q -O /dev/null http://127.0.0.1:3002/health/ready

  relay:
    <<: *service
    command: [serve, relay]
    healthcheck:
      <<: *health
      test: wget -q -O /dev/null http://127.0.0.1:3003/health/ready

  secrets:
    <<: *railseat
    entrypoint: [railseat-make-secrets]
    volumes: [state:/var/lib/railseat]

  # At the first start only, so that it never overwrites an edit.
  sample:
    <<: *railseat
    entrypoint: [sh, -c, 'test -e sample-loaded || { railseat sample && touch sample-loaded; }']
    working_dir: /var/lib/railseat
    volumes: [state:/var/lib/railseat]
    depends_on:
      ticket: { condition: service_healthy }

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on: *with-secrets
    environment:
      MYSQL_ROOT_PASSWORD_FILE: /var/lib/railseat/secrets/mysql
      MYSQL_INITDB_SKIP_TZINFO: 'yes'
    command:
      - --sync-binlog=1
      - --innodb-flush-log-at-trx-commit=1
      - --gtid-mode=ON
      - --enforce-gtid-consistency=ON
      - --binlog-row-image=FULL
      - --binlog-row-metadata=FULL
      - --binlog-expire-logs-seconds=604800
      - --performance-schema=OFF
      - --mysqlx=OFF
      - --innodb-buffer-pool-size=512M
      - --innodb-redo-log-capacity=256M
      - --innodb-log-writer-threads=OFF
    volumes: [mysql:/var/lib/mysql, state:/var/lib/railseat:ro]
    healthcheck:
      <<: *health
      # Over TCP, which the image's first, temporary server does not open.
      test: MYSQL_PWD=$$(cat $$MYSQL_ROOT_PASSWORD_FILE) mysql -h 127.0.0.1 -u root -e 'DO 1'

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    depends_on: *with-secrets
    # Nothing is saved, since everything in Redis is rebuilt from MySQL.
    command: [redis-server, /var/lib/railseat/secrets/redis.conf, --save, '']
    volumes: [state:/var/lib/railseat:ro]
    healthcheck:
      <<: *health
      test: REDISCLI_AUTH=$$(cat /var/lib/railseat/secrets/redis) redis-cli ping | grep -q PONG

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_HEAP_OPTS: -Xms128m -Xmx512m
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: INSIDE://:19092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS: 1000
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      <<: *health
      # Kafka's own tools would start a JVM for every check.
      test: [CMD, bash, -c, 'exec 3<>/dev/tcp/127.0.0.1/19092']

volumes:
  state:
  mysql:
  kafka:
