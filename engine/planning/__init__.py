"""Where to run next (Huoh 2013, section 6.2.1): what more runs would gain, and where they would gain most."""
