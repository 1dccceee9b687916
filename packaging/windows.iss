; An installer for Inno Setup 6, made from the bundle. It has not been tried.
[Setup]
AppName=Decision Workbench
AppVersion={#Version}
DefaultDirName={autopf}\Decision Workbench
PrivilegesRequired=lowest
ChangesAssociations=yes
OutputDir=..\dist
OutputBaseFilename=decision-workbench-setup

[Files]
Source: "..\dist\decision-workbench\*"; DestDir: "{app}"; Flags: recursesubdirs

[Icons]
Name: "{autoprograms}\Decision Workbench"; Filename: "{app}\workbench.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.dwb"; ValueType: string; ValueData: "DecisionWorkbench"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\DecisionWorkbench"; ValueType: string; ValueData: "Decision Workbench project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\DecisionWorkbench\shell\open\command"; ValueType: string; ValueData: """{app}\workbench.exe"" ""%1"""

[Run]
Filename: "{app}\workbench.exe"; Parameters: "compile"; StatusMsg: "Compiling for this computer's processor..."; Flags: runhidden
