"""Word processors' files, slides and spreadsheets."""
