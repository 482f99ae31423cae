# Save as .github/workflows/requirements.yml. Findings appear on the lines of a pull request.
# It needs code scanning, which private repositories must have switched on.
name: Review requirements

on:
  pull_request:
    paths: ["docs/requirements/**", "reqreview.toml"]
  # The base branch's findings are what a pull request's are compared with.
  push:
    branches: [main]
    paths: ["docs/requirements/**", "reqreview.toml"]

permissions:
  contents: read
  security-events: write

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      # Repository variables: where you keep reqreview, and the commit to build.
      REQREVIEW_GIT: ${{ vars.REQREVIEW_GIT }}
      REQREVIEW_REV: ${{ vars.REQREVIEW_REV }}
    steps:
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/reqreview
          key: reqreview-${{ runner.os }}-${{ vars.REQREVIEW_REV }}

      - name: Install reqreview
        if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$REQREVIEW_GIT" --rev "$REQREVIEW_REV" reqreview

      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Review
        run: reqreview review docs/requirements --model rules --format sarif --fail-on high > review.sarif

      - name: Show the findings
        if: ${{ !cancelled() && hashFiles('review.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: review.sarif
          category: reqreview
