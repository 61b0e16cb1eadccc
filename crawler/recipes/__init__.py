"""Recipes: how to list what a site keeps behind a search form, a JSON API or OAI-PMH. Nothing here makes a request."""
