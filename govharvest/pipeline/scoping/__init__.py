"""Work on scope besides a run: people's decisions, the regression set, comparing rule sets, and audits."""
