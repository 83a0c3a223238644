"""How a table's runs were laid out: its independent units, its name and its classical estimators."""
