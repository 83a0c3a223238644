; The installer, for one user and with no administrator. Define VERSION, FOLDER (the bundle), ICON and OUT.
Target amd64-unicode
Name "Stochsense ${VERSION}"
OutFile "${OUT}"
Icon "${ICON}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor lzma

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Stochsense"
InstallDir "$LOCALAPPDATA\Programs\Stochsense"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

LicenseData "${FOLDER}\LICENSE.txt"
Page license
Page directory
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

; Only what was installed, since the user may keep files of their own in the folder.
!macro Remove
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\docs"
  Delete "$INSTDIR\stochsense.exe"
  Delete "$INSTDIR\stochsensew.exe"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\NOTICES.txt"
  Delete "$INSTDIR\README.md"
  Delete "$INSTDIR\uninstall.exe"
!macroend

; A folder with other contents gets one of our own inside it, so that nothing there is replaced or removed.
Function OwnFolder
  IfFileExists "$INSTDIR\stochsensew.exe" done
  RMDir "$INSTDIR"
  IfFileExists "$INSTDIR\*.*" 0 done
  StrCpy $INSTDIR "$INSTDIR\Stochsense"
  Call OwnFolder
  done:
FunctionEnd

Section
  Call OwnFolder
  !insertmacro Remove  ; an older version's libraries must not mix with these
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS"  ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\Stochsense.lnk" "$INSTDIR\stochsensew.exe"

  WriteRegStr HKCU "${CLASSES}\.stochsense" "" "Stochsense.Project"
  WriteRegStr HKCU "${CLASSES}\Stochsense.Project" "" "Stochsense project"
  WriteRegStr HKCU "${CLASSES}\Stochsense.Project\DefaultIcon" "" "$INSTDIR\stochsensew.exe,0"
  WriteRegStr HKCU "${CLASSES}\Stochsense.Project\shell\open\command" "" '"$INSTDIR\stochsensew.exe" "%1"'
  WriteRegStr HKCU "${LISTING}" DisplayName "Stochsense"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\stochsensew.exe"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

Section Uninstall
  !insertmacro Remove
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Stochsense.lnk"
  DeleteRegKey HKCU "${CLASSES}\.stochsense"
  DeleteRegKey HKCU "${CLASSES}\Stochsense.Project"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
