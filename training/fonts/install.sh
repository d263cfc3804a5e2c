#!/usr/bin/env bash
# Installs the faces and word lists that training lines are rendered from, on Debian 12.
# Run it as root from the repository's root.
set -euo pipefail

apt-get update
apt-get install -y --no-install-recommends fonts-{adf-{accanthis,baskervald,berenis,gillius,oldania,romande,tribun,universalis,verana},arapey,averia-serif-gwf,blankenburg,cardo,century-catalogue,cmu,compagnon,courier-prime,crosextra-{caladea,carlito},dejavu-{core,extra},ebgaramond,fanwood,freefont-otf,gfs-{artemisia,didot},gnutypewriter,goudybookletter,junicode,lato,liberation2,lindenhill,linuxlibertine,lmodern,ocr-b,oldstandard,open-sans,paratype,prociono,roboto-slab,routed-gothic,sil-{charis,doulos,gentiumplus},stix,texgyre,urw-base35,vollkorn}
apt-get install -y --no-install-recommends hunspell-{ca,cs,da,hr,hu,is,lt,lv,nl,pl,pt-pt,ro,sk,sl,sv,tr}
npm ci --prefix training/fonts --workspaces=false

# A few faces of a very large package, without the TeX system that it depends on.
mkdir -p .cache/training/fonts
cd .cache/training/fonts
apt-get download texlive-fonts-extra
dpkg-deb --fsys-tarfile texlive-fonts-extra_*.deb | tar -x --strip-components=8 --wildcards \
  '*/opentype/public/'{yfonts-otf,qualitype,umtypewriter,courierten}'/*' '*/truetype/public/theano*'
rm texlive-fonts-extra_*.deb
