"""The grouping rules, written in the language of the scope rules."""
