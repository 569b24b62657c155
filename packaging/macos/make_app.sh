#!/bin/sh
# UNTRIED: this has never been run on macOS. It wraps the output of packaging/bundle.py as Marchland.app, in
# a disk image. The app is neither signed nor notarised.
set -eu
cd "$(dirname "$0")/../../dist"
version=$(marchland/marchland --version | awk '{print $NF}')
contents=Marchland.app/Contents

rm -rf Marchland.app
mkdir -p $contents/MacOS $contents/Resources
cp -R marchland $contents/Resources/
cp marchland/marchland.icns $contents/Resources/
printf '#!/bin/sh\nexec "$(dirname "$0")/../Resources/marchland/marchland" "$@"\n' >$contents/MacOS/Marchland
chmod +x $contents/MacOS/Marchland

plutil -create xml1 $contents/Info.plist
for pair in Name=Marchland Executable=Marchland Identifier=marchland.app IconFile=marchland.icns \
  PackageType=APPL "ShortVersionString=$version"; do
  plutil -insert "CFBundle${pair%%=*}" -string "${pair#*=}" $contents/Info.plist
done
plutil -insert NSHighResolutionCapable -bool true $contents/Info.plist
hdiutil create -ov -volname Marchland -srcfolder Marchland.app "marchland-$version.dmg"
