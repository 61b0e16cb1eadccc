"""Whether the step from one version to the next looks like honest editing."""
