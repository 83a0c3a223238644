; The installer, for Inno Setup 6.3 or later. bundle.py compiles it and defines Version.
[Setup]
AppId=Stochsense
AppName=Stochsense
AppVersion={#Version}
DefaultDirName={autopf}\Stochsense
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SourceDir=..\..
LicenseFile=LICENSE
SetupIconFile=build\stochsense.ico
UninstallDisplayIcon={app}\stochsensew.exe
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\stochsense\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Stochsense"; Filename: "{app}\stochsensew.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.stochsense"; ValueType: string; ValueData: "Stochsense.Project"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\Stochsense.Project"; ValueType: string; ValueData: "Stochsense project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Stochsense.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\stochsensew.exe,0"
Root: HKA; Subkey: "Software\Classes\Stochsense.Project\shell\open\command"; ValueType: string; ValueData: """{app}\stochsensew.exe"" ""%1"""

[Run]
Filename: "{app}\stochsensew.exe"; Description: "Start Stochsense"; Flags: nowait postinstall skipifsilent
