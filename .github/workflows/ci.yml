name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm test
        env:
          GALLEY_TEST_SERVERS: containers
      - run: npm run lint
      - run: pipx run ruff check training

  deployment:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: kubectl kustomize infra/kubernetes
      - run: docker compose up --build --detach --scale worker=2 worker
      - run: docker compose run --build --rm producer
      - if: failure()
        run: docker compose logs
