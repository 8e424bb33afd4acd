#!/usr/bin/env bash
# The Action's first step: puts chunkproof on the PATH, from the release that the Action is pinned to, or else from source.
set -euo pipefail

home=$(mktemp -d "$RUNNER_TEMP/chunkproof.XXXXXX")
archive=chunkproof-$RUNNER_OS-$RUNNER_ARCH.tar.gz
mkdir "$home/bin"

if [[ $FROM_SOURCE != true && $ACTION_REPOSITORY && $ACTION_REF ]] &&
    gh release download "$ACTION_REF" --repo "$ACTION_REPOSITORY" --pattern "$archive" --pattern "$archive.sha256" --dir "$home"; then
    cd "$home"
    if command -v sha256sum >/dev/null; then sha256sum -c "$archive.sha256"; else shasum -a 256 -c "$archive.sha256"; fi
    tar -xzf "$archive" -C bin
else
    echo "Building chunkproof from source."
    # Away from the user's checkout, whose toolchain file and cargo settings are not meant for us.
    cd "$home"
    cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$home"
fi
echo "$home/bin" >>"$GITHUB_PATH"
