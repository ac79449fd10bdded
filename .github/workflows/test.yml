# Builds glow64 and runs its tests, the golden images among them. docs/testing-a-game.md adapts this to a game.
name: test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6

      - name: Install what is missing, build and test
        run: scripts/test

      - name: Keep the pictures of what failed
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: glow64-report
          path: build/glow64-report
