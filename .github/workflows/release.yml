name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  release:
    needs: checks
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: pipx run build
      - name: Install the wheel, which must have the tag's version
        run: |
          sh install.sh dist/*.whl
          test "$(~/.local/bin/tmv --version)" = "tomville ${GITHUB_REF_NAME#v}"
      - name: Take the notes from the changelog
        run: |
          awk -v wanted="${GITHUB_REF_NAME#v}" '/^## / { inside = $2 == wanted; next } inside' CHANGELOG.md >notes.md
          test -s notes.md
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md dist/* install.sh
