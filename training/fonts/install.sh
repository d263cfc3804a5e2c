#!/usr/bin/env bash
# Installs the faces and word lists that training lines are rendered from, on Debian 12.
# Run it as root from the repository's root.
set -euo pipefail

apt-get update
apt-get install -y --no-install-recommends fonts-{adf-{accanthis,baskervald,berenis,gillius,oldania,romande,tribun,universalis,verana},arapey,averia-serif-gwf,blankenburg,cardo,century-catalogue,cmu,compagnon,courier-prime,crosextra-{caladea,carlito},dejavu-{core,extra},ebgaramond,fanwood,freefont-otf,gnutypewriter,goudybookletter,junicode,lato,liberation2,lindenhill,linuxlibertine,lmodern,ocr-b,oldstandard,open-sans,paratype,prociono,roboto-slab,routed-gothic,sil-{charis,doulos,gentiumplus},stix,texgyre,urw-base35,vollkorn}
apt-get install -y --no-install-recommends fonts-{3270,dotgothic16,gamaliel,georgewilliams,gfs-{artemisia,baskerville,bodoni-classic,didot,didot-classic,gazis,neohellenic,olga,porson,solomos},gotico-antiqua,hosny-amiri,noto-core,ocr-a,osifont,sawarabi-mincho,sil-{ezra,galatia},uralic}
apt-get install -y --no-install-recommends libharfbuzz-bin hunspell-{bg,ca,da,el,hr,is,lt,lv,nl,sk,tr}
npm ci --prefix training/fonts --workspaces=false

# The faces of a very large package, without the TeX system that it depends on.
mkdir -p .cache/tex-fonts
cd .cache/tex-fonts
apt-get download texlive-fonts-extra
dpkg-deb --fsys-tarfile texlive-fonts-extra_*.deb | tar -x --strip-components=6 --wildcards '*/fonts/'{opentype,truetype}'/*'
rm texlive-fonts-extra_*.deb
