"""Leads: federal reports that documents cite, and that are in neither the catalog nor the harvest."""
