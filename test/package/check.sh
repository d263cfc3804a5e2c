#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from a git URL, and uses it as the docs say.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset ONNXRUNTIME_NODE_INSTALL

tarball=$work/$(cd "$root" && npm pack --silent --pack-destination "$work" | tail -n 1)
for source in "$tarball" "git+file://$root"; do
  cd "$(mktemp -d -p "$work")"
  echo '{ "private": true }' >package.json
  npm install --silent --no-audit --no-fund --prefer-offline "$source"
  # ONNX Runtime's own package would have run its script, which downloads CUDA wherever there is a network.
  test ! -e node_modules/onnxruntime-node
  node_modules/.bin/galley ocr "$root/samples/book.png" --out out
  grep -q "The harbour board met" out/book.png.txt

  cp "$root/test/package/program.mts" .
  "$root/node_modules/.bin/tsc" program.mts --strict --skipLibCheck --module nodenext --types node --typeRoots "$root/node_modules/@types"
  node program.mjs "$root/samples/book.png"
  echo "The package works when installed from $source"
done
