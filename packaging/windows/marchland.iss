; UNTRIED: this has never been run. It is for Inno Setup 6, after packaging\bundle.py; see docs/install.md.
#define Bundle "..\..\dist\marchland"

[Setup]
AppName=Marchland
AppVersion={#Version}
DefaultDirName={autopf}\Marchland
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
UninstallDisplayIcon={app}\marchlandw.exe
OutputDir=..\..\dist
OutputBaseFilename=marchland-{#Version}-setup

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs createallsubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Marchland"; Filename: "{app}\marchlandw.exe"
