"""From one file to named columns: text or sheet → rows → layout → grid → columns."""
