def test_undo(with_runs):
    document = with_runs.document
    document.change_settings("Seed", {"seed": 3})
    with_runs.menus.actions["Undo"].trigger()
    assert document.settings.seed == 0 and document.sample
