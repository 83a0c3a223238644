<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-stochsense">
    <comment>Stochsense project</comment>
    <icon name="stochsense"/>
    <glob pattern="*.stochsense"/>
  </mime-type>
</mime-info>
