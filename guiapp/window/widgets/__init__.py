"""Widgets that several pages share. Each shows users' text as typed, never as markup."""
