"""MARC records from files in any of the forms that libraries exchange."""
