"""Invented papers, typeset in the classes of journals and conferences, and the judges of what is found in them."""
