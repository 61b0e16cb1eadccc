"""From assessed files to publications, with their ids, their relatives and people's corrections."""
