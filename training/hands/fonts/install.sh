#!/usr/bin/env bash
# Installs the script faces that handwriting is rendered from, on Debian 12.
# Run it as root from the repository's root, after training/fonts/install.sh.
set -euo pipefail

apt-get install -y --no-install-recommends fonts-{breip,dancingscript,dkg-handwriting,ecolier-court,havana,kaushanscript,kristi,rufscript,sjfonts}
npm ci --prefix training/hands/fonts --workspaces=false
