# A fleet on one machine, which reads the samples: docker compose up --build --scale worker=2
# The passwords are for a trial on loopback. Set S3_SECRET and REDIS_PASSWORD for anything more.
name: galley

x-credentials: &credentials
  AWS_ACCESS_KEY_ID: galley
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:-galley-trial}

x-galley: &galley
  build: .
  environment:
    <<: *credentials
    AWS_ENDPOINT_URL: http://s3:8333
    REDIS_URL: redis://:${REDIS_PASSWORD:-galley-trial}@redis:6379
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  # Downloads wait here.
  volumes: [/tmp]

services:
  redis:
    image: redis:7.4.2-alpine
    command: [--appendonly, "yes", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD:-galley-trial}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-galley-trial}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
    ports: ["127.0.0.1:6379:6379"]
    volumes: [redis:/data]
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.18
    command: server -dir=/data -ip=s3 -ip.bind=0.0.0.0 -s3 -s3.port.iceberg=0 -master.telemetry=false -master.peers=none
    environment:
      <<: *credentials
      WEED_MASTER_VOLUME_GROWTH_COPY_1: "1"
    healthcheck:
      test: wget -q -O /dev/null http://127.0.0.1:8333/healthz
      interval: 2s
      retries: 60
    ports: ["127.0.0.1:8333:8333"]
    volumes: [s3:/data]
    restart: unless-stopped

  # Makes the bucket "archive" and copies SCANS into it.
  upload:
    image: rclone/rclone:1.73.3
    command: copy /scans :s3:archive/scans --s3-provider SeaweedFS --s3-env-auth --s3-endpoint http://s3:8333
    environment: *credentials
    volumes: ["${SCANS:-./samples}:/scans:ro"]
    depends_on:
      s3: { condition: service_healthy }

  producer:
    <<: *galley
    command: submit s3://archive/scans --out s3://archive/results --batch scans --wait
    depends_on:
      redis: { condition: service_healthy }
      upload: { condition: service_completed_successfully }

  worker:
    <<: *galley
    cpus: 1
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:9090/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
    restart: unless-stopped
    depends_on:
      redis: { condition: service_healthy }

volumes:
  redis:
  s3:
